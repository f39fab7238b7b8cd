"""Work that would else follow the last reply, done while the first is awaited."""

from gitbench.format.figures import Aggregate, Findings
from gitbench.format.headline import Headline
from gitbench.format.measurements import Comparison, Registration
from gitbench.format.results import Result, Score


def build_validators() -> None:
    """Each is otherwise built at its first use. Only the main thread uses these."""
    for model in (Score, Result, Aggregate, Findings, Registration, Comparison, Headline):
        model.model_rebuild()
