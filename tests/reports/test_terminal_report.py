import os
import re
import subprocess

import pytest

import gitbench
from gitbench.reports.terminal import log_lines, record_lines
from tests.reports.report_ledgers import compared
from tests.reports.report_readers import fits
from tests.simulator import Simulator
from tests.support import GITBENCH, Project, flat, right, sums


def plain(view, **options):
    return [re.sub("\x1b\\[[01][;0-9]*m", "", line) for line in record_lines(view, **options)]


def test_the_verdict_and_its_sentence_come_first_then_interval_flips_and_cost(book):
    view = book.view("latest")
    text = flat("\n".join(plain(view)))
    head = "FAIL (REGRESSED): q3 against quant It is worse than the rule allows."
    assert text.startswith(f"{head} {view.sentence} Change -34 points (")
    marks = ["attempt 5", "Flips, worst first", "before 100 | 100", "after 0 | 0"]
    marks += [
        f"and 67 more: gitbench show {view.commit[:10]} --all",
        "Tag, worst first",
        "Cost 200 calls",
    ]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


@pytest.mark.parametrize("whole", [False, True])
def test_every_record_fits_and_holds_no_escape(book, hostile, wordy, whole):
    for view in [*map(book.view, book.commits), hostile.view, wordy.view]:
        assert fits(plain(view, replies=5, whole=whole))


def test_all_prints_a_long_reply_uncut(wordy):
    assert "".join(plain(wordy.view, whole=True)).count("\\x01") >= 25 * 4500


def test_the_log_marks_each_standing(book, hostile, wordy):
    text = flat("\n".join(log_lines(gitbench.log(repo=book.path))))
    marks = ["late", "sealed", "never compared", "5 attempts", "resumed, in 2 parts"]
    marks += ["after 1 abandoned run", "prediction falsified"]
    assert [mark for mark in marks if f"[{mark}]" not in text] == []
    assert fits(log_lines([hostile.view, wordy.view]))


def test_a_sequential_run_says_what_it_skipped(book):
    view = book.view("sequential")
    assert f"{view.findings.n_skipped} skipped" in flat("\n".join(plain(view)))


def test_repeats_show_the_unstable_probes(tmp_path):
    sim, replies = Simulator(tmp_path), iter(["0"])
    sim.register("twice", probes=sums(4), repeats=2)
    made = sim.compare("twice", lambda prompt: next(replies, None) or right(prompt))
    text = flat("\n".join(plain(gitbench.show(made.commit, repo=tmp_path))))
    assert "disagrees with itself 0.0% -> 25.0%; unstable: p0000" in text
    assert "after 50 | 0" in text


def test_the_calibration_shift(tmp_path):
    probes = sums(4, scoring={"type": "calibration", "answerable": False})
    text = flat("\n".join(plain(compared(tmp_path, probes, "I don't know."))))
    assert "abstains on 0% -> 100% of unanswerable; confidently wrong 4 -> 0" in text


def test_piped_output_is_plain(hostile):
    out = Project(hostile.path).run("show", hostile.view.commit).stdout
    assert out.startswith("FAIL (REGRESSED)") and fits(out.split("\n"))


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_colour", "start"), [("", b"\x1b[1;31mREFUSED"), ("1", b"REFUSED")])
def test_a_terminal_gets_colour_unless_told_not_to(book, no_colour, start):
    screen, terminal = os.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
    command = [*GITBENCH, "show", book.commits["refused"]]
    try:
        subprocess.run(command, cwd=book.path, env=env, stdout=terminal, check=True, timeout=60)
        assert os.read(screen, 100).startswith(start)
    finally:
        os.close(screen)
        os.close(terminal)
