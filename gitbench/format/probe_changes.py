"""What changed between two probe sets."""

from collections.abc import Iterator

from pydantic import Field

from gitbench.format.model import Model
from gitbench.format.probe import ProbeSet


class ProbeChanges(Model):
    """Probe ids, sorted."""

    added: list[str] = Field(description="Probes that are new.")
    removed: list[str] = Field(description="Probes that are gone.")
    edited: list[str] = Field(description="Probes whose content differs.")

    def groups(self) -> Iterator[tuple[str, list[str]]]:
        """Each kind of change that occurred, with its ids."""
        return ((name, ids) for name, ids in self if ids)


def diff_probes(old: ProbeSet, new: ProbeSet) -> ProbeChanges:
    """The probes that `new` adds to, removes from and edits in `old`."""
    return ProbeChanges(
        added=[probe.id for probe in new if probe.id not in old.by_id],
        removed=[probe.id for probe in old if probe.id not in new.by_id],
        edited=[
            probe.id
            for probe in new
            if probe.id in old.by_id and probe.canonical() != old.by_id[probe.id].canonical()
        ],
    )
