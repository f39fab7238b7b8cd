import pytest

import gitbench
from tests.logs.real_logs import INSPECT
from tests.simulator import Simulator


@pytest.fixture
def ledger(tmp_path):
    return Simulator(tmp_path / "ledger")


def keep(ledger, source, label="again", **options):
    return gitbench.register(label=label, source=source, **options, **ledger.acting(ledger.owner))


def reword(draft, ledger):
    draft.edit_results(lambda lines: lines[0].update(output="It is 100"))


def ask_again(draft, ledger):
    draft.edit_results(lambda lines: lines[0].pop("recorded"))
    draft.record["origin"]["replies"] -= 1


def origin(name):
    return lambda draft, ledger: draft.record["origin"].update(record=getattr(ledger, name, name))


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (reword, "the reply to p0000 is not that of"),
        (ask_again, "must keep exactly the replies"),
        (lambda draft, _: draft.record.update(substrate="better"), "model and settings"),
        (origin("comparison"), "model and settings"),
        (origin("grant"), "no registration or comparison"),
        (origin("0" * 40), "not among its ancestors"),
    ],
)
def test_replies_said_to_be_kept_must_be_the_records(ledger, forge, fault):
    keep(ledger, "before")
    assert ledger.verify().ok
    draft = ledger.draft()
    forge(draft, ledger)
    ledger.sign(draft)
    (problem,) = ledger.verify(forget=True).problems
    assert fault in str(problem)


def test_a_file_cannot_become_a_run_by_being_kept(ledger):
    keep(ledger, INSPECT / "old.eval", label="log")
    keep(ledger, "log")
    draft = ledger.draft()
    draft.record["origin"] |= {"kind": "run", "tool": None, "sha256": None, "date": None}
    ledger.sign(draft)
    assert "misstates where the replies" in str(ledger.verify().problems[0])


def test_sealed_replies_cannot_be_kept_in_the_open(ledger):
    keep(ledger, "before")
    draft = ledger.draft()
    sealed = keep(ledger, "before", label="secret", sealed=True).commit
    draft.parents, draft.record["label"], draft.record["origin"]["record"] = [sealed], "x", sealed
    ledger.sign(draft)
    assert "it is not sealed, though the replies" in str(ledger.verify().problems[0])
