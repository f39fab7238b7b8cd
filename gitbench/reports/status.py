"""A clone's state, for a terminal."""

from collections.abc import Iterator

from gitbench.api.status import OpenRegistration, Status
from gitbench.api.view import BROKEN, KEPT_BACK
from gitbench.reports import layout
from gitbench.reports.outcomes import heading
from gitbench.text import count, listed, one_line

_PROBES = {"changed": "; its probes have CHANGED", "unreadable": "; its probes cannot be read"}


def _attempts(item: OpenRegistration) -> str:
    if not item.attempts:
        return "never compared"
    words = count(item.attempts, "attempt")
    if item.newest is None:
        return words
    if item.newest_model is None:
        return f"{words}; the newest: {heading(item.newest)}"
    unchecked = "" if item.newest_checked else " (unchecked)"
    model = one_line(item.newest_model, 80)
    if item.newest_today and not item.newest_checked:
        found = item.newest_today
        if found not in (BROKEN, KEPT_BACK):
            found = f"is {found} by today's scorers"
        return f"{words}; the newest, on {model}, was signed as {item.newest} but {found}"
    return f"{words}; the newest, on {model}: {heading(item.newest)}{unchecked}"


def status_lines(found: Status) -> Iterator[str]:
    ledger = "none yet: `gitbench init` starts one, `gitbench pull` fetches one"
    if found.head and found.genesis:
        ledger = f"{found.genesis[:10]}, {count(found.commits, 'commit')}, head {found.head[:10]}"
    key = found.fingerprint or "none yet; `gitbench init` makes one"
    facts = [
        ("Ledger", ledger),
        ("Your key", key + ("" if found.may_write else " (not admitted)")),
        ("Hook", "installed" if found.hook else "not installed: `gitbench hook install`"),
    ]
    for remote, ahead in found.unpushed.items() if found.head else ():
        state = f"{count(ahead, 'record')} to push" if ahead else "has every record, as last seen"
        facts.append(("Remote", f"{remote}: {'has records to pull' if ahead is None else state}"))
    for item in found.open:
        facts.append(("Open", f"{item.label}: {_attempts(item)}{_PROBES.get(item.probes, '')}"))
    if found.n_open > len(found.open):
        facts.append(("Open", f"{found.n_open - len(found.open):,} more: `gitbench log`"))
    if found.only_copy:
        advice = "Back it up with `gitbench push --sealed REMOTE`, to a private remote."
        names = listed(found.only_copy)
        facts.append(
            ("Sealed", f"this clone has the only copy of the evidence for {names}. {advice}")
        )
    for run in found.unfinished:
        kept = f"{count(run.replies, 'reply', 'replies')} kept since {run.started}"
        facts.append(("Unfinished", f"{run.run}: {kept}. Continue with --resume."))
        if run.damage:
            facts.append(("Damaged", run.damage))
    return layout.facts(facts)
