"""Yes or no, and other labels, are a choice among the labels."""

import pytest

from gitbench import score
from gitbench.importers.probe_file import load_probes
from gitbench.scorers import scoring_problems


@pytest.mark.parametrize(
    ("reply", "given"),
    [
        ("No.", "no"),
        ("no", "no"),
        ("**Yes**, and there is no doubt.", "yes"),
        ("Yes. It has no divisors other than 1 and itself.", "yes"),
        ("No it isn't.", "no"),
        ("No — 21 is 3 × 7.", "no"),
        ("No. 21 is 3 × 7.", "no"),
        ("True. It is false that it is a rock.", "yes"),
        ("The statement is false because whales breathe air.", "no"),
        ("That is not true.", "no"),
        ("No one doubts it, so yes.", "yes"),
        ("Vina lies, so Ka says no. Ka lies too.\n\nSo the answer is Yes.", "yes"),
        ("not True = False, and False or True = True.", "yes"),
        ("Nein, das stimmt nicht.", "no"),
        ("Oui.", "yes"),
        ("是的，月亮更小。", "yes"),
        ("不是。", "no"),
        ("I have no idea.", None),
        ("No idea.", None),
        ("Yes and no.", None),
        ("Yes or no? It is hard to say.", None),
        ("I can't tell whether it is true or false.", None),
        ("Yes, at first sight.\n\nAnswer: unknown", None),
        ("See rule no. 5", None),
    ],
)
@pytest.mark.parametrize("scorer", ["exact_match", "short_answer"])
def test_yes_and_no_need_no_list(scorer, reply, given):
    passed = [
        key
        for key in ("yes", "True", "No", "false")
        if score({"type": scorer, "answer": key}, reply).score
    ]
    assert passed == {"yes": ["yes", "True"], "no": ["No", "false"], None: []}[given]


@pytest.mark.parametrize(
    ("labels", "reply", "given"),
    [
        ("positive negative", "Despite one negative word, the review is positive.", "positive"),
        ("positive negative", "The tone is **negative**. A positive one would praise.", "negative"),
        ("positive negative", "It is positive. One negative word is outweighed.", "positive"),
        ("positive negative", "It is not positive but negative", "negative"),
        ("positive negative", "Neither positive nor negative.", None),
        ("positive negative", "positive/negative", None),
        ("positive negative", "Positive: the food.\nNegative: the wait.", None),
        ("billing shipping", "There is no billing problem here. Shipping.", "shipping"),
        ("valid invalid", "The argument is not valid.", "invalid"),
        ("iron gold", "Gold is heavier than iron.", "gold"),
        ("iron gold", "Iron is light, so gold is the heavier one.", "gold"),
        ("spam not_spam", "not_spam", "not_spam"),
        ("card_lost card_arrival", "This is about a lost card.\nIntent: card lost", "card_lost"),
        ("Y N", "Yes, it is odd.", "Y"),
        ("Y N", "N", "N"),
        ("yes no maybe", "Maybe. There is no proof.", "maybe"),
        ("正面 负面", "这条评论是负面的。", "负面"),
    ],
)
def test_one_label_is_picked(labels, reply, given):
    passed = [
        label
        for label in labels.split()
        if score({"type": "exact_match", "answer": label, "labels": labels.split()}, reply).score
    ]
    assert passed == ([given] if given else [])


def test_a_label_inside_a_longer_one_is_not_given():
    scoring = {"type": "exact_match", "answer": "spam", "labels": ["spam", "not spam"]}
    assert score(scoring, "This is not spam.").extracted == "not spam"


def test_labels_that_cannot_work_are_reported():
    scoring = {"type": "exact_match", "answer": "a1", "labels": ["b", "c"], "distractors": ["d"]}
    problems = scoring_problems(load_probes([{"id": "p", "prompt": "Q", "scoring": scoring}]))
    assert [line.split(": ")[-2] for line in problems] == ["scoring.labels", "scoring.distractors"]
