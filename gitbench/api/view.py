"""The one view of a record that every report is drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from gitbench import verdict
from gitbench.api.background import Repeated
from gitbench.api.results import as_json
from gitbench.errors import LedgerError, UpgradeNeeded
from gitbench.format.codec import Record
from gitbench.format.figures import Fidelity, Findings, Gate
from gitbench.format.headline import Headline
from gitbench.format.measurements import (
    Baseline,
    Comparison,
    Measurement,
    Sealed,
    sealed_headline,
)
from gitbench.format.model import Model
from gitbench.format.origin import Origin
from gitbench.format.run_info import Cost
from gitbench.format.settings import Change, changed_settings
from gitbench.format.summary import summarise
from gitbench.ledger.checked import Note, is_confirmed
from gitbench.ledger.index import NEWER
from gitbench.ledger.verify.audit import Audited
from gitbench.persona.predictions import Tested
from gitbench.verdict.decide import PASSES

M = TypeVar("M", bound=Model)

BROKEN = "does not verify"
KEPT_BACK = "cannot be checked here"


@dataclass(frozen=True)
class View:
    """A record, with what the rest of the ledger says about it. All its text is untrusted."""

    commit: str
    kind: str
    name: str
    """Its label, or else its short ID."""
    signer: str
    summary: str
    record: Record
    """Whole, unless it is sealed and this clone lacks the evidence."""
    headline: Headline | None
    """Measurements only."""
    sealed: bool
    """Sealed and not revealed."""
    late: bool
    closed: bool
    against: str | None
    """The name of the baseline, in a comparison or refusal."""
    attempts: int | None
    """All attempts so far against this baseline, or against this record's."""
    predictions: list[Tested]
    audited: Audited | None
    """Probes, results and findings, where they were read."""
    notes: Sequence[str] = field(default_factory=list)
    baseline: Baseline | None = None
    """What a comparison is against, where this clone can read the whole of it."""
    repeated: Sequence[Repeated] = ()
    """The earlier baselines that this one, or the one that it is against, repeats."""
    origin_before: Origin | None = None
    """Of the baseline's recorded replies, in a comparison."""
    fidelity_before: Fidelity | None = None
    """The scores that the benchmark published, in a comparison against one."""
    registered_at: str | None = None
    """When that baseline was signed."""
    attempt: int | None = None
    """Its place among the attempts. Jobs that raced signed the same number."""
    kept_from: str | None = None
    """The name of the record that this one's replies were kept from."""
    note: Note | None = None
    """What this clone found when it audited the record, if it has."""
    hidden_pass: bool = False
    """It is a sealed pass against an open registration, and its evidence is out of reach."""

    @property
    def checked(self) -> bool:
        """This clone has worked its scores and figures out, so they are not its signer's word."""
        return self.note is not None and not self.note.broken

    @property
    def broken(self) -> bool:
        """This clone has tried to, and the record does not verify."""
        return self.note is not None and self.note.broken

    @property
    def moved_to(self) -> str | None:
        """What today's scorers give, where this clone has found that they move any score."""
        return self.note.today if self.note else None

    @property
    def is_unchecked(self) -> bool:
        """It states figures that this clone has not worked out."""
        return self.headline is not None and self.kind != "refusal" and not self.checked

    @property
    def today(self) -> str | None:
        """What this clone has found in place of what was signed, if it has found anything."""
        if self.broken:
            return BROKEN
        return KEPT_BACK if self.hidden_pass else self.moved_to

    @property
    def lost_its_pass(self) -> bool:
        """It was signed as a pass, which today's scorers do not support."""
        signed = self.headline.verdict if self.headline else None
        return signed in PASSES and self.moved_to in ("regressed", "inconclusive")

    @property
    def changed(self) -> dict[str, Change]:
        """The settings that differ from the baseline's. Format 1 did not store them."""
        if self.baseline and isinstance(self.record, Comparison):
            return changed_settings(self.baseline.runner, self.record.runner)
        return {}

    @property
    def cost_before(self) -> Cost | None:
        return self.baseline.cost if self.baseline else None

    @property
    def findings(self) -> Findings | None:
        """As signed, with every flip whole."""
        return self.audited.paired.findings if self.audited and self.audited.paired else None

    @property
    def gates(self) -> list[Gate]:
        """A benchmark's. A comparison has its own in `findings`."""
        return verdict.gates_of_benchmark(self.headline)

    @property
    def sentence(self) -> str | None:
        """The verdict in words."""
        headline = self.headline
        if not (headline and headline.verdict and headline.effect and headline.plan):
            return None
        if found := self.findings or (isinstance(self.record, Comparison) and self.record):
            return verdict.findings_sentence(found, headline.judged_by)
        return verdict.verdict_sentence(
            headline.verdict,
            headline.effect,
            headline.judged_by,
            headline.n or 0,
            headline.n_errors or 0,
            unmet_gates=headline.unmet_gates,
        )

    @property
    def exit_code(self) -> int:
        """What the command that made this record exits with, unless this clone knows better."""
        headline = self.headline
        if self.broken:
            return LedgerError.exit_code
        if any(tested.outcome == "falsified" for tested in self.predictions):
            return 1
        if self.hidden_pass or self.lost_its_pass:
            return verdict.exit_code("inconclusive")
        if headline and headline.verdict and headline.plan:
            return verdict.exit_code(headline.verdict)
        if self.kind == NEWER:
            return UpgradeNeeded.exit_code
        if self.kind == "refusal":
            return 4
        return max((verdict.exit_code(gate.verdict) for gate in self.gates), default=0)

    def recorded_facts(self) -> dict[str, Any]:
        """What a comparison's JSON adds to its own `origin`."""
        origin, before = self.headline.origin if self.headline else None, self.origin_before
        if self.kind != "comparison" or not (origin or before):
            return {}
        return {
            "origin_before": before and as_json(before),
            "predates_registration": bool(origin and origin.predates(self.registered_at)),
        }

    def published(self) -> "View":
        """Without whatever is still sealed."""
        if not (self.sealed and isinstance(self.record, Measurement)):
            return self
        public = sealed_headline(self.record)
        record = Sealed.model_construct(timestamp=self.record.timestamp, public=public, seal="")
        summary = summarise(
            numbered(record, self.attempt), {public.against or "": self.against or ""}
        )
        return replace(
            self,
            record=record,
            headline=public,
            summary=summary,
            audited=None,
            notes=[],
            baseline=None,
            repeated=[each.model_copy(update={"probes": None}) for each in self.repeated],
        )

    def result(self, model: type[M]) -> M:
        """The record as the library returns it."""
        known = {**self.__dict__, **self.record.__dict__, "notes": list(self.notes)}
        known |= {"sentence": self.sentence, "exit_code": self.exit_code}
        known |= {"cost_before": self.cost_before, "repeated": list(self.repeated)}
        known |= {"gates": self.gates} if self.kind == "benchmark" else {}
        known |= {"flips": self.findings.flips} if self.findings else {}
        return model.model_construct(**{k: v for k, v in known.items() if k in model.model_fields})

    def brief(self) -> dict[str, Any]:
        """As `log --json` lists it."""
        keys = ("commit", "kind", "signer", "summary", "sealed", "late", "closed", "attempts")
        scored = self.headline if self.kind != "refusal" else None
        return {
            **as_json(self.headline or self.record),
            **{key: getattr(self, key) for key in keys},
            "timestamp": self.record.timestamp,
            "checked": is_confirmed(scored.verdict, self.note) if scored else None,
            "today": self.today,
            "attempt_number": self.attempt,
            "repeated": list(map(as_json, self.repeated)),
            **self.recorded_facts(),
            "differences": list(map(as_json, self.audited.differences if self.audited else ())),
        }

    def whole(self) -> dict[str, Any]:
        """As `show --json` prints it."""
        fields = as_json(self.record)
        shown = self.brief() | fields | {"kind": self.kind, "sentence": self.sentence}
        shown["exit_code"] = self.exit_code
        shown["predictions"] = list(map(as_json, self.predictions))
        if self.kind == "benchmark":
            shown["gates"] = list(map(as_json, self.gates))
        if self.findings:
            shown["flips"] = [flip.model_dump() for flip in self.findings.flips]
            shown["gates"] = list(map(as_json, self.findings.gates))
            shown["changed"] = {name: as_json(change) for name, change in self.changed.items()}
        if self.audited:
            shown["results"] = [result.model_dump() for result in self.audited.signed.results]
        return shown


def numbered(record: Record, attempt: int | None) -> Record:
    """Only to summarise it: the record with the number that it has after any merge."""
    if attempt is None:
        return record
    if isinstance(record, Sealed):
        public = record.public.model_copy(update={"attempt": attempt})
        return record.model_copy(update={"public": public})
    return record.model_copy(update={"attempt": attempt})
