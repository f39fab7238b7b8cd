"""The conditions that a comparison must meet. A gate is one file here, and a line in `GATES`."""

from gitbench.verdict.gates.base import GateRule
from gitbench.verdict.gates.cost import CostGate
from gitbench.verdict.gates.dimension import DimensionGate
from gitbench.verdict.gates.floor import FloorGate
from gitbench.verdict.gates.guarded_tag import GuardedTagGate
from gitbench.verdict.gates.judge import JudgeGate
from gitbench.verdict.gates.mean import MeanGate
from gitbench.verdict.gates.must_pass import MustPassGate
from gitbench.verdict.gates.reading import ReadingGate
from gitbench.verdict.gates.tags import TagsGate

GATES: tuple[type[GateRule], ...] = (
    MeanGate,
    FloorGate,
    JudgeGate,
    MustPassGate,
    DimensionGate,
    CostGate,
    GuardedTagGate,
    ReadingGate,
    TagsGate,
)
"""In the order in which they are judged and shown. Method 3 adds `CollapseGate` after them."""
