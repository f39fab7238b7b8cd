"""An earlier record's replies, and the model that may add to them."""

from dataclasses import replace

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.results import Result
from gitbench.format.settings import changed_settings
from gitbench.importers.logs.log import UNSCORED
from gitbench.ledger.verify.audit import Audited
from gitbench.ledger.verify.origins import Kept, kept_results, origin_in
from gitbench.ledger.verify.results import ScorerVersions
from gitbench.providers.runner import Runner, same_judge
from gitbench.run.identities import fingerprint
from gitbench.run.recordings.recording import Recorded, Recording
from gitbench.text import one_line


def recording_of_record(
    source: Audited, probes: ProbeSet, repeats: int, judge: Runner | None
) -> Recording:
    record, theirs = source.record, source.signed
    judged_alike = False
    if judge and record.judge:
        judged_alike = same_judge(record.judge, judge.describe_exactly(record.probe_set_digest))
    versions = ScorerVersions(theirs.probes, record.scorers)
    served = record.served_model if len(record.served_models) < 2 else None
    answers = {}
    for (name, repeat), kept in kept_results(theirs, probes, repeats).items():
        probe, result = probes.by_id[name], kept.result
        stands = _score_stands(probe, kept, judged_alike and versions.is_todays(result.id))
        score = result.as_score() if stands else None
        error = None
        if score is None and (
            probe.scoring.uses("log") or (result.masked and probe.scoring.trusted)
        ):
            error = result.error or UNSCORED
        answers[name, repeat] = Recorded(_replies(result, served), error, score, result.masked)
    origin = origin_in(source.commit, record)
    return Recording(origin, probes, answers, repeats, record.substrate, source=record)


def _score_stands(probe: Probe, kept: Kept, judged_alike: bool) -> bool:
    """Every other score is given again, which costs no call."""
    scoring = probe.scoring
    if not (kept.same_rule and scoring.trusted):
        return False
    if scoring.uses("log") or kept.result.masked:
        return True
    return judged_alike and not (scoring.uses("function") or scoring.uses("embedder"))


def _replies(result: Result, served: str | None) -> list[Reply]:
    *earlier, last = (replace(r, recorded=True, served_model=served) for r in result.replies())
    return [*earlier, replace(last, **dict(result.usage)) if result.usage else last]


def check_same_model(model: Runner, source: Audited, name: str, known: str | None) -> None:
    """`known` is the identity of the source's runner, if this clone made the run."""
    was, now = source.record.runner, model.describe()
    advice = "One baseline never blends two."
    if was.kind == "recorded":
        raise UsageError(
            f"The replies of {name} came from a file, so nothing shows that this is their model. "
            f"{advice} If the model still answers, leave out --from, and it is asked every probe. "
            "Or add the new replies to the file, and give --from FILE with no model. Or leave the "
            "model out and add --allow-errors, and new probes stay unanswered."
        )
    differing = [
        f"{field} was {getattr(was, field)}, not {getattr(now, field)}"
        for field in ("kind", "name", "url", "api")
        if getattr(was, field) != getattr(now, field)
    ]
    differing += [
        f"{setting} was {jsonio.dumps(change.before)}, not {jsonio.dumps(change.after)}"
        for setting, change in changed_settings(was, now).items()
    ]
    if not differing and was.kind != "http" and known and fingerprint(model.identity()) != known:
        differing.append("the command or function was another")
    if differing:
        raise UsageError(
            f"This is not the model of {name}, with its settings: "
            f"{one_line('; '.join(differing), 600)}. {advice} Give the same, or register anew "
            "without --from."
        )
