"""Numbers as chat models give them: from filings, after working, and in other languages."""

import pytest

from gitbench import score

FILING = (
    "Acme Corp, annual report on Form 10-K. (Dollars in millions) Years ended December 31\n"
    + "Net sales 6,489 7,500\nProperty and equipment 253 282\nPurchases of equipment (1,577)\n" * 12
)
CAPEX = "What is Acme's FY2018 capital expenditure (in USD millions)? Use the cash flow statement."
RATIO = "What is Acme's FY2019 fixed asset turnover ratio? Round your answer to two decimal places."
MARGIN = "What is Acme's 3 year average net margin from FY2017 to FY2019 (as a %)?"
BILLIONS = "What were Acme's net sales in FY2018? Answer in USD billions."


def read(reply, prompt, value, **keys):
    return score({"type": "numeric_tolerance", "answer": value} | keys, reply, prompt=prompt).score


@pytest.mark.parametrize(
    ("question", "reply", "value"),
    [
        (CAPEX, "The FY2018 capital expenditure for Acme is $1,577 million.", 1577),
        (CAPEX, "For fiscal 2018, 3M spent $1.577 billion, up from $1,373 million in 2017.", 1577),
        (CAPEX, "In the 2018 10-K, page 59 shows purchases of $1,577M.", 1577),
        (CAPEX, "Capex for the year ended December 31, 2018 was $1,577,000,000.", 1577),
        (CAPEX, "Purchases of equipment were $(1,577) million in 2018 and $(1,373) in 2017.", 1577),
        (
            CAPEX,
            "Based on the statement, Acme's FY2018 capital expenditure was $1,577 million."
            "\n\nThe statement lists:\n- 2018: 1,577\n- 2017: 1,373\n- 2016: 1,420",
            1577,
        ),
        (
            CAPEX,
            "Acme's FY2018 capital expenditure is $1,577 million. This figure is on the line for"
            " purchases of equipment. Proceeds from sales were $262 million.",
            1577,
        ),
        (BILLIONS, "Net sales were $6,489 million.", 6.489),
        (BILLIONS, "Net sales were $6,489 million, or about $6.49 billion.", 6.489),
        (BILLIONS, "Net sales: 6,489 / 1,000 = 6.489\n\nSo net sales were $6.489bn.", 6.489),
        ("What were Acme's net sales?", "They were $6,489 million.", 6489),
        (
            RATIO,
            "The fixed asset turnover ratio for FY2019 is 24.26.\n\nThis is calculated by dividing"
            " sales of $6,489 million by average equipment of $267.5 million.",
            24.26,
        ),
        (
            RATIO,
            "To find the ratio we need:\n\n1. Sales: $6,489 million\n2. Equipment: $253 million\n\n"
            "Average = (253 + 282) / 2 = $267.5 million\n\nRatio = 6,489 / 267.5 = 24.258\n\n"
            "Rounded to two decimal places, the FY2019 ratio for Acme is 24.26. This means that "
            "for every $1 of equipment, Acme sold $24 of goods.",
            24.26,
        ),
        (
            RATIO,
            "**Sales** were **$6,489 million**.\n\nAverage equipment = $267.5 million\n\n"
            "Ratio = $6,489 million / $267.5 million ≈ 24.26\n\nPlease note that 2 years count.",
            24.26,
        ),
        (
            MARGIN,
            "FY2017: 3.1%\nFY2018: 2.4%\nFY2019: 3.5%\n\n(3.1% + 2.4% + 3.5%) / 3 = 3.0%\n\n"
            "Therefore, the 3-year average net margin from FY2017 to FY2019 is 3.0%.",
            3,
        ),
        (MARGIN, "Acme's 3 year average margin over 2017-2019 is approximately 3.2%.", 3.2),
        ("By how much did sales change from 2018 to 2019?", "Sales decreased by 13.5%.", -13.5),
    ],
)
def test_figures_from_a_filing(question, reply, value):
    others = {2, 3, 10, 31, 59, 253, 262, 267.5, 1373, 1420, 2017, 2018, 2019, 24} - {value}
    for prompt in (f"{FILING}\n{question}", f"{question}\n\nContext:\n{FILING}"):
        assert [n for n in (value, *others) if read(reply, prompt, n, tolerance=0.005)] == [value]


@pytest.mark.parametrize(
    ("prompt", "reply", "value"),
    [
        ("Wie viel kostet es?", "Das Haus kostet 70.000 Euro.", 70_000),
        ("Wie viel?", "Antwort: 1.250.000,50 €", 1_250_000.5),
        ("Wie viele?", "Es sind 2,5 Millionen.", 2_500_000),
        ("Combien ?", "Réponse : 70 000 $", 70_000),
        ("Combien ?", "Le résultat est 0,125.", 0.125),
        ("¿Cuántos quedan de 16 si come 3 y usa 4?", "Gasta 7 huevos. Le quedan 9 huevos.", 9),
        ("Было 16, съели 3 и 4. Сколько?", "Съели 7 яиц. Осталось 9 яиц.\n\nОтвет: 9", 9),
        ("Сколько?", "Всего 3 млн рублей.", 3_000_000),
        ("多少？", "答案：1.2亿", 120_000_000),
        ("多少？", "一共有三十五个。", 35),
        ("多少？", "一共3万5千人。", 35_000),
        ("多少？", "全长5千米。", 5),
        ("有16个，吃3个，用4个。剩几个？", "先算3+4=7。因此，还剩**9**个。", 9),
        ("何個？", "答え：18ドル", 18),
        ("কত?", "প্রথমে ৭টি।\nউত্তর: ১৮", 18),
        ("เท่าไร", "มี 7 ฟอง\nคำตอบ: ๑๘", 18),
        ("Ngapi?", "Kuna mayai 7.\n\nJibu: Anapata dola 18 kila siku.", 18),
        (
            "How many?",
            "She has 7 left.\n\nAnswer: She earns $18 a day from the 9 eggs she sells.",
            18,
        ),
        ("How many?", "Answer:\n16 - 7 = 9 eggs\n9 * 2 = 18 dollars", 18),
        ("What share?", r"So it is $\boxed{12.5}\%$.", 0.125),
        ("How far?", r"$$d = \boxed{2.4 \times 10^{-3}\ \text{m}}$$", 0.0024),
        ("How fast?", r"\boxed{9.8\ \mathrm{m/s^2}}", 9.8),
        ("Solve it.", r"\boxed{x = -\dfrac{3}{4}}", -0.75),
        ("What multiple?", "The coverage is 2.5x.", 2.5),
        ("How tall?", "It is 330 m tall[1][2].", 330),
    ],
)
def test_the_one_number_that_is_read(prompt, reply, value):
    others = {1, 2, 3, 7, 9, 70, value + 1, value * 1000, value / 1000} - {value}
    assert [n for n in (value, *others) if read(reply, prompt, n)] == [value]


@pytest.mark.parametrize(
    "answer",
    [
        *(r"3\sqrt{2}", r"\sqrt{3}", "3^{10}", "2^3", r"3\pi", r"\frac{\pi}{3}", "3x", "x + 3"),
        *("x > 3", r"x \leq 3", r"\ln 3", r"\log_2 3", "3 + 2i", "3:2", "3, 5", "(3, 5)", "3!"),
        *(r"3 \text{ or } 5", r"3}$ or $\boxed{5", r"\pm 3", r"\text{none}", r"\frac{3}{x}"),
    ],
)
def test_no_numeral_is_lifted_out_of_an_expression(answer):
    assert not any(read(rf"It may be 3. So $\boxed{{{answer}}}$", "", n) for n in (2, 3, 5, 10))


def test_a_root_or_a_multiple_of_pi_has_its_value():
    assert read(r"\boxed{3\sqrt{2}}", "", 4.24, decimals=2) == 1
    assert read(r"The angle is $\frac{\pi}{4}$.", "", 0.785, decimals=3) == 1
    assert read(r"\boxed{\frac{1}{\sqrt{3}}}", "", 0.577, decimals=3) == 1
    assert read(r"\boxed{1 + \sqrt{2}}", "", 1.41, decimals=2) == 0


@pytest.mark.parametrize(
    ("prompt", "reply", "passes"),
    [
        ("", "3.14159265", 1),
        ("", "3.1416", 1),
        ("", "3.14", 1),
        ("Give four decimal places.", "3.14", 0),
        ("", "3.1", 0),
        ("", "3.15", 0),
        ("", "3.1417", 0),
        ("", "3.140", 0),
    ],
)
def test_a_rounded_key(prompt, reply, passes):
    assert read(reply, prompt, 3.1416, decimals=4) == passes


@pytest.mark.parametrize(
    ("value", "unit", "right", "wrong"),
    [
        (30, "days", "There is a 30-day window.", "30 minutes"),
        (2, "km", "2,000 metres", "2 m"),
        (0.25, "m/s", "25 cm/s", "0.25 cm/s"),
        (2, "m^2", "20,000 cm²", "200 cm²"),
        (20, "°C", "20", "20 °F"),
        (62.5, "%", "5/8", "6250%"),
        (9, "pears", "9 pieces of fruit", "8 pears"),
    ],
)
def test_a_key_with_a_unit(value, unit, right, wrong):
    assert (read(right, "", value, unit=unit), read(wrong, "", value, unit=unit)) == (1, 0)


def test_a_number_in_the_middle_is_read_when_the_ends_have_none():
    words = "Nothing in this paragraph is a figure of any kind.\n\n" * 30
    assert read(f"{words}The bridge has 8 lanes.\n\n{words}", "How many lanes?", 8) == 1
