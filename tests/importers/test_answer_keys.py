"""The scorer fits the key."""

import pytest

from gitbench import score
from gitbench.importers.answer_keys import AnswerKeys

MAMMAL = "Which is a mammal?\nOptions:\n(A) trout\n(B) otter\n(C) wren\nThink step by step."
LONG = "The ring is named for the circle that onlookers once formed around two fighters in a field"


def scoring(cell, prompt="Q?", choices=(), column=(), **options):
    return AnswerKeys([cell, *column], **options).scoring(cell, prompt, list(choices))


@pytest.mark.parametrize(
    ("cell", "prompt", "scorer", "right", "wrong"),
    [
        ("(B)", MAMMAL, "choice", "It must be the otter.", "(B) swims. So the answer is (C)."),
        ("otter", MAMMAL, "choice", "B", "A"),
        ("B. otter", MAMMAL, "choice", "b", "C"),
        (
            "B",
            "哪个是哺乳动物（ ）\nA．鲨鱼  B．海豚\nC．企鹅  D．海龟\n",
            "choice",
            "【答案】B",
            "【答案】B、C",
        ),
        ("AC", "哪些？\nA．甲 B．乙 C．丙 D．丁", "choice", "【答案】: A, C <eoa>", "【答案】A"),
        ("A, C", MAMMAL, "choice", "Answer: AC", "Answer: A or C"),
        ("(D)", "Pick the fourth.", "choice", "D", "A"),
        ("C", "Which vitamin prevents scurvy?", "short_answer", "Vitamin C", "Vitamin D"),
        (True, "is the shop open", "exact_match", "Yes, every day.", "No."),
        ("FALSE", "Is it a star?", "exact_match", "No, a moon.", "True. It is false that..."),
        ("No", "Is 21 prime?\n- Yes\n- No", "exact_match", "No.", "Yes, it has no divisor."),
        ("Y", "Answer Y or N.\nIs 9 odd?", "exact_match", "Yes.", "N"),
        (
            "valid",
            "Is it sound?\nOptions:\n- valid \n- invalid",
            "exact_match",
            "Valid.",
            "Not valid.",
        ),
        (
            "sport",
            "Categories: world news, sport, business.\nA late goal.",
            "exact_match",
            "Sport",
            "Business, not sport",
        ),
        (
            "gold",
            "Which is heavier, iron or gold?",
            "exact_match",
            "Gold.",
            "Iron is heavier than gold.",
        ),
        ("6*4 = <<6*4=24>>24 pears.\n#### 24", "Q?", "numeric_tolerance", "24 pears", "6"),
        ("50*25=1250\n#### 1,250", "Q?", "numeric_tolerance", "1250", "1.25"),
        (r"Halve it: $\boxed{\frac{1}{3}}$.", "Q?", "numeric_tolerance", "0.333", "0.3"),
        (r"So $\boxed{2\sqrt{3}}$.", "Q?", "short_answer", "2√3", "2"),
        ("3.14", "What is 22 / 7?", "numeric_tolerance", "3.142857", "3.15"),
        ("3.10", "Give two decimal places.", "numeric_tolerance", "3.104", "3.14"),
        ("$12.50", "Q?", "numeric_tolerance", "12.5", "$12.54"),
        (0.5, "Q?", "numeric_tolerance", "1/2", "0.54"),
        ("0.02", "Round to two places.", "numeric_tolerance", "1.53%", "0.03"),
        (7.0, "Q?", "numeric_tolerance", "7", "7.04"),
        (r"\$36", "Q?", "numeric_tolerance", "36 dollars", "37"),
        ("62.5 percent", "Q?", "numeric_tolerance", "62.5%", "65%"),
        ("9 (pears)", "Q?", "numeric_tolerance", "Nine.", "9 + 1 = 10"),
        ("30 days", "Q?", "numeric_tolerance", "A 30-day window.", "30 hours"),
        ("3.5 × 10^4 J", "Q?", "numeric_tolerance", "35.2 kJ", "3.6e4 J"),
        ("1.5E-03", "Q?", "numeric_tolerance", "0.00152", "0.0016"),
        ("2.45 billion", "Q?", "numeric_tolerance", "2,450 million", "2.45 million"),
        (["24"], "Q?", "numeric_tolerance", "24", "24 + 1 = 25"),
        ("450 K", "Q?", "numeric_tolerance", "T2 = 449.8 K", "449 K"),
        ("450", "Q?", "numeric_tolerance", "450", "449.8"),
        ("12", "Round to the nearest whole number.", "numeric_tolerance", "12.3", "12.6"),
        ("2.718", "What is e?", "numeric_tolerance", "2.71828", "2718"),
        ("$1,200", "Q?", "numeric_tolerance", "1200", "1.2"),
        ("1,500 Btu/hr", "What is the rate?", "numeric_tolerance", "1500", "1.5"),
        ("$10^{-4}$ eV", "Q?", "numeric_tolerance", "1e-4", "10"),
        ("x = 5", "Q?", "numeric_tolerance", "5", "x = 6"),
        ("y = 2x + 1", "Q?", "short_answer", "2x+1", "2x+10"),
        ("007", "Q?", "exact_match", "Agent 007", "7"),
        ("4 July", "Q?", "short_answer", "July 4th", "4 June"),
        ("12 Monkeys", "Q?", "short_answer", "Twelve Monkeys", "12 Angry Men"),
        ("2020-03-04", "Which date?", "short_answer", "March 4, 2020", "2020"),
        ("4 March 2020", "Wann?", "short_answer", "Am 4. März 2020.", "Am 3. April 2020."),
        ("2020-03-04", "哪天？", "short_answer", "2020年3月4日", "2020年4月3日"),
        (
            "03/04/2020",
            "Which day? Use DD/MM/YYYY.",
            "short_answer",
            "3 April 2020",
            "March 4, 2020",
        ),
        ("12/25/2020", "Q?", "short_answer", "25 December 2020", "12/26/2020"),
        ("555-123-4567", "Q?", "short_answer", "(555) 123 4567", "123-555-4567"),
        (
            "apple fig pear",
            "Sort: pear apple fig",
            "short_answer",
            "apple, fig, pear",
            "fig apple pear",
        ),
        (
            "Ida Voss",
            "The mill was built by Ida Voss.\nWho built it?",
            "short_answer",
            "The mill was built by Ida Voss.",
            "The mill was built by Ida Voss.\nWho built it?",
        ),
        (["UK", "Britain"], "Q?", "short_answer", "Britain", "France"),
        ('["UK", "Britain"]', "Q?", "short_answer", "the UK", "France"),
        ("DÃ¡in", "Q?", "short_answer", "Dáin", "Thorin"),
    ],
)
def test_the_rule_passes_a_right_reply_and_fails_a_wrong_one(cell, prompt, scorer, right, wrong):
    rule = scoring(cell, prompt)
    assert rule["type"] == scorer
    assert [score(rule, reply, prompt=prompt).score for reply in (right, wrong)] == [1, 0]


def test_a_long_key_needs_a_judge():
    assert scoring(LONG) == {"type": "judge", "answer": LONG}
    assert scoring([LONG, "a circle"])["type"] == "short_answer"
    assert scoring(LONG, scorer="short_answer")["type"] == "short_answer"


@pytest.mark.parametrize(
    ("prompt", "labels"),
    [
        ("Which is larger, the Sun or the Moon?", ["Sun", "Moon"]),
        ('Reply "Sun", "Moon" or "Earth".', ["Sun", "Moon", "Earth"]),
        ("Classify (Sun/Moon): it shines by day.", ["Sun", "Moon"]),
        ("People once prayed to the Sun or Moon for rain.\nWhat shines by day?", None),
    ],
)
def test_labels_that_the_prompt_offers(prompt, labels):
    assert scoring("Sun", prompt).get("labels") == labels


def test_a_column_of_few_repeated_texts_holds_labels():
    assert scoring("spam", column=["ham", "spam"] * 3)["labels"] == ["ham", "spam"]
    assert "labels" not in scoring("Lima", column=["Oslo", "Rome", "Lima"])


def test_a_column_of_early_letters_holds_options_however_the_prompt_shows_them():
    assert scoring("A", column="BDC")["type"] == "choice"
    assert scoring("A", column="BKC")["type"] == "short_answer"


def test_a_long_sorted_list_needs_its_order_and_no_judge():
    words = [f"word{letter}" for letter in "cdefghjklmnpqr"]
    prompt = f"Sort these words: {' '.join(reversed(words))}\nThink step by step."
    rule = scoring(" ".join(words), prompt)
    replies = (", ".join(words), ", ".join([words[1], words[0], *words[2:]]))
    assert [score(rule, reply, prompt=prompt).score for reply in replies] == [1, 0]


def test_the_column_says_whether_a_letter_is_an_options_text():
    assert scoring("C", choices="DCK", column=["otter"])["answer"] == "B"
    assert scoring("C", choices="DCK", column=["A"])["answer"] == "C"


def test_only_the_last_options_of_a_prompt_with_examples_are_read():
    prompt = f"A. one B. two\nAnswer: A\n\n{MAMMAL}"
    assert scoring("B", prompt)["choices"] == ["trout", "otter", "wren"]


def test_a_chosen_scorer_still_gets_the_result_of_a_solution():
    assert scoring("2 + 2\n#### 4", scorer="numeric_tolerance")["answer"] == 4
    assert scoring("^#### 4$", scorer="regex")["pattern"] == "^#### 4$"


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ("", {}, "is empty"),
        ("#N/A", {}, "spreadsheet error"),
        ("1,250", {}, "could be 1250 or 1.25"),
        ("many", {"scorer": "numeric_tolerance"}, "not a number"),
        (1, {"choices": ["ash", "oak"]}, "neither a letter"),
        ("E", {"choices": ["ash", "oak"]}, "neither a letter"),
        ("{", {"scorer": "json_schema"}, "broken JSON"),
    ],
)
def test_a_cell_that_cannot_be_a_key_names_the_remedy(cell, options, message):
    with pytest.raises(ValueError, match=message):
        scoring(cell, **options)
