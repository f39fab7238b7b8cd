import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gitbench.reports.junit import junit
from gitbench.reports.markdown import markdown
from gitbench.reports.outcomes import FAIL
from gitbench.text import one_line
from tests.reports.report_ledgers import HOSTILE_NAME, SECRET, SHOWN
from tests.reports.report_readers import parse_html, text_of

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
OWN_TAGS = "root h2 p ul li strong details summary pre code table thead tbody tr th td"


def rendered(view):
    return parse_html(RENDERER.render(markdown(view)).replace("\u200b", ""))


def test_markdown_starts_with_the_verdict_and_its_sentence(book):
    view = book.view("latest")
    found = rendered(view)
    assert list(map(text_of, found[:3])) == [
        "FAIL (REGRESSED): q3 against quant",
        FAIL.meaning,
        view.sentence,
    ]
    assert f"And 52 more: gitbench show {view.commit[:10]} --all" in text_of(found)


def test_a_time_and_a_fingerprint_can_be_copied(book):
    view = replace(book.view("held"), signer="SHA256://a+" + "b" * 39)
    assert view.record.timestamp in markdown(view) and view.signer in markdown(view)


def test_markup_stays_text(hostile):
    found = rendered(hostile.view)
    assert {element.tag for element in found.iter()} <= set(OWN_TAGS.split())
    assert [text_of(h) for h in found.iter("h2")] == [
        f"FAIL (REGRESSED): {HOSTILE_NAME} against {HOSTILE_NAME}"
    ]
    assert found.findall("details/pre/code")[1].text == SHOWN + "\n"


def test_nobody_is_mentioned_and_nothing_is_linked(hostile):
    found = parse_html(RENDERER.render(markdown(hostile.view)))
    for block in found.iter("pre"):
        block.clear()
    assert not re.search(r"@\w|#\d|://|www\.|GH-\d|:\+1:", text_of(found))


@given(st.text("\\`*_[]()<>|&~#!$@:/-+=. \na1", min_size=1))
def test_any_label_reads_back_as_it_was(book, label):
    found = rendered(replace(book.view("refused"), against=f"{label}."))
    assert text_of(found[0]).endswith(one_line(f"{label}."))
    assert {element.tag for element in found.iter()} <= set(OWN_TAGS.split())


def test_markdown_fits_a_comment_and_keeps_both_ends_of_a_reply(wordy):
    text = markdown(wordy.view)
    assert len(text) < 65_536
    assert re.search(r"start `+ \[\.\.\. 9,810 characters left out \.\.\.\] 漢+ end", text)


@pytest.mark.parametrize("name", ["sealed", "sealed comparison", "sealed refusal"])
@pytest.mark.parametrize("write", [markdown, junit])
def test_sealed_evidence_is_never_written(book, name, write):
    view = book.view(name)
    assert SECRET in repr(view)
    assert SECRET not in write(view) and "Sealed" in write(view)
