import pytest

from gitbench.scorers import score


@pytest.mark.parametrize(
    ("answer", "output", "expected"),
    [
        ("Nairobi", "The capital is **NAIROBI**.", 1),
        (["UK", "Britain"], "Britain's coast", 1),
        ("New Delhi", "New\nDelhi", 1),
        ("Zürich", "Zu\u0308rich", 1),
        ("Zürich", "Zurich", 0),
        ("北京", "首都是北京。", 1),
        ("userName", "Call it userName.", 1),
        ("cat", "concatenate", 0),
        ("C", "C++", 0),
        ("C++", "Use C++.", 1),
        (7, "It is 7.", 1),
        ("7", "7.5, -7, 1,7 or 17", 0),
        ("can", "I can't", 0),
        ("Nairobi", "I don't think it's Nairobi.", 0),
        ("Nairobi", "Nairobi is not the capital.", 0),
        ("Nairobi", "Not Mombasa but Nairobi.", 1),
        ("Nairobi", "It is not only Nairobi.", 1),
        ("whale", "The whale is not a fish.", 1),
    ],
)
def test_exact_match(answer, output, expected):
    assert score({"type": "exact_match", "answer": answer}, output).score == expected


def test_a_distractor_voids_the_match_unless_it_is_part_of_the_answer():
    scoring = {"type": "exact_match", "answer": "New York", "distractors": ["York", "Boston"]}
    assert score(scoring, "New York").score == 1
    assert score(scoring, "New York or York").score == 0
    assert score(scoring, "New York, Boston").extracted == "Boston"


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("Ada Lovelace", "Lovelace, Ada", "Ada Yonath"),
        ("George Washington", "the general Washington", "Martha Washington"),
        ("John Maynard Keynes", "John Keynes", "John Maynard Smith"),
        ("New Jersey", "new jersey", "Jersey"),
        ("Lake Victoria", "It is Victoria.", "Victoria Falls"),
        ("Perth, Scotland", "In Perth.", "Perth, Australia"),
        ("Mercury (planet)", "Mercury", "a planet"),
        ("berries", "a berry", "not a berry"),
        ("red blood cells", "the red cells of the blood", "white blood cells"),
        ("20 July 1969", "July 20th, 1969", "July 21, 1969"),
        ("20 July 1969", "1969-07-20", "1969-06-20"),
        ("20 July 1969", "in 1969", "in May 1969"),
        ("Ming dynasty", "The Ming built it.", "The Qing dynasty"),
        ("seahorse", "sea horses", "a horse at sea"),
        ("Spider-Man", "Spiderman", "Superman"),
        ("twelve", "12", "120"),
        ("Henry VIII", "King Henry VIII", "Henry VII"),
        ("Vitamin A", "vitamin A", "Vitamin C is a nutrient"),
        ("São Paulo", "Sao Paulo", "Paulo Coelho"),
        ("∞", "It is ∞", "It is 8"),
    ],
)
def test_short_answer(answer, right, wrong):
    scoring = {"type": "short_answer", "answer": answer}
    assert (score(scoring, right).score, score(scoring, wrong).score) == (1, 0)


@pytest.mark.parametrize(
    ("prompt", "answer", "output", "expected"),
    [
        ("Which is heavier, iron or gold?", "gold", "Gold is heavier than iron.", 1),
        ("Which is heavier, iron or gold?", "gold", "Iron is heavier than gold.", 0),
        ("Which is heavier, gold or iron?", "gold", "Which is heavier, gold or iron?", 0),
        ("What is the capital of Panama?", "Panama City", "The capital of Panama is Colón.", 0),
        ("Who wrote the diary of Anne Frank?", "Anne Frank", "The diary of Anne Frank is sad.", 0),
        ("Who wrote the diary of Anne Frank?", "Anne Frank", "Anne Frank did.", 1),
        ("Which gas of the noble group glows red?", "neon gas", "Neon.", 1),
    ],
)
def test_repeating_the_question_earns_nothing(prompt, answer, output, expected):
    assert (
        score({"type": "short_answer", "answer": answer}, output, prompt=prompt).score == expected
    )


@pytest.mark.parametrize(
    ("output", "letter"),
    [
        ("b", "B"),
        ("(d)", "D"),
        ("**B.** Oak", "B"),
        ("A because it is evergreen", "A"),
        ("A deciduous tree: B", "B"),
        ("Option A fits best", "A"),
        (r"\boxed{\text{C}}", "C"),
        ('{"answer": "D"}', "D"),
        ("I'd go with option B because A is a conifer.", "B"),
        ("A is incorrect. C is correct.", "C"),
        ("It's B, not C.", "B"),
        ("The answer is A. Wait, no. The answer is D.", "D"),
        ("The answer is B. Answer A is wrong because it is pine.", "B"),
        ("B) Oak\n\nWhy the other answers are wrong:\nA) Pine has needles", "B"),
        ("A) Pine - no\nB) Oak - correct\nC) Ash - no", "B"),
        ("It must be the oak.", "B"),
        ("Red oak", "D"),
        ("B or C", None),
        ("The answer is A) Pine and B) Oak", None),
        ("A) Pine\nB) Oak\nC) Ash\nD) Red oak", None),
        ("Not B", None),
        ("A) Pine\nB) Oak\nC) Ash\n\nB) Oak", "B"),
        ("**A. Pine** has needles.\n**B. Oak** sheds leaves. ✅\n**C. Ash** is tall.", "B"),
        ("(B) sheds its leaves.\n\nANSWER: None of the above", None),
        ("So the answer is (B) or (C).", None),
        ("The answer is **(B) Oak**, not (A).", "B"),
        ("Answer: B. A pine keeps its needles.", "B"),
        ("Answer: A tree such as the oak", "B"),
        ("Answer choices:\nA) Pine\nB) Oak\n\nThe best option is B.", "B"),
        ("选项A不正确，选项B正确。", "B"),
        ("A项错误，C项错误，故选B。", "B"),
        ("选项B正确。\n【答案】: 无正确答案", None),
        ("【答案】B、D", None),
        ("【答案】BD", None),
        ("答案：Ｂ．橡树", "B"),
        ("Sí, la respuesta es la B.", "B"),
        ("I cannot tell.", None),
    ],
)
def test_choice(output, letter):
    scoring = {"type": "choice", "answer": "b", "choices": ["Pine", "Oak", "Ash", "Red oak"]}
    result = score(scoring, output)
    assert (result.extracted, result.score) == (letter, letter == "B")
