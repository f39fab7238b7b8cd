import random
from decimal import Decimal
from fractions import Fraction

import pytest

from gitbench.scorers import score
from gitbench.scorers.reading.numbers.unit_table import by_name, by_symbol, table


def passes(reply, answer, unit=None, prompt="", **keys):
    rule = {"type": "numeric_tolerance", "answer": answer, "unit": unit, **keys}
    return score(rule, reply, prompt=prompt).score == 1


@pytest.mark.parametrize(
    ("answer", "unit", "right", "wrong"),
    [
        (20, "m/s", "72 km/h; 20 meters per second; 20 m s⁻¹; 20 ms^-1", "20 km/h; 20 m; 20 m/s²"),
        (
            50,
            "km/h",
            "50 kph; 50 KM/H; 50 kilómetros por hora; 50 км/ч",
            "50 mph; 50 miles an hour",
        ),
        (50, "km/h", "每小时50公里; 50 Kilometer pro Stunde; 50 km an hour", "50米/秒; 50 knots"),
        (9.8, "m/s²", "9.8 m/s/s; 9.8 metres per second squared; 9.8 N/kg", "9.8 m/s; 9.8 ft/s^2"),
        (61, "MB", "61 mb; 61 megabytes; 0.061 GB; 488 Mb", "61 GB; 61 Mb; 61 KB; 61 MiB; 61 MB/s"),
        (100, "Mbps", "12.5 MB/s; 100 Mbit/s; 100 megabits per second", "100 MB/s; 100 kbps"),
        (
            111,
            "/month",
            "$111; $111 a month; $111/mo; $1,332 per year",
            "$111 per year; $111 weekly",
        ),
        (111, "$/month", "111 dollars per user per month; 111 USD", "€111 per month; $111/yr"),
        (5, "USD", "$5 per hour; 500 cents; US$5; 5 $", "£5; 5 euros; 5 cents; 5%; EUR 5"),
        (5_000_000, "$", "$5M; $5 million; 5 million dollars", "€5M"),
        (2.4, "mcg", "2.4 µg; 2.4 micrograms a day; 0.0024 mg", "2.4 g; 2.4 mg; 2.4 mcg/kg"),
        (300, "mg/day", "300 mg; 300 mg daily; 2.1 g per week", "300 mg per week; 300 g"),
        (20, "m²", "20 square meters; 20 sq m; 20 m2; 20 Quadratmeter", "20 m; 20 m³; 20 sq. ft"),
        (20, "m^2", "20 metros cuadrados; 20 mètres carrés; 20平方米", "20 cubic meters; 20米"),
        (5, "µF", r"5 × 10⁻⁶ F; 5000 nF; $5\,\mu\text{F}$; 5 uF", "5 pF; 5 F; 5 μH"),
        (2.7, "g/cm³", "2700 kg/m³; 2.7 g/mL; 2.7 g cm-3; 2.7 g/cc", "2.7 kg/m³; 2.7 g/cm²; 2.7 g"),
        (1, "atm", "101.325 kPa; 760 mm Hg; 760 Torr", "1 Pa; 1 bar; 1 psi"),
        (41.84, "kJ/mol", "10 kcal/mol; 41.84 kJ mol⁻¹; 41.84 kJmol-1", "41.84 kcal/mol; 41.84 kJ"),
        (8.3, "J/(mol·K)", "8.3 J/mol K; 8.3 J K⁻¹ mol⁻¹; 8.3 J/mol/°C", "8.3 J/mol; 8.3 J/K"),
        (99, "N·m", "99 Nm; 99 N m; 99 newton-metres; 99 N*m", "99 nm; 99 N; 99 N/m; 99 ft-lb"),
        (3, "kWh", "3 kilowatt-hours; 3 kW h; 10.8 MJ; 3 kwh", "3 kW; 3 Wh"),
        (150, "bps", "1.5%; 150 basis points; 1.5 percentage points", "150%"),
        (15, "%", "15% per year; 1,500 bps; 0.15; 15 per cent", "$15; 15 kg; 15 bps; 15 cents"),
        (5, "mW", "0.005 W; 5 mw; 5 milliwatts", "5 MW; 5 megawatts"),
        (2, "M", "2 mol/L; 2000 mM; 2 M HCl; 2 moles per liter", "2 m; 2 mM; 2 mol"),
        (2, "mol", "2 mol H; 2 mol N2; 2 moles of gas", "2 M; 2 mmol"),
        (5, "kΩ", "5000 ohms; 5 kohm", "5 Mohm; 5 Ω"),
        (5, "mA", "0.005 A flows; 5 milliamps", "5 A flows; 5 mV"),
        (100, "°C", "212 °F; 373.15 K; 100 degrees; 100 C; 100℃", "100 °F; 100 K; 100 F; 100 m"),
        (-40, "degrees F", "-40 degrees Celsius; 233.15 kelvin", "-40 K"),
        (90, "°", "90 degrees; 90° counterclockwise", "90 rad; 90%"),
        (250, "kcal", "250 calories; 250 Cal; 1046 kJ", "250 kJ; 250 cal"),
        (70, "in", "5 ft 10 in; 177.8 cm; 70 inches", "70 cm; 70 ft"),
        (5, "cm", "5 cm long; 5 in all", "5 in; 5 in long; 5 in of rain"),
        (8, "hours", "8 hours a day; 8 hour days; 480 min", "8 days; 8 business days; 8 mph"),
        (5, "miles", "5 miles, 8 km; 5 mi.", "5 km"),
        (60, "words per minute", "60 words a minute; 1 word per second", "60 words per hour"),
    ],
)
def test_a_unit_is_converted_or_refused(answer, unit, right, wrong):
    replies = f"{right}; {wrong}".split("; ")
    assert [reply for reply in replies if passes(reply, answer, unit)] == right.split("; ")


@pytest.mark.parametrize(
    "after",
    [
        *("", " in total", " a piece", " at most", " am Ende", " us adults", " ha detto"),
        *(" mi sembra", " na mesa", " d'après lui", " c'est tout", " um so mehr", " в сумме"),
        *(" un peu", " In total"),
    ],
)
def test_an_ordinary_word_is_no_unit(after):
    assert all(passes(f"7{after}", 7, unit) for unit in ("cm", "mA", "hours", "m²"))


def test_a_key_is_rounded_in_its_own_unit():
    assert passes("15.7 L/s", 0.016, "m³/s", decimals=3)
    assert not passes("14.7 L/s", 0.016, "m³/s", decimals=3)
    assert passes("98.8 Nm", 99, "N·m", decimals=0)
    assert passes("π/2 radians", 90, "°", decimals=0)
    assert not passes("4π cm", 12.57, "m", decimals=2)


@pytest.mark.parametrize(
    ("prompt", "is_a_difference"),
    [
        ("What is the temperature difference?", True),
        ("By how much does the water warm?", True),
        ("What is ΔT?", True),
        ("What is the temperature rise of the block?", True),
        ("At what temperature does it change phase?", False),
        ("After a rise of 4 degrees, what is the final temperature?", False),
    ],
)
def test_a_difference_of_temperatures_has_no_offset(prompt, is_a_difference):
    found = [passes(reply, 10, "°C", prompt) for reply in ("10 K", "18 °F", "283.15 K", "50 °F")]
    assert found == [is_a_difference] * 2 + [not is_a_difference] * 2


@pytest.mark.parametrize(
    ("prompt", "answer", "right", "wrong"),
    [
        ("How many days is the trial?", 14, "2 weeks", "14 months"),
        ("How many days is the trial?", 14, "14 business days", "$14"),
        ("Returns take 14 days. How many days do I have?", 14, "14 days", "14 weeks"),
        ("How many feet of carpet?", 120, "120 square feet", "120 inches"),
        ("How many miles does she drive per hour?", 60, "60 mph", "60 km/h"),
        ("Pro is $29 a month. What does it cost per month?", 29, "$29", "$29 per year"),
        ("Pro is $29 a month. What does it cost?", 29, "29 dollars", "€29"),
        ("How many metres are in 1.5 km?", 1500, "1,500 m", "1.5 km"),
        ("It goes 72 km in an hour. What is its speed in m/s?", 20, "72 km/h", "20 km/h"),
        ("By what percentage did revenue grow?", 20, "It rose by 20%.", "Revenue fell by 20%."),
        ("By what percentage did revenue grow?", -20, "It shrank 20%.", "It grew 20%."),
        ("What is the EV/EBITDA multiple?", 8, "800 / 100 = 8x", "8x + 1"),
    ],
)
def test_the_question_gives_a_bare_key_its_unit_and_sign(prompt, answer, right, wrong):
    assert [passes(reply, answer, prompt=prompt) for reply in (right, wrong)] == [True, False]


def test_an_x_is_a_multiple_unless_it_is_a_variable():
    assert passes("The multiple is 8x", 8)
    assert not passes("8x", 8, prompt="Simplify the ratio 16x^2 / 2x.")


@pytest.mark.parametrize(
    "reply",
    [
        "Pro costs $29 per month, which is $20 more than Basic.",
        "It's 29 dollars a month for up to 10 users.",
        "While most plans cost $9 per month, Pro costs $29.",
        "Month 1: $29. Month 2: $29.",
    ],
)
def test_a_comparison_is_not_the_answer(reply):
    prompt = "Basic is $9 and Pro is $29, for 10 users. How much does Pro cost per month?"
    assert [n for n in (1, 2, 9, 10, 20, 29) if passes(reply, n, prompt=prompt)] == [29]


def test_a_margin_is_the_answer_where_it_is_asked_for():
    reply = "Pro costs $29 per month, which is $20 more than Basic."
    assert passes(reply, 20, prompt="Basic is $9 and Pro is $29. How much more does Pro cost?")


def test_the_reason_says_that_the_unit_is_wrong():
    rule = {"type": "numeric_tolerance", "answer": 61, "unit": "MB"}
    assert score(rule, "61 GB").reason.endswith("is not 61 MB; the reply gives another unit")


def test_every_spelling_in_the_table_has_a_size():
    found = [*map(by_symbol, table().symbols), *map(by_name, table().names)]
    assert all(units and all(unit.size > 0 for unit in units) for units in found)


SIZES = [
    {"m": "1", "km": "1000", "centimetre": "0.01", "ft": "0.3048", "mile": "1609.344"},
    {"s": "1", "μs": "1e-6", "minute": "60", "h": "3600"},
    {"kg": "1", "mg": "1e-6", "gram": "0.001", "tonne": "1000"},
    {"W": "1", "mW": "0.001", "MW": "1e6", "kilowatt": "1000"},
]


def test_any_product_or_quotient_converts_by_the_sizes_of_its_parts():
    draw = random.Random(11)

    def written(kinds, powers):
        names = [draw.choice(list(kind)) for kind in kinds]
        (top, bottom), (up, down) = names, powers
        size = Fraction(kinds[0][top]) ** up / Fraction(kinds[1][bottom]) ** down
        top += draw.choice({1: [""], 2: ["²", "^2", " squared"], 3: ["³", " cubed"]}[up])
        square = ["", "", "square ", "cubic "][down]
        forms = [f"/{bottom}^{down}", f" per {square}{bottom}", f"·{bottom}^-{down}"]
        return top + draw.choice([*forms, f" {bottom}^-{down}"]), size

    for _ in range(300):
        kinds, powers = draw.sample(SIZES, 2), (draw.randint(1, 3), draw.randint(1, 3))
        (given, given_size), (wanted, wanted_size) = (written(kinds, powers) for _ in range(2))
        figure = Decimal(draw.randint(101, 999)) / 10
        answer = float(Fraction(figure) * given_size / wanted_size)
        margin = {"tolerance": answer / 10**9}
        assert passes(f"{figure} {given}", answer, wanted, **margin), (given, wanted)
        assert not passes(f"{figure * 10} {given}", answer, wanted, **margin), (given, wanted)
        other, _ = written(kinds, (powers[0] % 3 + 1, powers[1]))
        assert not passes(f"{figure} {other}", float(figure), given), (other, given)


@pytest.mark.parametrize("rate", ["个/天", "件每天", "個/日", "개/day"])
def test_a_counter_word_may_stand_before_a_period(rate):
    assert passes(f"12 ÷ 4 = 3{rate}", 3, "/day")
    assert not passes(f"12 ÷ 4 = 3{rate}", 4, "/day")
