"""What the HTML report shows beside a verdict: points, tags, candidates and whole probes."""

import gc
import re
import weakref

import pytest
from hypothesis import given, settings, strategies

import gitbench
from gitbench import Reply
from gitbench.api import report
from gitbench.api.demo import demo
from gitbench.format.figures import Effect
from gitbench.importers.probe_file import load_probes
from gitbench.reports import points
from gitbench.reports.html import evidence
from gitbench.reports.html.expected import expected_of
from gitbench.verdict.wording import effect_sentence
from tests.reports.page_ledgers import COLLAPSED, MODELS, NEEDLE, QUESTION
from tests.reports.page_readers import by_id, cells, page_of, rows_of
from tests.reports.report_readers import having, text_of
from tests.simulator import Simulator
from tests.support import ROOT, Project, right, sums, wrong_below


@pytest.fixture(scope="module")
def whole(shootout):
    return page_of(shootout.path)


@pytest.fixture(scope="module")
def rows(shootout, whole):
    return {row["id"]: row for row in rows_of(whole, shootout.commits[-1])}


def lead_facts(found):
    facts = having(by_id(found, "lead"), "facts")[0]
    return dict(zip(map(text_of, facts[::2]), map(text_of, facts[1::2]), strict=True))


def test_scores_are_in_points(tmp_path):
    Simulator(tmp_path)
    main = page_of(tmp_path).find(".//main")
    assert lead_facts(main)["Score"] == "100 -> 40 points out of 100"
    assert re.findall(r"\w+ [-+(]?0\.\d\d+(?! s| ->)", text_of(main)) == []


def test_a_scorer_with_its_own_range_gives_one_drop(tmp_path):
    sim = Simulator(tmp_path)
    probes = sums()
    for probe in probes:
        answer = str(probe["scoring"]["answer"])
        probe["scoring"] = {"type": "calibration", "answerable": True, "answer": answer}
    sim.register("calibrated", probes=probes)
    compared = sim.compare("calibrated", wrong_below(10))
    assert compared.aggregate_delta.mean != pytest.approx(compared.effect.mean)
    facts = lead_facts(page_of(tmp_path))
    assert facts["Score"] == "100 -> 50 points out of 100" and facts["Change"].startswith("-50 ")


@settings(derandomize=True, deadline=None, database=None)
@given(strategies.lists(strategies.floats(-1, 1), min_size=3, max_size=3).map(sorted))
def test_an_interval_has_the_numbers_of_the_verdicts_sentence(ends):
    effect = Effect(low=ends[0], mean=ends[1], high=ends[2])
    sentence = effect_sentence("It", effect, 0, 10, 10, 0.05).partition("confidence:")[2]
    numbers = [sorted(re.findall(r"\d[\d.]*", t)) for t in (points.span(effect), sentence)]
    assert numbers[0] == numbers[1]


def test_a_small_drop_that_passes_is_said_plainly(tmp_path):
    sim = Simulator(tmp_path)
    sim.register("wide", probes=sums(200), margin=0.3)
    sim.compare("wide", wrong_below(20))
    lead = by_id(page_of(tmp_path), "lead")
    assert "worse, but by less than the 30 points that the rule allows" in text_of(lead)


def test_collapsed_tags_come_first_beside_the_verdict(shootout, whole):
    tags = having(by_id(whole, shootout.commits[-1][:10]), "by-tag")[0]
    first = cells(tags.find("table"))[:2]
    assert {row[0] for row in first} == {f"{tag} Fail 30 probes" for tag in COLLAPSED}
    assert all(re.fullmatch(r"-100-100 to -[\d.]+", row[1]) for row in first)
    assert len(cells(tags)) == len(having(tags, "interval")) == 125


def test_the_tags_of_a_format_1_record_are_shown_as_untested(tmp_path):
    project = Project.create(tmp_path / "frozen")
    project.git("fetch", "-q", ROOT / "tests" / "vectors" / "format-1.bundle", "refs/*:refs/*")
    tags = having(by_id(page_of(project.path), "lead"), "by-tag")[0]
    assert cells(tags) == [[f"{name} 5 probes", "0not judged", ""] for name in ("aa", "dmr")]


def test_candidates_share_one_table_and_one_plot(whole):
    section = by_id(whole, "candidates")
    assert [(row[0], row[1], row[3]) for row in cells(section)] == [
        (f"A {MODELS[1]}", "Pass", "2.42"),
        (f"B {MODELS[2]} cheapest that passed", "Pass", "1.02"),
        (f"C {MODELS[3]}", "Fail", "0.42"),
        (MODELS[0], "Baseline", "5.62"),
    ]
    dots = section.findall(".//g/circle")
    x, y = ([float(dot.get(name)[:-1]) for dot in dots] for name in ("cx", "cy"))
    assert (x[0] - x[1]) / (x[1] - x[2]) == pytest.approx(1.4 / 0.6, rel=0.01)
    assert y[0] < y[1] < y[2]


@pytest.mark.parametrize("tokens", [(0, 0), (1, 100_000), (7, 7), (5, None)])
def test_any_costs_are_drawn_inside_the_plot_or_said_to_be_unknown(tmp_path, tokens):
    sim = Simulator(tmp_path)
    sim.head = sim.registration
    for at, n in enumerate(tokens):
        model = lambda p, n=n: Reply(right(p), input_tokens=0, output_tokens=n)  # noqa: E731
        sim.compare("before", model, substrate=f"m{at}")
    section = by_id(page_of(tmp_path), "candidates")
    places = [float(dot.get("cx")[:-1]) for dot in section.findall(".//g/circle")]
    assert len(places) == 2 - tokens.count(None) and all(0 < x < 100 for x in places)
    assert ("the cost is unknown: m1" in text_of(section)) == (None in tokens)


def test_models_with_one_long_prefix_are_told_apart(whole):
    trends = by_id(whole, "trends")
    assert list(map(text_of, having(trends, "label"))) == ["fp16", "q8", "q4", "q2"]
    key = list(map(text_of, having(trends, "key")[0]))
    assert key == [f"{model.rpartition('-')[2]} {model}" for model in MODELS]


def test_a_signer_is_named(whole):
    lead = text_of(by_id(whole, "lead"))
    assert "signed by ci-robot" in lead and "ci-robot, SHA256:" in lead


def test_every_reply_of_the_lead_is_whole(shootout, rows):
    results = gitbench.show(shootout.commits[-1], repo=shootout.path).audited.signed.results
    for result in results[3:]:
        assert rows[result.id]["sides"][1]["text"] == (result.output or "(no reply)")
    assert sum(NEEDLE in row["sides"][1]["text"] for row in rows.values()) == 3


def test_a_flip_has_all_that_is_needed_to_judge_it(whole, rows):
    assert rows["p0001"]["expected"] == "102"
    assert rows["p0001"]["folds"] == [
        ["History, 2 messages", "user: Can you add?\n\nassistant: I can."]
    ]
    start, middle, end = rows["p0000"]["prompt"]
    assert start.startswith("What is 0") and "okapi" in middle and end.endswith(QUESTION)
    [[mark, raw]] = rows["p0002"]["sides"][1]["folds"]
    assert mark.startswith("Thinking was removed") and raw.startswith("<think>Surely")
    assert not rows["p0003"]["sides"][1]["folds"]
    assert rows["p0200"]["change"] == "unanswered" and "gave up" in rows["p0200"]["sides"][1]["why"]
    assert "60, and 1 unanswered" in text_of(by_id(whole, "lead"))


def test_tool_calls_and_newly_failing_checks_are_shown(tmp_path):
    compared = list(demo(tmp_path))[1][1]
    row = rows_of(page_of(tmp_path), compared.commit)[0]
    assert (
        row["expected"].startswith("calls refund(amount=42") and "NOT contains" in row["expected"]
    )
    assert row["sides"][0]["text"].startswith("calls refund(")
    assert "newly fails calls refund" in row["sides"][1]["why"]
    assert "assistant: calls " in row["folds"][-1][1] and "\n\ntool: " in row["folds"][-1][1]


def test_other_repeats_and_earlier_turns_are_there(tmp_path):
    sim = Simulator(tmp_path)
    sim.register("twice", probes=sums(8, turns=["Add 1 and 2."]), repeats=2)
    compared = sim.compare("twice", lambda _: "Nothing.")
    folds = dict(rows_of(page_of(tmp_path), compared.commit)[0]["sides"][1]["folds"])
    assert folds["The 1 turn before it"] == "user: Add 1 and 2.\n\nassistant: Nothing."
    assert folds["Repeat 2: 0 points"].startswith("Nothing.")


@pytest.mark.parametrize(
    ("scoring", "words"),
    [
        ({"type": "short_answer", "answer": ["Ra", "radium"]}, '"Ra" or "radium"'),
        ({"type": "numeric_tolerance", "answer": 3, "tolerance": 0.5}, "3 (tolerance 0.5)"),
        ({"type": "calibration", "answerable": False}, "declines to answer"),
        ({"type": "contains", "text": ["a", "b"], "match": "all"}, 'contains "a" and "b"'),
        ({"type": "length", "max_words": 80}, "length (max_words 80)"),
        ({"type": "not", "check": {"type": "regex", "pattern": "x"}}, 'NOT regex (pattern "x")'),
    ],
)
def test_a_rule_is_put_in_words(scoring, words):
    [probe] = load_probes([{"id": "p", "prompt": "Well?", "scoring": scoring}])
    assert expected_of(probe.scoring) == words


def test_what_has_no_room_is_said_where_it_is_missing(shootout, monkeypatch):
    monkeypatch.setattr(evidence, "LEAD_ROOM", 30_000)
    monkeypatch.setattr(evidence, "STANDING_ROOM", 0)
    found = page_of(shootout.path)
    _, middle, lead = (commit[:10] for commit in shootout.commits)
    kept = len(rows_of(found, lead))
    assert 0 < kept < 60 and f"no room for {240 - kept} of" in text_of(by_id(found, "lead"))
    older = text_of(by_id(found, middle))
    assert "no room for 3 of" in older and f"gitbench report {middle}" in older
    assert "the worst 5 of 125 tags" in older


def test_records_are_read_one_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr("gitbench.ledger.contents._KEPT_BYTES", 0)
    sim = Simulator(tmp_path)
    for _ in range(5):
        sim.compare("before")
    read_view, read, alive = report.read_view, [], []

    def watched(*args, **options):
        view = read_view(*args, **options)
        if view.findings:
            read.extend(map(weakref.ref, (view.audited, view.record)))
            gc.collect()
            alive.append(sum(each() is not None for each in read))
        return view

    monkeypatch.setattr(report, "read_view", watched)
    page_of(tmp_path)
    assert len(alive) == 6 and max(alive) <= 4


def test_old_attempts_keep_their_verdicts_once_the_page_is_full(tmp_path, monkeypatch):
    sim = Simulator(tmp_path)
    sim.register("nightly", probes=sums(100, tags=["sums"]), margin=0.05)
    made = [sim.compare("nightly", wrong_below(n), substrate="m").commit for n in (50, 3, 0, 1)]
    roomy = page_of(tmp_path)
    monkeypatch.setattr(evidence, "EARLIER_ROOM", 1)
    found = page_of(tmp_path)
    oldest = by_id(found, made[0][:10])
    assert "no room for 100 of this record's probes" in text_of(oldest)
    assert f"gitbench report {made[0][:10]}" in text_of(oldest)
    assert "unchecked" not in text_of(found) and "50 worse" in text_of(oldest)
    assert text_of(having(oldest, "by-tag")[0]).count("-50") == 1
    for section in ("standing", "trends"):
        assert text_of(by_id(found, section)) == text_of(by_id(roomy, section))
