"""Replies in the styles of chat models, scored by the rule that import chooses for their key.

A case in `replies/*.toml` has a `prompt`, and a `key` or a `scoring`. Each of its `replies` must
pass with a `right` value in place of the @, and fail with a `wrong` one. `passes` and `fails` are
whole replies, and `column` holds the keys of other rows. All are model-written.
"""

import tomllib
from pathlib import Path

import pytest

from gitbench import score
from gitbench.importers.answer_keys import AnswerKeys
from gitbench.importers.tolerances import tolerance_of


def rule_of(case):
    if "scoring" in case:
        return case["scoring"]
    keys = AnswerKeys([case["key"], *case.get("column", ())])
    scoring = keys.scoring(case["key"], case["prompt"], [])
    return tolerance_of(case["tolerance"]).applied_to(scoring) if "tolerance" in case else scoring


def replies_of(case):
    for whole, values, passes in (("passes", "right", True), ("fails", "wrong", False)):
        yield from ((reply, passes) for reply in case.get(whole, ()))
        for reply in case.get("replies", ()):
            yield from ((reply.replace("@", value), passes) for value in case[values])


CASES = [
    pytest.param(case, id=f"{path.stem}-{number}")
    for path in sorted(Path(__file__).with_name("replies").glob("*.toml"))
    for number, case in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["case"], 1)
]


@pytest.mark.parametrize("case", CASES)
def test_right_replies_pass_and_wrong_ones_fail(case):
    rule, replies = rule_of(case), list(replies_of(case))
    assert replies
    misread = [
        reply
        for reply, passes in replies
        if (score(rule, reply, prompt=case["prompt"]).score == 1) != passes
    ]
    assert not misread
