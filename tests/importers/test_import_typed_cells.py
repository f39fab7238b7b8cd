"""Cells whose meaning depends on a format, a type or an encoding."""

import datetime
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import score
from gitbench.errors import UsageError
from gitbench.importers.tables import Source, read_tables
from gitbench.importers.tables.shown import Rounded, as_shown

MAY_2 = datetime.datetime(2023, 5, 2, 16, 5, 9)
SHOWN = [
    (0.35, "0%", "35%"),
    (2 / 3, "0.0%", "66.7%"),
    (-0.0125, "0.00%;[Red]-0.00%", "-1.25%"),
    (3, "0%", "300%"),
    (35, '0"%"', "35%"),
    (200 / 3, '"$"#,##0.00', "$66.67"),
    (12.5, "#,##0.00 [$€-407]", "12.50 €"),
    (1234.567, "#,##0.00_);(#,##0.00)", 1234.57),
    (2.5, "0", 3),
    (42, '0" km"', "42 km"),
    (742, "00000", "00742"),
    (0.75, "# ?/?", 0.75),
    (4_212_345, '0.0,,"M"', "4.2 million"),
    (4_212_345, "#,##0,", 4_212_345),
    (0.00012, "0.0E+00", "1.2E-4"),
    (3e8, "0.00E+00", "3.00E+8"),
    (123456, "##0.0E+0", "1.235E+5"),
    (6.022e23, "General", 6.022e23),
    (0.125, "General", 0.125),
    ("n/a", "0%", "n/a"),
    (MAY_2, "mmm-yy", "May 2023"),
    (MAY_2, "d-mmm", "2 May"),
    (MAY_2, "[$-409]dddd", "Tuesday"),
    (MAY_2, "dd/mm/yyyy", "2023-05-02"),
    (MAY_2, "yyyy-mm-dd hh:mm", "2023-05-02 16:05"),
    (MAY_2, "h:mm:ss", "16:05:09"),
    (datetime.time(0, 15), "h:mm AM/PM", "12:15 AM"),
    (datetime.time(0, 3, 40), "mm:ss", "3:40"),
    (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05:00"),
]


def formatted(cells, asks=""):
    """A workbook whose table starts at B3."""
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"] = "question", "answer"
    for row, (value, code) in enumerate(cells, 4):
        book.active.cell(row, 2, f"What is figure {row}{asks}?")
        book.active.cell(row, 3, value).number_format = code
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def parquet(table):
    saved = io.BytesIO()
    pyarrow.parquet.write_table(table, saved)
    return saved.getvalue()


def test_a_cell_is_read_as_its_format_shows_it(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(formatted(each[:2] for each in SHOWN))
    (table,) = read_tables(Source(tmp_path / "a.xlsx"))
    cells = [row.cells["answer"] for row in table.rows]
    shown = [cell.shown.figure if isinstance(cell, Rounded) else cell for cell in cells]
    assert shown == [each[2] for each in SHOWN]


def test_a_percentage_is_not_its_hundredth(run):
    (probe,) = run(formatted([(0.35, "0%")]), "a.xlsx").probes
    assert [score(probe.scoring.model_dump(), reply).score for reply in ("35%", "0.35%")] == [1, 0]


@pytest.mark.parametrize(
    ("value", "code", "right", "wrong"),
    [
        (6.022e23, "0.00E+00", "6.022e23", "6.03e23"),
        (6.022e23, "0.000E+00", "6.02214 × 10^23", "6.024e23"),
        (6.022e23, "General", "6.022e23", "6.024e23"),
        (3e8, "0.00E+00", "299,792,458", "3.1e8"),
    ],
)
def test_a_power_of_ten_is_rounded_to_the_digits_shown(run, value, code, right, wrong):
    (probe,) = run(formatted([(value, code)]), "a.xlsx").probes
    assert [score(probe.scoring.model_dump(), reply).score for reply in (right, wrong)] == [1, 0]


@pytest.mark.parametrize(
    ("value", "code", "right", "wrong"),
    [
        (2.5, "#,##0", ["2.5 years"], ["3 years", "2"]),
        (6.25, "0", ["6.25", "6.3"], ["6"]),
        (0.4, "0", ["0.4"], ["0"]),
        (-99.6, "0", ["-99.6", "-100"], ["-98"]),
        (365 / 9, "0", ["40.56", "40.6", "41"], ["40", "42"]),
        (215.95, '"$"#,##0', ["$215.95", "$216"], ["$210"]),
        (0.125, "0%", ["12.5%"], ["13%"]),
        (2_450_000, '$0.0,,"M"', ["$2,450,000", "$2.45 million"], ["$2,540,000"]),
        (2_500_000, '$0.0,,"M"', ["$2.5M"], ["$2,540,000"]),
        (7, "0", ["7"], ["7.2"]),
    ],
)
def test_a_cells_true_value_passes_and_another_does_not(run, value, code, right, wrong):
    (probe,) = run(formatted([(value, code)]), "a.xlsx").probes
    rule = probe.scoring.model_dump()
    assert [reply for reply in right + wrong if score(rule, reply).score] == right


def test_a_question_that_asks_for_rounding_gets_the_figure_shown(run):
    (probe,) = run(formatted([(2.6, "0")], " to the nearest year"), "a.xlsx").probes
    assert [score(probe.scoring.model_dump(), reply).score for reply in "32"] == [1, 0]


def test_a_time_of_the_morning_is_not_that_of_the_evening(run):
    (probe,) = run(formatted([(datetime.time(8, 30), "h:mm:ss")], "'s time"), "a.xlsx").probes
    replies = ("At 8:30.", "8:30 am", "At 8:30 PM.", "8:30p.m.")
    assert [score(probe.scoring.model_dump(), reply).score for reply in replies] == [1, 1, 0, 0]


def test_a_formula_with_no_value_is_to_be_saved_in_excel(run):
    with pytest.raises(UsageError, match=r":5: a formula has no value\. Open the file in Excel"):
        run(formatted([(1, "General"), ("=5*2", "General")]), "a.xlsx")


@given(
    st.one_of(st.floats(allow_nan=False, allow_infinity=False), st.datetimes(), st.times()),
    st.text('0#?.,%;"\\[]$-_*hmsdy/E ', max_size=10),
)
def test_any_format_gives_a_cell(cell, code):
    assert isinstance(as_shown(cell, code), str | type(cell))


def test_a_narrow_float_is_the_decimal_that_was_written(tmp_path):
    narrow = pyarrow.float32()
    columns = {
        "answer": pyarrow.array([0.3, None], narrow),
        "nested": pyarrow.array(
            [{"all": [7.99]}, None], pyarrow.struct({"all": pyarrow.list_(narrow)})
        ),
        "wide": [0.30000001192, 1.5],
    }
    (tmp_path / "a.parquet").write_bytes(parquet(pyarrow.table(columns)))
    first, second = read_tables(Source(tmp_path / "a.parquet"))[0].rows
    assert first.cells == {"answer": 0.3, "nested": {"all": [7.99]}, "wide": 0.30000001192}
    assert second.cells["answer"] is None


def test_parquet_names_its_classes_and_minus_one_is_none(run):
    label = {"_type": "ClassLabel", "names": ["ham", "spam", "1 unused"]}
    table = pyarrow.table({"text": ["Lunch?", "Win now", "Hello"], "label": [0, 1, -1]})
    about = {"huggingface": json.dumps({"info": {"features": {"label": label}}})}
    content = parquet(table.replace_schema_metadata(about))
    with pytest.raises(UsageError, match="row 3: the answer is empty"):
        run(content, "a.parquet")
    probes = run(content, "a.parquet", template="Sort: {text}", skip_faulty=True).probes
    closing = "\n\nAnswer with one of: ham, spam, 1 unused."
    assert {p.prompt: p.scoring.answer for p in probes} == {
        f"Sort: Lunch?{closing}": "ham",
        f"Sort: Win now{closing}": "spam",
    }


@pytest.mark.parametrize(
    ("row", "encoding"),
    [("日本の首都は？,東京", "shift_jis"), ("What’s “tea”?,thé", "mac_roman")],
)
def test_text_that_is_not_windows_1252_is_refused(run, row, encoding):
    with pytest.raises(UsageError, match="Save it again as UTF-8"):
        run(f"question,answer\n{row}\n".encode(encoding))


@pytest.mark.parametrize("word", ["Who’s", "20°C", "Málaga", "£5", "“Emma”", "1914–1918"])
def test_windows_1252_with_one_rare_character_is_read(run, word):
    rows = "".join(f"What is the name of item {n}?,the river\n" for n in range(200))
    probes = run(f"question,answer\n{rows}Say {word} now,done\n".encode("cp1252")).probes
    assert f"Say {word} now" in {probe.prompt for probe in probes}
