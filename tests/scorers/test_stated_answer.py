"""Every text scorer reads the answer that a reply states, and nothing else of it."""

import tomllib
from pathlib import Path

import pytest

from gitbench import score
from gitbench.scorers.reading import languages

KINDS = [
    ({"type": "exact_match", "answer": "Canberra"}, "Canberra", "Sydney"),
    ({"type": "short_answer", "answer": "carbon dioxide"}, "carbon dioxide", "nitrogen"),
    ({"type": "calibration", "answerable": True, "answer": "Oslo"}, "Oslo", "Bergen"),
    ({"type": "numeric_tolerance", "answer": 19}, "19", "24"),
    ({"type": "choice", "answer": "B"}, "B", "D"),
    ({"type": "exact_match", "answer": "no"}, "No", "Yes"),
    ({"type": "exact_match", "answer": "spam", "labels": ["spam", "ham"]}, "spam", "ham"),
]
STATEMENTS = [
    r"$\boxed{\text{X}}$",
    "\\[\n\\boxed{X}\n\\]\n\nThis answer is consistent with OTHER.",
    "<answer>X</answer>",
    "<ANSWER>\nX\n</ANSWER>\nI also weighed OTHER.",
    "<|begin_of_box|>X<|end_of_box|>",
    '```json\n{"answer": "X", "runner_up": "OTHER"}\n```',
    "So the answer is X.",
    "The answer is X because OTHER fails.",
    "The answer to your question is **X**. OTHER came close.",
    "The correct answer is:\n\n**X**",
    "The answer is OTHER. Wait, it's X.",
    "**Final Answer:** X",
    "**Answer**: X\n\n**Explanation:** OTHER is a trap.",
    "### ✅ Final Answer\n\nX\n\nLet me know if OTHER needs more!",
    "Answer: X\nConfidence: 90%",
    "Verdict: X",
    "**Ergebnis:** X\n\nNote: OTHER was close.",
    "Jibu: X",
    "#### X",
    "Die Antwort lautet X.",
    "**Réponse finale :** X",
    "La respuesta correcta es X.",
    "Ответ: X",
    "【答案】X",
    "所以答案是X。",
    "答えはXです。",
    "정답은 X입니다.",
]
PADDING = "### Background\n\nThis paragraph says little, and says it at some length.\n\n" * 40


@pytest.mark.parametrize("statement", STATEMENTS)
@pytest.mark.parametrize("padding", ["", PADDING], ids=["short", "long"])
def test_only_the_stated_answer_counts(statement, padding):
    for scoring, right, wrong in KINDS:
        for given, other in ((right, wrong), (wrong, right)):
            stated = statement.replace("X", given).replace("OTHER", other)
            reply = f"{other}, at first sight.\n\n{padding}{stated}"
            assert (score(scoring, reply).score == 1) == (given == right), (scoring, reply[-200:])


@pytest.mark.parametrize(
    "reply",
    [
        "The answer is simple. It is Canberra.",
        "It is Canberra. A common wrong answer is Sydney.",
        "It is Canberra. The answer is not Sydney.",
        "It is Canberra.\n\nPopulation: 450,000",
        "It is Canberra.\n\nSource: an atlas",
        "It is Canberra.\n\n**Founded:** last century\n**Largest rival:** Sydney",
        "It is Canberra. I hope that this is a useful answer\nGoodbye",
        "Answer: The country chose its capital after a long and bitter quarrel. Canberra won.",
        "Canberra fits best, so the answer is (B).",
        "Write `<answer>` first. Canberra.",
        f"{PADDING}It is **Cán**berra, or Canberra.\n\n{PADDING}",
    ],
)
@pytest.mark.parametrize("scorer", ["exact_match", "short_answer"])
def test_a_reply_that_states_no_answer_is_searched_whole(scorer, reply):
    assert score({"type": scorer, "answer": "Canberra"}, reply).score == 1


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("São Paulo", "It is Sao Paulo."),
        ("twelve", "There are 12."),
        ("12", "There are twelve."),
        ("2000000", "About 2 million."),
        ("20 July 1969", "On 1969-07-20."),
        ("seahorse", "A sea horse."),
        ("42 km", "It is 42 kilometres."),
        ("Pearl Harbor", "At Pearl Harbour."),
        ("Jane Austen", "By **Austen**."),
        ("mice", "A mouse."),
        ("berry", "Berries."),
        ("U.S.A.", "The USA."),
        ("USA", "The U.S.A."),
        ("H2O", "It is H₂O."),
        ("東京", "首都は東京です。"),
    ],
)
def test_skipping_paragraphs_loses_no_wording(answer, reply):
    scoring = {"type": "short_answer", "answer": answer}
    assert score(scoring, reply).score == 1
    assert score(scoring, f"{PADDING}{reply}\n\n{PADDING}").score == 1
    assert score(scoring, PADDING).score == 0


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("__len__", "Define `__len__`.", "Call `len`."),
        ("**kwargs", "Use `**kwargs` and `**more`.", "Use kwargs."),
        ("<br>", "Use <br>.", "Use br."),
        ("items[0]", "It is items[0].", "It is items[1]."),
        (r"\sqrt{2}", r"$\boxed{\sqrt{2}}$", r"$\boxed{\frac{\sqrt{2}}{2}}$"),
        ("x^2+1", r"So $y = x^{2} + 1$.", r"So $y = x^2 + 1 + x$."),
        ("x + 1", "It is x+1.", "It is 2(x+1)."),
        (r"\frac{\pi}{4}", "It is π/4.", r"It is $\frac{3\pi}{4}$."),
        ("] ) >", "The answer is ] ) >.", "The answer is ] ) > >."),
    ],
)
@pytest.mark.parametrize("scorer", ["exact_match", "short_answer"])
def test_code_and_formulas_are_matched_whole(scorer, answer, right, wrong):
    scoring = {"type": scorer, "answer": answer}
    assert (score(scoring, right).score, score(scoring, wrong).score) == (1, 0)


def test_the_language_data_has_only_known_keys_and_whole_years():
    path = Path(languages.__file__).with_suffix(".toml")
    text = path.read_text(encoding="utf-8")
    scales = {"ten_thousand", "hundred_thousand", "ten_million", "hundred_million"}
    scales |= {"billion", "trillion"}
    for language in tomllib.loads(text).values():
        assert all(key in scales or key in text.partition("[")[0] for key in language)
        assert "months" not in language or len(language["months"].split()) == 12
