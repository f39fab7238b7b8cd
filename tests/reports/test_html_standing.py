"""The first screen of the HTML report is green only where nothing casts doubt on a pass."""

from contextlib import suppress

import pytest

import gitbench
from tests.reports.page_readers import by_id, page_of, standings
from tests.reports.report_ledgers import Interrupted
from tests.reports.report_readers import having, text_of
from tests.simulator import Simulator
from tests.support import right, sums, wrong_below

PROBES = sums(60)


@pytest.fixture
def sim(tmp_path):
    sim = Simulator(tmp_path)
    sim.head = sim.grant
    sim.register("math", probes=PROBES, margin=0.2)
    return sim


def first_screen(sim, ref=None):
    """Its colour, and each row's model, registration and standing."""
    found = page_of(sim.path, ref)
    tone = by_id(found, "standing").get("class").split()[-1]
    return tone, [tuple(row[:3]) for row in standings(found)]


def said(sim):
    return text_of(by_id(page_of(sim.path), "standing"))


def other_probes():
    return [p | {"id": f"o{p['id']}", "prompt": f"{p['prompt']} Be brief."} for p in PROBES]


def test_a_pass_at_the_first_attempt_is_green(sim):
    assert first_screen(sim) == ("plain", [("No model", "math", "Never compared")])
    sim.compare("math", right, substrate="q4")
    sim.compare("math", right, substrate="q4")
    assert first_screen(sim) == ("good", [("q4", "math", "Pass")])


@pytest.mark.parametrize("focused", [False, True])
def test_a_later_pass_elsewhere_does_not_hide_a_failure(sim, focused):
    sim.compare("math", wrong_below(40), substrate="q4")
    sim.register("brief", probes=other_probes(), margin=0.2)
    held = sim.compare("brief", right, substrate="q4").commit
    rows = [("q4", "math", "Fail"), ("q4", "brief", "Pass")]
    assert first_screen(sim, held if focused else None) == ("bad", rows)


def test_a_refusal_of_the_newest_attempt_comes_first(sim):
    sim.compare("math", right, substrate="q4")
    sim.compare("math", probes=PROBES[1:])
    rows = [("No model", "math", "Refused"), ("q4", "math", "Pass with doubts")]
    assert first_screen(sim) == ("bad", rows)


def test_a_pass_at_the_fourth_try_says_so(sim):
    sim.compare("math", wrong_below(40), substrate="q4")
    sim.compare("math", wrong_below(12), substrate="q4")
    with suppress(KeyboardInterrupt):
        sim.compare("math", Interrupted(right).ask, substrate="q4")
    sim.compare("math", right, substrate="q4")
    assert first_screen(sim) == ("unsure", [("q4", "math", "Pass with doubts")])
    assert "Attempt 4 of 4. Before it: 1 fail, 1 undecided, 1 abandoned." in said(sim)
    assert text_of(having(page_of(sim.path), "outcome")[0]) == "Pass with doubts"
    assert "An earlier attempt did not pass." in text_of(by_id(page_of(sim.path), "lead"))
    assert "allowed to lose 20 points" in said(sim)


def test_the_table_of_models_has_the_same_doubts(sim):
    sim.compare("math", right, substrate="q8")
    sim.compare("math", wrong_below(40), substrate="q4")
    sim.compare("math", right, substrate="q4")
    badges = having(by_id(page_of(sim.path), "candidates"), "badge")
    assert list(map(text_of, badges)) == ["Pass", "Pass with doubts", "Baseline"]


def test_a_new_name_does_not_shed_a_failure(sim):
    sim.compare("math", wrong_below(40), substrate="q4")
    sim.compare("math", right, substrate="q4-again")
    assert first_screen(sim)[1] == [
        ("q4", "math", "Fail"),
        ("q4-again", "math", "Pass with doubts"),
    ]


def test_only_candidates_of_one_compare_cast_no_doubt_on_each_other(sim):
    source = "from tests.support import right, wrong_below\nwrong = wrong_below(40)\n"
    (sim.path / "models.py").write_text(source)
    functions = {"a": "wrong", "b": "right", "c": "right", "d": "right"}
    tables = [f'[models.{name}]\npython = "models.py:{f}"\n' for name, f in functions.items()]
    (sim.path / "gitbench.toml").write_text("".join(tables))
    for names in (["a", "b"], ["c", "d"]):
        gitbench.compare_models("math", use=names, **sim.acting(sim.owner))
    found = {model: standing for model, _, standing in first_screen(sim)[1]}
    assert found == {"a": "Fail", "b": "Pass", "c": "Pass with doubts", "d": "Pass with doubts"}


def test_closing_and_registering_again_does_not_shed_a_failure(sim):
    sim.compare("math", wrong_below(40), substrate="q4")
    gitbench.close("math", **sim.acting(sim.owner))
    assert first_screen(sim) == ("plain", [])
    sim.register("again", probes=PROBES, margin=0.3)
    sim.compare("again", right, substrate="q4")
    assert first_screen(sim) == ("unsure", [("q4", "again", "Pass with doubts")])
    assert "repeats math: 1 fail (regressed)" in said(sim)
    assert "An attempt failed on math" in said(sim)
    facts = having(by_id(page_of(sim.path), "lead"), "facts")[0]
    assert "margin 20 points -> 30 points" in text_of(facts)


def test_a_model_that_skipped_a_registration_is_named(sim):
    sim.compare("math", right, substrate="q8")
    sim.register("brief", probes=other_probes(), margin=0.2)
    sim.compare("brief", right, substrate="q4")
    assert "Not compared: q4 on math; q8 on brief." in said(sim)


def test_no_pass_is_green_in_a_ledger_that_does_not_verify(sim):
    sim.compare("math", right, substrate="q4")
    sim.compare("math", wrong_below(40), substrate="q4")
    draft = sim.draft()
    draft.record["verdict"] = "held"
    sim.sign(draft)
    assert first_screen(sim) == ("unsure", [("q4", "math", "Pass with doubts")])


def test_an_attempt_from_a_newer_gitbench_follows_a_pass(sim):
    sim.compare("math", right, substrate="q4")
    sim.compare("math", wrong_below(40), substrate="q4")
    draft = sim.draft()
    draft.record["method"] = 99
    sim.sign(draft)
    rows = [("No model", "math", "Unreadable"), ("q4", "math", "Pass with doubts")]
    assert first_screen(sim) == ("unsure", rows)


def test_a_weak_alpha_and_a_recording_stand_beside_the_pass(sim):
    sim.register("loose", probes=other_probes(), margin=0.2, alpha=0.4)
    recorded = lambda prompt: gitbench.Reply(right(prompt), recorded=True)  # noqa: E731
    sim.compare("loose", recorded, substrate="q4")
    assert "alpha 0.4" in said(sim) and "recorded" in said(sim)


def test_a_failure_by_a_gate_alone_names_the_gate(sim):
    probes = [p | {"must_pass": at == 0} for at, p in enumerate(other_probes())]
    sim.register("strict", probes=probes, margin=0.3)
    sim.compare("strict", wrong_below(1), substrate="q4")
    assert "Gates: fail on must_pass." in said(sim)


def test_many_repeated_registrations_do_not_bury_the_one_that_failed(sim):
    sim.compare("math", wrong_below(40), substrate="q4")
    for n in range(5):
        sim.register(f"again-{n}", probes=PROBES, margin=0.2)
        sim.compare(f"again-{n}", right, substrate="q4")
    [row] = [row for row in standings(page_of(sim.path)) if row[1] == "again-4"]
    assert "repeats math: 1 fail (regressed)" in row[4] and "repeats 2 more, 0 with" in row[4]


def test_passes_never_push_a_failure_out_of_sight(sim):
    sim.compare("math", wrong_below(40), substrate="bad")
    for n in range(9):
        sim.compare("math", right, substrate=f"good-{n}")
    found = by_id(page_of(sim.path), "standing")
    assert text_of(found.find("table/tbody/tr/th")) == "bad"
    assert list(map(text_of, having(found, "tally"))) == ["1 fail", "9 pass with doubts"]
    assert len(standings(page_of(sim.path))) == 10
