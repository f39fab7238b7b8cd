"""The `tag:NAME` gate of a tag that collapsed on too few probes to be shown to be worse."""

from collections.abc import Sequence

from gitbench.format.figures import Gate
from gitbench.verdict.decide import PASSES
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.gates.tags import STORED_TAGS
from gitbench.verdict.pairs import Pair
from gitbench.verdict.scores import mean_of
from gitbench.verdict.study import SMALLEST_TAG
from gitbench.verdict.wording import count, points, quoted

COLLAPSE = 0.75
"""A tag that loses this much of the scale has collapsed."""
_ROUNDING = 1e-9


class CollapseGate(GateRule):
    """It only withholds a pass, so it takes no alpha. It shows only where it does that."""

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        if not all(gate.verdict in PASSES for gate in earlier):
            return Outcome([])
        tags = sorted(self.study.tags.keys() - self.study.plan.tag_margins.keys())
        gates = (self._gate(tag, self.study.counted(self.study.tags[tag])) for tag in tags)
        return Outcome([gate for gate in gates if gate][:STORED_TAGS])

    def _gate(self, tag: str, pairs: Sequence[Pair]) -> Gate | None:
        fall, margin = -(mean_of(pair.worst for pair in pairs) or 0.0), self.study.margin
        # Chance often flips a few probes together, and a group may be one question.
        groups_lost = fall * len({pair.group for pair in pairs})
        if fall < COLLAPSE - _ROUNDING or fall <= margin or groups_lost < SMALLEST_TAG - _ROUNDING:
            return None
        fell = "fell" if all(pair.answered for pair in pairs) else "may have fallen"
        reason = (
            f"The tag {quoted(tag)} {fell} by {points(fall)} on {count(len(pairs), 'probe')}. "
            "That is too far to pass, and too few to fail on. Read its flips, and register more "
            "probes of it."
        )
        return Gate(
            name=f"tag:{tag}", verdict="inconclusive", reason=reason, margin=margin, n=len(pairs)
        )
