import re
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings, strategies
from jinja2 import UndefinedError

import gitbench
from gitbench.api.report import dossier
from gitbench.format.figures import Effect
from gitbench.reports.html import page
from gitbench.reports.html.intervals import axis_for, bar_of
from gitbench.reports.html.render import environment
from gitbench.text import inert
from tests.reports.page_readers import all_text, by_id, rows_of, standings
from tests.reports.report_ledgers import HOSTILE, SECRET
from tests.reports.report_readers import having, parse_html, text_of
from tests.simulator import Simulator
from tests.support import Project


def page_text(found):
    return page(found).decode()


@pytest.fixture(scope="module")
def whole(book):
    return parse_html(page_text(book.dossier()))


def share(element, attribute):
    return float(element.get(attribute).removesuffix("%"))


def chart_of(effect, margin):
    macros, axis = (
        environment().get_template("macros/intervals.html").module,
        axis_for([effect], margin),
    )
    return parse_html(
        str(macros.interval(axis, bar_of(effect, axis, "plain")) + macros.ticks(axis))
    )


def test_the_latest_verdict_leads(book, whole):
    assert text_of(by_id(whole, "lead").find(".//h2")) == "Fail q3 against quant (regressed)"
    assert text_of(having(whole, "lead")[0]).endswith(book.view("latest").sentence)


def test_a_registration_shows_its_plan_and_every_attempt(book, whole):
    card = by_id(whole, book.view("held").headline.against[:10])
    assert "margin 5 points, 95% confidence" in text_of(card) and "Four bits cost" in text_of(card)
    outcomes = ["Pass", "Refused", "Abandoned", "Undecided", "Fail"]
    assert list(map(text_of, having(card, "badge"))) == outcomes
    assert [text_of(who[0]) for who in having(card, "who")] == [
        f"Attempt {n + 1}" for n in range(5)
    ]


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("held", "resumed, in 2 parts"),
        ("late", "late"),
        ("sealed comparison", "sealed"),
        ("old", "never compared"),
        ("old", "today's scorers give other scores"),
        ("small", "prediction falsified"),
    ],
)
def test_a_record_is_marked_with_its_standing(book, whole, name, mark):
    assert mark in map(text_of, having(by_id(whole, book.commits[name][:10])[0], "mark"))


def test_every_record_is_there_once_and_every_link_leads_somewhere(book, whole):
    ids = [element.get("id") for element in whole.findall(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert {view.commit[:10] for view in gitbench.log(repo=book.path)} <= set(ids)
    targets = {link.get("href").partition("?")[0] for link in whole.iterfind(".//a[@href]")}
    assert targets <= {f"#{name}" for name in ids}


@pytest.mark.parametrize("low, mean, high", [(-0.3, -0.2, -0.1), (0, 0, 0), (0.5, 0.9, 1)])
def test_an_interval_is_drawn_to_the_scale_of_zero_and_the_margin(low, mean, high):
    effect = Effect(mean=mean, low=low, high=high)
    bar = chart_of(effect, 0.05)
    zero, margin, line = (having(bar, name)[0] for name in ("zero", "margin", "interval"))
    unit = (share(zero, "x1") - share(margin, "x1")) / 0.05
    places = [share(line, "x1"), share(having(bar, "dot")[0], "cx"), share(line, "x2")]
    assert all(0 < place < 100 for place in places)
    drawn = [(place - share(zero, "x1")) / unit for place in places]
    assert drawn == pytest.approx([low, mean, high], abs=0.005)


def test_a_sealed_claim_beyond_any_score_stays_in_the_chart():
    effect = Effect(mean=1e308, low=-1e308, high=1e308)
    line = having(chart_of(effect, None), "interval")[0]
    assert 0 < share(line, "x1") < share(line, "x2") < 100


def test_only_scores_over_the_same_probes_are_joined(whole):
    charts = {
        text_of(chart.find(".//b")): [len(having(chart, n)) for n in ("dot", "hollow", "join")]
        for chart in by_id(whole, "trends").iter("figure")
    }
    # The sequential run stopped early, so its mean is over other probes than its neighbours'.
    expected = {"quant, quick": [6, 1, 4], "ada": [2, 0, 1], "private": [2, 0, 1]}
    assert charts == expected | {"before": [3, 0, 2]}


def test_predicted_stands_beside_measured(whole):
    rows = by_id(whole, "personas").find(".//tbody")
    assert [[text_of(row[at]) for at in (0, 2, 3, 4)] for row in rows] == [
        ["large", "0.95", "0.90", "Held"],
        ["small", "0.80", "0.40", "Falsified"],
        ["next", "0.70", "", "Open"],
    ]


def test_the_command_on_the_page_verifies_a_fresh_clone(book, whole, tmp_path):
    _, *command = shlex.split(text_of(by_id(whole, "verification").find(".//pre")))
    found = Project(book.path).clone(tmp_path / "clone").json(*command)
    assert found["ok"] and found["vouched"] and found["head_given"]


def test_the_page_says_nothing_of_who_made_it_or_where(book):
    first = page_text(book.dossier())
    gitbench.verify(book.path)
    assert book.dossier().verification.seen_before
    assert page_text(book.dossier()) == first
    assert str(book.path.parent) not in first


@pytest.mark.parametrize("name", [None, "sealed", "sealed comparison", "sealed refusal"])
def test_sealed_evidence_is_there_only_when_asked_for(book, name):
    assert SECRET not in all_text(page_text(book.dossier(name)))
    private = all_text(page_text(book.dossier(name, sealed=True)))
    assert SECRET in private and "Do not publish it" in private


def test_a_registration_that_is_asked_for_shows_its_replies(book, whole):
    found = parse_html(page_text(book.dossier("registration")))
    assert "Replies, lowest first" in text_of(by_id(found, "lead"))
    assert len(rows_of(found, book.commits["registration"])) == 20
    assert "Replies, lowest first" not in text_of(whole)


@pytest.mark.parametrize(
    ("change", "code", "warning", "standing"),
    [
        ({"verdict": "held"}, 4, "DOES NOT VERIFY", "Never compared"),
        ({"verdict": "held", "method": 99}, 3, "NOT CONFIRMED", "Unreadable"),
    ],
)
def test_a_false_verdict_is_warned_of_first(tmp_path, change, code, warning, standing):
    sim = Simulator(tmp_path)
    draft = sim.draft()
    draft.record |= change
    sim.sign(draft)
    Project(tmp_path).run("report", "--out", "page.html", code=code)
    main = parse_html((tmp_path / "page.html").read_text("utf-8")).find(".//main")
    assert text_of(main[0]).startswith(warning)
    assert [row[2] for row in standings(main)] == [standing]


def test_a_ledger_with_no_measurement(tmp_path):
    sim = Simulator(tmp_path)
    sim.head = sim.grant
    empty = parse_html(page_text(dossier(repo=tmp_path)))
    assert text_of(empty.find(".//h1")) == "No measurement to show"
    assert "Start a ledger" in text_of(empty)


def test_a_record_from_a_newer_gitbench_is_listed_and_can_lead(tmp_path):
    sim = Simulator(tmp_path)
    newer = sim.sign(sim.notice("gate"))
    first_row = by_id(parse_html(page_text(dossier(repo=tmp_path))), "others").find(".//tbody/tr")
    assert text_of(first_row[0]).startswith("Upgrade gitbench to read this gate")
    assert text_of(first_row[1]) == newer[:10]
    asked_for = by_id(parse_html(page_text(dossier(newer, repo=tmp_path))), "lead")
    assert text_of(asked_for.find(".//h2")).startswith("Unreadable Upgrade gitbench")


@settings(derandomize=True, deadline=None, database=None)
@given(strategies.text())
@example(HOSTILE)
@example("\ud800")
def test_a_template_prints_any_text_as_inert_text(text):
    template = environment().from_string('<p title="{{ text }}">{{ text }}</p>')
    [paragraph] = parse_html(template.render(text=text))
    assert len(paragraph) == 0 and paragraph.attrib == {"title": inert(text)}
    assert (paragraph.text or "") == inert(text)


def test_no_control_character_reaches_the_page(hostile):
    for view in reversed(gitbench.log(repo=hostile.path)):
        html = page_text(dossier(view.commit, repo=hostile.path))
        assert inert(all_text(html)) == all_text(html) and "<img" not in html
    assert "\\x1b[31m" in text_of(by_id(parse_html(html), "registrations"))


def test_only_the_style_and_script_are_exempt_from_escaping():
    jinja = environment()
    sources = "".join(jinja.loader.get_source(jinja, name)[0] for name in jinja.list_templates())
    assert re.findall(r"(\S+?)\s*\|\s*safe", sources) == ["style.text", "script.text"]
    assert "autoescape" not in sources


def test_a_misspelt_value_is_an_error_and_not_a_blank():
    with pytest.raises(UndefinedError):
        environment().from_string("{{ page.verdcit }}").render(page=SimpleNamespace(verdict="held"))


@pytest.mark.parametrize(
    ("command", "loaded"), [(["log"], False), (["report", "--out", "page.html"], True)]
)
def test_only_report_loads_jinja(tmp_path, command, loaded):
    Simulator(tmp_path)
    arguments = [sys.executable, "-X", "importtime", "-m", "gitbench", *command]
    ran = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ("jinja2" in ran.stderr) == loaded
