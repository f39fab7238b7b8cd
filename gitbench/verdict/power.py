"""What a number of pass/fail probes can show, said before any is asked.

Each figure comes from the real interval, applied to the run that is unluckier than four in five.
"""

import math

from gitbench import limits
from gitbench.format.figures import Plan
from gitbench.verdict.fixed import fixed_reach
from gitbench.verdict.roots import solve
from gitbench.verdict.sample import low_end
from gitbench.verdict.sequential import split_alpha
from gitbench.verdict.student import critical_t
from gitbench.verdict.wording import count, in_points, margin_phrase

NOISE = 0.05
"""In the noisy case, the share of probes that flip each way by chance."""

_NOISY = f"{2 * NOISE:.0%} of answers flip by chance"
_UNLUCKY = 0.8416
"""The standard deviations by which one run in five falls short."""


def power_note(n_probes: int, plan: Plan) -> str:
    """The drop that this many probes can detect, and how many the margin needs if too few."""
    sentences = [_detection(n_probes, plan)]
    if plan.margin is not None:
        sentences.append(_sufficiency(n_probes, plan, margin_phrase(plan.margin)))
    once = " asked once; repeats average out some chance flips" if plan.repeats > 1 else ""
    return " ".join([*sentences, f"These figures assume independent pass/fail probes{once}."])


def _detection(n: int, plan: Plan) -> str:
    steady, noisy = detectable_drop(n, plan, 0), detectable_drop(n, plan, NOISE)
    if steady is None:
        return f"With {count(n, 'probe')}, no drop is large enough to be detected reliably."
    return (
        f"With {count(n, 'probe')}, a drop of about {count(in_points(steady), 'point')} out of 100 "
        "is detected as a regression 4 times in 5"
        + (f" ({in_points(noisy):g} if {_NOISY})." if noisy else ".")
    )


def _sufficiency(n: int, plan: Plan, margin: str) -> str:
    show = f"show that an equally good model held within {margin}"
    enough = probes_needed(plan, NOISE)
    if enough and n >= enough:
        return f"That is enough to {show}, even if {_NOISY}."
    beyond = f"over {limits.SET_PROBES:,}"
    noisy = f"{f'about {enough:,}' if enough else beyond} if {_NOISY}"
    least = probes_needed(plan, 0)
    if least and n >= least:
        return f"That is enough to {show} if no answer changes, but it takes {noisy}."
    steady = f"{least:,}" if least else beyond
    return f"That is too few to {show}: it takes {steady} probes if no answer changes, and {noisy}."


def detectable_drop(n: int, plan: Plan, noise: float) -> float | None:
    """The true drop that is called `regressed` four times in five, if there is one."""
    margin, most = plan.margin or 0.0, 1 - 2 * noise
    if n < 2 or margin >= most:
        return None
    t = _critical(n, plan)

    def clearance(drop: float) -> float:
        return _unlucky_low(n, t, gains=noise + drop, losses=noise) - margin

    if clearance(most) <= 0:
        return None
    guess = margin + t * t / n + (t + _UNLUCKY) * math.sqrt((2 * noise + margin) / n)
    return solve(clearance, margin, most, guess, tolerance=1e-4)


def probes_needed(plan: Plan, noise: float) -> int | None:
    """The probes with which an equally good model is called `held` four times in five.

    None if that is more than a set may hold.
    """
    margin = plan.margin
    assert margin is not None

    def clearance(size: float) -> float:
        t = _critical(math.ceil(size), plan)
        return _unlucky_low(size, t, gains=noise, losses=noise) + margin

    guess = (4 + 16 * noise / margin) / margin
    most = limits.SET_PROBES
    # Without noise the answer is exact, and is given as such.
    needed = math.ceil(solve(clearance, 2, 2 * most, guess, tolerance=1e-3 if noise else 1e-8))
    return needed if needed <= most else None


def _critical(n: int, plan: Plan) -> float:
    return critical_t(split_alpha(plan, n)[1], n - 1)


def _unlucky_low(n: float, t: float, gains: float, losses: float) -> float:
    """The interval's low end when these shares of probes gain and lose, less one-in-five luck."""
    mean = gains - losses
    variance = gains + losses - mean * mean
    tilt = _UNLUCKY / math.sqrt(n * variance) if variance > 0 else 0.0
    shares = {1.0: gains, 0.0: 1 - gains - losses, -1.0: losses}
    counts = {d: n * share * (1 - tilt * (d - mean)) for d, share in shares.items()}
    seen = {d: times for d, times in counts.items() if times > 0}
    return low_end(seen, lambda sample: fixed_reach(sample, t))
