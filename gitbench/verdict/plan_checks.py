"""What `register` says about a plan that cannot work, and a baseline that can show nothing."""

from collections.abc import Sequence

from gitbench.format.figures import Plan
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.text import clip
from gitbench.verdict.gates.must_pass import passes
from gitbench.verdict.headroom import why_at_floor
from gitbench.verdict.scores import Replies
from gitbench.verdict.study import find_tags
from gitbench.verdict.wording import count, listed, quoted

_SAMPLES = 3


def plan_problems(probes: ProbeSet, plan: Plan) -> list[str]:
    """Each reason to refuse the plan before any call, with its remedy."""
    tags = find_tags(probes) if plan.tag_margins else {}
    remedy = f"The tags are {listed(sorted(tags), most=20)}." if tags else "No probe has a tag."
    return [
        f"There is a margin for the tag {quoted(tag)}, but no probe has that tag. {remedy}"
        for tag in sorted(plan.tag_margins.keys() - tags.keys())
    ]


def floor_warning(probes: ProbeSet, results: Sequence[Result], plan: Plan) -> str | None:
    """Where the baseline has nothing to lose: overall, in a guarded tag or a must-pass probe."""
    replies = Replies(probes.by_id, results)
    warnings = []
    if whole := _at_floor(probes, replies, plan.margin or 0.0):
        warnings.append(f"The baseline {whole}")
    elif plan.tag_margins:
        tags = find_tags(probes)
        for tag, margin in sorted(plan.tag_margins.items()):
            if why := _at_floor(tags.get(tag, []), replies, margin):
                warnings.append(f"On the tag {quoted(tag)} the baseline {why}")
    idle = [p.id for p in probes if p.must_pass and not passes(p, replies.of(p.id))]
    if idle:
        warnings.append(
            f"The baseline did not pass {count(len(idle), 'must-pass probe')}, so failing there "
            f"will not count as a regression: {listed(idle)}."
        )
    return "\n".join(warnings) or None


def _at_floor(probes: Sequence[Probe], replies: Replies, margin: float) -> str | None:
    why = why_at_floor(((probe, replies.of(probe.id)) for probe in probes), len(probes), margin)
    if why is None:
        return None
    answered = [r for probe in probes for r in replies.of(probe.id) if r.score is not None]
    lowest = sorted(answered, key=lambda result: result.score or 0.0)[:_SAMPLES]
    lines = [
        f"{why}, so no model can be shown to hold against it. Check the "
        "answer keys, and that the model's replies arrive.",
        *map(_sample, lowest),
    ]
    return "\n".join(lines)


def _sample(result: Result) -> str:
    reply = " ".join([result.output or "", *map(str, result.tool_calls)]).strip()
    why = f": {clip(result.reason, 120)!r}" if result.reason else ""
    return (
        f"  {clip(result.id, 80)!r} replied {clip(reply, 120)!r} and scored {result.score:g}{why}"
    )
