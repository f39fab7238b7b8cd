"""A benchmark's gates. They follow from what even a seal publishes, so no record stores them."""

from gitbench.format.figures import DIMENSION_NAMES, Gate
from gitbench.format.headline import Headline
from gitbench.verdict.gates.dimension import dimension_gate
from gitbench.verdict.wording import count


def benchmark_gates(headline: Headline) -> list[Gate]:
    """A benchmark has nothing to regress from, so the worst outcome is `inconclusive`."""
    fidelity = headline.fidelity
    assert fidelity is not None
    names = [name for name in DIMENSION_NAMES if name in fidelity.weights]
    gates = [dimension_gate(name, getattr(fidelity, name), None) for name in names]
    if failed := headline.n_must_pass_failed:
        reason = f"The model failed {count(failed, 'must-pass probe')}."
        gates.append(Gate(name="must_pass", verdict="inconclusive", reason=reason))
    if unanswered := headline.n_errors:
        reason = f"{count(unanswered, 'probe')} went unanswered, so the scores may be too high."
        gates.append(Gate(name="answered", verdict="inconclusive", reason=reason))
    return gates
