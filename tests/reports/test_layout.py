from hypothesis import given
from hypothesis import strategies as st

from gitbench.reports import layout
from gitbench.text import inert
from tests.reports.report_readers import columns, fits

TEXT = st.lists(
    st.text()
    | st.sampled_from(["漢" * 45, "x" * 100, " ", "\n", "\t", "`a b`", "[a b]", "\x1b[2J"])
).map("".join)


@given(TEXT, st.sampled_from(["", "  - ", " " * 40, "漢字 "]))
def test_wrapped_text_fits_and_loses_only_spaces(text, start):
    lines = list(layout.wrap(text, start, " " * 6))
    assert fits(lines)
    whole = start + inert(text.replace("\r\n", "\n"))
    assert "".join("".join(lines).split()) == "".join(whole.split())


@given(TEXT, st.integers(4, 80))
def test_a_fitted_line_fits(text, width):
    line = layout.fit(text, width)
    assert fits([line]) and columns(line) <= width


@given(st.lists(st.lists(TEXT, min_size=6, max_size=6), max_size=3))
def test_a_table_fits(rows):
    assert fits(layout.table(list("abcdef"), rows))


def test_long_names_that_differ_at_the_end_can_be_told_apart():
    names = [f"{'model-' * 12}{bits}" for bits in ("q4", "q8")]
    lines = list(layout.table(["Name", "Score"], [[name, "0.50"] for name in names]))
    assert lines[1::2] == names
    assert [line.split() for line in lines[2::2]] == [["0.50"]] * 2


def test_a_long_table_says_what_it_left_out():
    rows = [[str(n), "1"] for n in range(1031)]
    assert list(layout.table(["a", "b"], rows, whole=False))[-1] == "... and 1,001 more"


def test_a_command_is_not_split():
    assert list(layout.wrap("x" * 70 + " `gitbench show a`."))[1] == "`gitbench show a`."


def test_wrapping_measures_each_character_a_few_times_at_most(monkeypatch):
    measured = []
    monkeypatch.setattr(layout, "_cell", lambda character: measured.append(character) or 2)
    for text in ("漢" * 20_000, "漢 " * 10_000, "[漢" * 10_000):
        measured.clear()
        assert len(list(layout.wrap(text))) > 300
        assert len(measured) < 4 * len(text)
