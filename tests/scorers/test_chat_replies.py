"""Replies that say more than the answer: asides, other figures, second thoughts and doubts."""

import pytest

from gitbench import score

CAPITAL = "What is the capital of Australia?"
PLANETS = ["Mars", "Jupiter", "Venus", "Earth"]
LARGEST = "Which planet is largest?\nA. Mars\nB. Jupiter\nC. Venus\nD. Earth"
EGGS = "Janet has 16 eggs, eats 7 and sells the rest at $2 each. How much does she make?"


@pytest.mark.parametrize(
    "reply",
    [
        "The capital of Australia is X.\n\nLocation: some way from OTHER",
        "The capital is **X**.\n\n**Why:** it was a compromise.",
        "X\n\nBackground: a planned city.",
        "X\n\n**Context:** a planned city",
        "X.\n\nCorrection: none",
        "Die Hauptstadt ist X.\n\nLage: im Landesinneren",
        "It is often confused with OTHER.\n\nCapital: X",
        "It is often confused with OTHER.\n\n**My verdict:** X",
        "The capital of Australia is **X**. OTHER is a smaller inland city.",
        "The capital of Australia is X. OTHER lies to the north.",
        "**X** is the capital of Australia. OTHER is inland.",
        "The capital is X.\n\nNearby city: OTHER",
        "## X\n\nLocation: inland",
        "Many people think it is OTHER, but the capital is X.",
        "OTHER. Actually, no, I was wrong: X.",
        "It could be X or OTHER. After some thought, it must be X.\n\nResult: X",
    ],
)
@pytest.mark.parametrize("scorer", ["exact_match", "short_answer"])
def test_the_answer_is_the_one_that_the_reply_stands_by(scorer, reply):
    for given, other, expected in (("Canberra", "Sydney", 1), ("Sydney", "Canberra", 0)):
        text = reply.replace("X", given).replace("OTHER", other)
        assert score({"type": scorer, "answer": "Canberra"}, text, prompt=CAPITAL).score == expected


@pytest.mark.parametrize(
    "reply",
    [
        "The former capital of Australia was Melbourne. Since 1927 it has been Canberra.",
        "The largest city of Australia is **Sydney**. The capital is Canberra.",
        "Most people think of Canberra as dull, but it is the capital.",
        "Canberra. I meant to add that it is inland.",
        "It is Canberra. Sorry, my mistake! Thanks for asking.",
        "The capital is Canberra. I was wrong to say Sydney.",
    ],
)
def test_what_only_looks_like_another_answer_takes_nothing_away(reply):
    assert score({"type": "short_answer", "answer": "Canberra"}, reply, prompt=CAPITAL).score == 1


@pytest.mark.parametrize(
    ("prompt", "answer", "right", "wrong"),
    [
        (
            CAPITAL,
            "Canberra",
            "Maybe Canberra.",
            "Not sure. It could be Perth, Hobart or Canberra.",
        ),
        (
            "Who is CFO?",
            "Ann Lee",
            "Ann Lee, but check.",
            "Ann Lee is named, but I cannot determine it.",
        ),
        (
            "Which state?",
            "Virginia",
            "It lies west of Virginia Beach, in Virginia.",
            "West Virginia",
        ),
        (CAPITAL, "Canberra", "Canberra", "I don't know. Candidates include Perth and Canberra."),
        ("Which?", "fresh milk and brown eggs", "Brown eggs, fresh milk", "Brown eggs"),
        (CAPITAL, "Canberra", "Canberra", "Sydney, not to be confused with Canberra."),
        ("Which country?", "Mexico", "A new Mexico, they say.", "New Mexico"),
        ("Primary colours?", "red, yellow, blue", "Blue, red and yellow", "Red and yellow"),
        ("Solve x^2-5x+6=0.", "2, 3", "x = 2 and 3", r"\boxed{\frac{2}{3}}"),
        ("Solve x^2-5x+6=0.", "2, 3", r"\boxed{2, 3}", r"\boxed{1,2,3}"),
        (
            "Fix the grammar.\n\nHe go to school.",
            "He goes to school.",
            "he goes to school",
            "He go to school.",
        ),
        ('Make it plural: "The dog"', "The dogs", "Sure: **The dogs**", "The dog"),
        ("Convert to uppercase.\n\nhello world", "HELLO WORLD", "HELLO WORLD", "Hello World"),
        ("What ends a statement?", ";", "Use `;`.", ";;"),
        ("What ends a case?", ";;", ";;", ";"),
        ("Which acid?", "sulfuric acid", "Sulphuric acid", "Nitric acid"),
        ("Which process?", "oxidization", "Oxidisation", "Ionisation"),
        ("Which war?", "World War I", "World War 1", "World War II"),
        ("Which month?", "Mar 2024", "In March 2024.", "2024"),
        ("首都は？", "東京", "京都ではなく東京です。", "東京ではなく京都です。"),
    ],
)
def test_short_answers(prompt, answer, right, wrong):
    scoring = {"type": "short_answer", "answer": answer}
    assert [score(scoring, reply, prompt=prompt).score for reply in (right, wrong)] == [1, 0]


@pytest.mark.parametrize(
    ("prompt", "reply", "right", "wrong"),
    [
        ("When was it finished?", "It was finished in **1889**.\n\nHeight: 330 m", 1889, 330),
        ("How tall is it?", "It is 330 m tall.\n\nFloors: 3", 330, 3),
        ("What were sales in 2023?", "They rose from $105 in 2022 to $120 in 2023.", 120, 105),
        ("What were sales in 2022?", "They were $120 in 2023, up from $105 in 2022.", 105, 120),
        ("What were sales in 2023?", "In 2022, sales were $105. In 2023, they hit $120.", 120, 105),
        ("What were sales in 2023?", "2022: $105\n2023: $120", 120, 105),
        ("What were sales in 2023?", "| 2022 | $105 |\n| 2023 | $120 |", 120, 105),
        ("What were sales in 2023?", "Sales rose by $15 to $120 in 2023.", 120, 15),
        ("What was 2023's growth?", "From $105 in 2022 to $120 in 2023, a rise of $15.", 15, 120),
        (EGGS, "She makes $18.\n\nEggs sold: 9", 18, 9),
        (EGGS, "She sells 9 eggs.\n\nProfit: $18", 18, 9),
        ("What were Q3 sales?", "Sales rose from $39 in Q2 to $42 in Q3.", 42, 39),
        ("In what year did the war end?", "It began in 1939 and ended in 1945.", 1945, 1939),
        ("In what year did the war end?", "It lasted from 1939 to 1945.", 1945, 1939),
        ("When did the war begin?", "It ended in 1945, having started in 1939.", 1939, 1945),
        (EGGS, "**Answer:** Janet sells 9 eggs and makes $18 a day.", 18, 9),
        ("When does water boil, in Fahrenheit?", "Water boils at 100°C (212°F).", 212, 100),
        ("How tall is it in feet?", "It is 8,849 meters (29,032 feet) tall.", 29032, 8849),
        ("How tall is it in meters?", "It is 8,849 meters (29,032 feet) tall.", 8849, 29032),
        ("How many minutes is the trip?", "1 hour and 30 minutes", 90, 30),
        ("How many minutes is the trip?", "2 hours", 120, 2),
        ("What is the percent change?", "a 7.2% decrease", -7.2, 7.2),
        ("What is the percent change?", "Sales decreased by 7.2%.", -7.2, 7.2),
        ("By how much did sales fall?", "Sales decreased by 7.2%.", 7.2, 72),
        ("How many moons does Venus have?", "Venus has no moons, while Mars has 2.", 0, 2),
        ("How many moons does Venus have?", "It doesn't have any natural moons.", 0, 1),
        ("How many moons does Venus have?", "None.", 0, 1),
        ("How many moons does Mars have?", "It has 2, and no moons like ours.", 2, 0),
    ],
)
def test_the_question_says_which_number_is_meant(prompt, reply, right, wrong):
    rules = [{"type": "numeric_tolerance", "answer": answer} for answer in (right, wrong)]
    assert [score(rule, reply, prompt=prompt).score for rule in rules] == [1, 0]


def test_a_value_in_the_key_s_unit_is_read_from_brackets():
    rule = {"type": "numeric_tolerance", "answer": 26.2, "unit": "miles"}
    assert score(rule, "42.195 km (26.2 miles)").score == 1


@pytest.mark.parametrize(
    ("reply", "picked"),
    [
        ("Jupiter is the largest planet, about 11 times wider than Earth.", "B"),
        ("Jupiter is the largest planet. Earth is tiny beside it.", "B"),
        ("Jupiter. Earth is tiny beside it.", "B"),
        ("It's Jupiter. Earth is much smaller.", "B"),
        ("Jupiter, since Earth and Mars are small.", "B"),
        ("I think (B) fits. Option D is smaller.", "B"),
        ("B. Jupiter\n\nRunner-up: D", "B"),
        ("The answer is A. Actually, it is B.", "B"),
        ("Mars is small. So is Venus. The largest planet is Jupiter.", "B"),
        ("Of Mars and Jupiter, **Jupiter** wins.", "B"),
        ("The answer is A. Wait, no, Mars is small. B.", "B"),
        ("A, C and D are rocky and small, which leaves B.", "B"),
        ("The answer is B. If it were about rocky planets, the answer would be D.", "B"),
        ("If I had to guess, the answer would be D.", "D"),
        ("Many people think the answer is D, but it is B.", "B"),
        ("B is tempting, but D is the largest.", "D"),
        ("The answer is B.\n\nEdit: sorry, I meant D.", "D"),
        ("选A。Jupiter不是。", "A"),
        ("I can't tell. Jupiter might be large, but I don't know.", None),
    ],
)
def test_the_option_that_is_picked(reply, picked):
    rule = {"type": "choice", "answer": "B", "choices": PLANETS}
    assert score(rule, reply, prompt=LARGEST).extracted == picked


def test_several_letters_may_stand_alone():
    rule = {"type": "choice", "answer": "AC"}
    assert [score(rule, reply).score for reply in ("AC", "**AC**", "AB", "ACD")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("Absolutely! They are great swimmers.", "yes"),
        ("Yep.", "yes"),
        ("Correct.", "yes"),
        ("Of course.", "yes"),
        ("Indeed they can.", "yes"),
        ("Nope!", "no"),
        ("Absolutely not.", "no"),
        ("That is incorrect.", "no"),
        ("Certainly! No, they cannot.", "no"),
        ("Certainly! Penguins are flightless.", None),
        ("Absolutely! Let me look into it.", None),
        ("I cannot verify whether this is true.", None),
        ("I can't confirm that this is true.", None),
        ("I don't know if this is true.", None),
        ("I can't say for sure, but it is true.", "yes"),
    ],
)
def test_yes_and_no(reply, label):
    assert score({"type": "exact_match", "answer": "yes"}, reply).extracted == label


@pytest.mark.parametrize(
    "reply",
    [
        "The sentiment is negative, though the comment about the food is positive.",
        "While the opening is positive, the review is negative on the whole.",
    ],
)
def test_a_conceded_label_is_not_picked(reply):
    rule = {"type": "exact_match", "answer": "negative", "labels": ["positive", "negative"]}
    assert score(rule, reply).score == 1
