"""A persona's dimensions as a table."""

from gitbench.format.figures import Fidelity
from gitbench.format.summary import figure
from gitbench.reports.facts import Table

DIMENSIONS = {"aa": "Axiom Adherence", "dr": "Drift Rate", "dmr": "Dark Matter Recall"}


def dimensions_table(after: Fidelity, before: Fidelity | None = None) -> Table:
    def row(title: str, name: str, weight: str) -> list[str]:
        new = getattr(after, name)
        if before is None:
            return [title, weight, figure(new, ".2f") if weight or name == "mfs" else "not run"]
        old = getattr(before, name)
        change = None if old is None or new is None else new - old
        return [title, weight, figure(old, ".2f"), figure(new, ".2f"), figure(change, "+.2f")]

    weights = {str(name): f"{weight:.2f}" for name, weight in after.weights.items()}
    rows = [row(f"{DIMENSIONS[d]} ({d.upper()})", d, weights.get(d, "")) for d in DIMENSIONS]
    rows.append(row("MFS (partial)" if after.partial else "MFS", "mfs", ""))
    return Table(
        ["Dimension", "Weight", *(["Before", "After", "Change"] if before else ["Score"])], rows
    )
