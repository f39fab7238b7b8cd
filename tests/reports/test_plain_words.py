"""Every report gives pass, fail or undecided, and one unit."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gitbench
from gitbench.api.status import status
from gitbench.reports import points
from gitbench.reports.junit import junit
from gitbench.reports.markdown import markdown
from gitbench.reports.status import status_lines
from gitbench.reports.terminal import log_lines, record_lines
from tests.reports.page_ledgers import QUESTION
from tests.simulator import Simulator
from tests.support import flat, sums, wrong_below

FRACTION = re.compile(r"(?<![\d.])0\.\d\d+(?! s| ->|\d)")
"""A figure on the 0-1 scale. A latency is none."""


def texts(view):
    terminal = re.sub("\x1b\\[[0-9;]*m", "", "\n".join(record_lines(view)))
    xml = re.sub(' time="[^"]*"', "", junit(view)).replace("&gt;", ">")
    return [flat(text) for text in (terminal, markdown(view).replace("\\", ""), xml)]


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("held", "PASS (HELD)"),
        ("latest", "FAIL (REGRESSED)"),
        ("inconclusive", "UNDECIDED (INCONCLUSIVE)"),
        ("sealed comparison", "FAIL (REGRESSED)"),
        ("refused", "REFUSED"),
    ],
)
def test_an_attempt_has_the_same_plain_word_everywhere(book, name, heading):
    view = book.view(name)
    for text in [*texts(view), flat("\n".join(log_lines([view])))]:
        assert heading in text


def assert_in_points(view):
    for text in [*texts(view), flat("\n".join(log_lines([view])))]:
        assert "points" in text and FRACTION.findall(text) == []


@pytest.mark.parametrize("name", ["registration", "latest", "sealed comparison"])
def test_no_figure_is_on_another_scale(book, name):
    assert_in_points(book.view(name))


def test_no_figure_of_a_sequential_run_is_on_another_scale(tmp_path):
    # The order is random. With only two tags, one that draws 7 probes has a bound of 0.59
    # points, which looks like a fraction. With three, no draw gives a bound under a point.
    tags = (["even", "sums"], ["odd", "sums"])
    probes = [probe | {"tags": tags[at % 2]} for at, probe in enumerate(sums(200))]
    sim = Simulator(tmp_path)
    sim.register("quick", probes=probes, sequential=True, margin=0.05)
    view = gitbench.show(sim.compare("quick", lambda _: "0").commit, repo=tmp_path)
    assert view.findings.n_skipped
    assert_in_points(view)


def test_a_pass_that_is_surely_worse_says_why_it_passes(tmp_path):
    sim = Simulator(tmp_path)
    sim.register("wide", probes=sums(200), margin=0.3)
    view = gitbench.show(sim.compare("wide", wrong_below(20)).commit, repo=tmp_path)
    for text in texts(view):
        assert "It is worse, but by less than the 30 points that the rule allows." in text
    assert "within the 30 points allowed" in flat("\n".join(log_lines([view])))


def test_a_pass_after_other_attempts_says_so(tmp_path):
    sim = Simulator(tmp_path)
    sim.register("wide", probes=sums(60), margin=0.3)
    made = [sim.compare("wide", wrong_below(n)).commit for n in (0, 50, 0)]
    first, _, third = (texts(gitbench.show(commit, repo=tmp_path)) for commit in made)
    assert all("This is attempt 3, so check" in text for text in third)
    assert not any("so check" in text for text in first)


def test_a_long_prompt_shows_its_question_and_a_long_reply_its_answer(shootout):
    for text in texts(gitbench.show(shootout.commits[-1], repo=shootout.path)):
        assert "What is 0 plus 100 ?" in text and QUESTION in text
        assert "The answer is 100." in text and "The answer is 0." in text


def test_a_set_that_is_registered_often_does_not_fill_the_log(tmp_path):
    sim = Simulator(tmp_path)
    sim.head = sim.grant
    for month in range(6):
        sim.register(f"month-{month}", probes=sums(30), margin=0.3)
        sim.compare(f"month-{month}", wrong_below(0))
    attempt, registration = (
        flat("\n".join(log_lines([v]))) for v in gitbench.log(2, repo=tmp_path)
    )
    assert "repeats" not in attempt and registration.count("repeats month") == 3
    assert "repeats 2 more, 0 with an attempt that did not pass" in registration


def test_a_fail_with_a_good_mean_says_so_first(tmp_path):
    sim, probes = Simulator(tmp_path), sums(200)
    probes[0]["must_pass"] = True
    sim.register("strict", probes=probes, margin=0.3)
    view = gitbench.show(sim.compare("strict", wrong_below(1)).commit, repo=tmp_path)
    for text in texts(view):
        assert text.index("other than the mean score") < text.index("within the margin")
    assert "but another gate decides" in flat("\n".join(log_lines([view])))


def test_calibration_is_on_the_same_scale_as_the_rest(tmp_path):
    sim, probes = Simulator(tmp_path), sums(20)
    for probe in probes[:10]:
        answer = str(probe["scoring"]["answer"])
        probe["scoring"] = {"type": "calibration", "answerable": True, "answer": answer}
    acting = sim.acting(sim.owner)
    gitbench.register(probes, label="mixed", runner=wrong_below(2), **acting)
    view = gitbench.show(sim.compare("mixed", wrong_below(5)).commit, repo=tmp_path)
    terminal = texts(view)[0]
    assert "Change -15 points" in terminal and "Score 90 -> 75 points" in terminal
    assert "calibration 10 80 -> 50 -30" in terminal and "before 100 | " in terminal
    assert "90 points out of 100" in flat("\n".join(log_lines(gitbench.log(2, repo=tmp_path))))


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 5000), st.data())
def test_subtracting_the_scores_gives_the_change(n, data):
    before, after = (data.draw(st.integers(0, n)) / n for _ in range(2))
    old, new = map(float, points.moved(before, after).split(" -> "))
    assert points.change((new - old) / 100) == points.change(after - before)


def test_status_gives_the_newest_outcome(book):
    text = flat("\n".join(status_lines(status(repo=book.path))))
    assert "quant: 5 attempts; the newest, on q3: FAIL (REGRESSED)" in text
    assert "private: 2 attempts; the newest: REFUSED" in text
