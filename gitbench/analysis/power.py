"""What a number of pass/fail probes can show, said before any is asked.

Each figure comes from the real interval, applied to the run that is unluckier than four in five.
"""

import math

from gitbench.analysis.fixed import fixed_reach
from gitbench.analysis.roots import solve
from gitbench.analysis.sample import low_end
from gitbench.analysis.sequential import split_alpha
from gitbench.analysis.student import critical_t
from gitbench.analysis.wording import count_probes, points
from gitbench.records.figures import Plan

NOISE = 0.05
"""In the noisy case, the share of probes that flip each way by chance."""

_UNLUCKY = 0.8416
"""The standard deviations by which one run in five falls short."""


def power_note(n_probes: int, plan: Plan) -> str:
    """The drop that this many probes can detect, and how many the margin needs if too few."""
    probes = count_probes(n_probes)
    noisy = f"{2 * NOISE:.0%} of answers"
    steady, unsteady = detectable_drop(n_probes, plan, 0), detectable_drop(n_probes, plan, NOISE)
    if steady is None:
        sentences = [f"With {probes}, no drop is large enough to be detected reliably."]
    else:
        sentences = [
            f"With {probes}, a drop of about {points(round(steady, 3) or steady)} out of 100 is "
            "detected as a regression 4 times in 5"
            + (f" ({points(unsteady)} if {noisy} also flip by chance)." if unsteady else ".")
        ]
    if plan.margin is not None:
        margin = f"the margin of {points(plan.margin)}"
        least, enough = probes_needed(plan, 0), probes_needed(plan, NOISE)
        noise = f"about {enough:,} if {noisy} flip by chance"
        if n_probes < least:
            sentences.append(
                f"That is too few to show that a model held within {margin}: it takes "
                f"{least:,} probes if no answer changes, and {noise}."
            )
        elif n_probes < enough:
            sentences.append(
                f"That is enough to show that a model held within {margin} if no answer "
                f"changes, but it takes {noise}."
            )
        else:
            sentences.append(
                f"That is enough to show that an equally good model held within {margin}, even "
                f"if {noisy} flip by chance."
            )
    once = ", each asked once" if plan.repeats > 1 else ""
    return " ".join([*sentences, f"These figures assume independent pass/fail probes{once}."])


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


def probes_needed(plan: Plan, noise: float) -> int:
    """The probes with which an equally good model is called `held` four times in five."""
    margin = plan.margin
    assert margin is not None

    def clearance(size: float) -> float:
        n = max(round(size), 2)
        return _unlucky_low(size, _critical(n, plan), gains=noise, losses=noise) + margin

    guess = 4 / margin + 16 * noise / margin**2
    return math.ceil(solve(clearance, 2, 1e12, guess, tolerance=1e-3))


def _critical(n: int, plan: Plan) -> float:
    return critical_t(split_alpha(plan, n)[1], n - 1)


def _unlucky_low(n: float, t: float, gains: float, losses: float) -> float:
    """The interval's low end when these shares of probes gain and lose, less one-in-five luck."""
    mean = gains - losses
    variance = gains + losses - mean * mean
    tilt = _UNLUCKY / math.sqrt(n * variance) if variance > 0 else 0.0
    shares = {1.0: gains, 0.0: 1 - gains - losses, -1.0: losses}
    counts = {d: n * share * (1 - tilt * (d - mean)) for d, share in shares.items()}
    seen = {d: count for d, count in counts.items() if count > 0}
    return low_end(seen, lambda sample: fixed_reach(sample, t))
