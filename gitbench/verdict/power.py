"""What a number of pass/fail probes can show, said before any is asked.

Each figure comes from the real interval, applied to the run that is unluckier than four in five.
"""

import math
from collections.abc import Collection, Iterator, Mapping

from gitbench import limits
from gitbench.format.figures import Plan
from gitbench.format.probe import ProbeSet
from gitbench.verdict.fixed import fixed_reach
from gitbench.verdict.groups import find_groups, typical_size
from gitbench.verdict.looks import early_share
from gitbench.verdict.roots import solve
from gitbench.verdict.sample import low_end
from gitbench.verdict.student import critical_t
from gitbench.verdict.study import find_tags
from gitbench.verdict.wording import count, in_points, margin_phrase, points, quoted

SAME_MODEL = 0.075
"""The share of probes that flip each way when one model is served differently."""
OTHER_MODEL = 0.13
"""The same, between two equally good models. docs/benchmarks-verdict.md has both sources."""

FEW_GROUPS = 25

_UNLUCKY = 0.8416
"""The standard deviations by which one run in five falls short."""


def power_note(n_probes: int, plan: Plan, *, probes: ProbeSet | None = None) -> str:
    """The drop that this many probes can detect, and how many the margin needs if too few.

    Given the `probes`, it allows for their groups, and covers the guarded tags.
    """
    groups = find_groups(probes or ())
    n = _worth(groups.values()) if groups else n_probes
    sentences, subject = [], count(n_probes, "probe")
    if n < n_probes:
        n_groups = len(set(groups.values()))
        few = ", too few to show much" if n_groups < FEW_GROUPS else ""
        sentences.append(
            f"The {subject} form {count(n_groups, 'group')}{few}: if each group moves as one, they "
            f"are worth {count(n, 'independent probe')}. Identical prompts are one group."
        )
        subject = count(n, "independent probe")
    sentences.append(_detection(n, subject, plan))
    if plan.margin:
        sentences.append(_sufficiency(n, plan))
    else:
        sentences.append("With no margin, only a model that is shown to be better passes.")
    if probes and plan.tag_margins:
        sentences += _small_tags(probes, groups, plan)
    once = " asked once; repeats average out some chance flips" if plan.repeats > 1 else ""
    flips = f"{2 * SAME_MODEL:.0%} and {2 * OTHER_MODEL:.0%}"
    sentences.append(
        f"These figures assume that {flips} of answers flip in those two cases, as measured on "
        f"real models, and pass/fail probes{once}."
    )
    return " ".join(sentences)


def _worth(groups: Collection[int]) -> int:
    return round(len(groups) / typical_size(groups))


def _detection(n: int, subject: str, plan: Plan) -> str:
    same, other = (detectable_drop(n, plan, noise) for noise in (SAME_MODEL, OTHER_MODEL))
    if same is None:
        return (
            f"With {subject}, no drop is large enough to be detected reliably, in the same model "
            "served differently or in another model."
        )
    return (
        f"With {subject}, a drop of about {points(same)} out of 100 is detected as a regression 4 "
        "times in 5 in the same model served differently, and "
        f"{f'one of {in_points(other):g}' if other else 'none'} in another model."
    )


def _sufficiency(n: int, plan: Plan) -> str:
    assert plan.margin
    show = f"show 4 times in 5 that an equally good model held within {margin_phrase(plan.margin)}"
    same, other, least = (probes_needed(plan, noise) for noise in (SAME_MODEL, OTHER_MODEL, 0))
    if other and n >= other:
        return f"That is enough to {show}, in either case."
    for_other = f"{_about(other)} for another model"
    if same and n >= same:
        return (
            f"For the same model served differently, that is enough to {show}, but it takes "
            f"{for_other}."
        )
    steady = f"{least:,}" if least else _about(None)
    takes = (
        f"{steady} probes if no answer changes, {_about(same)} for the same model served "
        f"differently, and {for_other}"
    )
    if least and n >= least:
        return f"To {show}, it takes {takes}."
    return f"That is too few to {show}: it takes {takes}."


def _small_tags(probes: ProbeSet, groups: Mapping[str, int], plan: Plan) -> Iterator[str]:
    tags = find_tags(probes)
    for tag, margin in sorted(plan.tag_margins.items()):
        if margin and tag in tags:
            n = _worth([groups[probe.id] for probe in tags[tag]])
            own = plan.model_copy(update={"margin": margin})
            needed = probes_needed(own, OTHER_MODEL)
            if needed is None or n < needed:
                has = count(n, "independent probe")
                yield f"The tag {quoted(tag)} has {has}. {_sufficiency(n, own)}"


def _about(needed: int | None) -> str:
    return f"about {needed:,}" if needed else f"over {limits.SET_PROBES:,}"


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
    assert margin

    def clearance(size: float) -> float:
        t = _critical(math.ceil(size), plan)
        return _unlucky_low(size, t, gains=noise, losses=noise) + margin

    guess = (4 + 16 * noise / margin) / margin
    most = limits.SET_PROBES
    # Without noise the answer is exact, and is given as such.
    needed = math.ceil(solve(clearance, 2, 2 * most, guess, tolerance=1e-3 if noise else 1e-8))
    return needed if needed <= most else None


def _critical(n: int, plan: Plan) -> float:
    return critical_t(plan.alpha * (1 - early_share(plan, n)), n - 1)


def _unlucky_low(n: float, t: float, gains: float, losses: float) -> float:
    """The interval's low end when these shares of probes gain and lose, less one-in-five luck."""
    mean = gains - losses
    variance = gains + losses - mean * mean
    tilt = _UNLUCKY / math.sqrt(n * variance) if variance > 0 else 0.0
    shares = {1.0: gains, 0.0: 1 - gains - losses, -1.0: losses}
    counts = {d: n * share * (1 - tilt * (d - mean)) for d, share in shares.items()}
    seen = {d: times for d, times in counts.items() if times > 0}
    return low_end(seen, lambda sample: fixed_reach(sample, t))
