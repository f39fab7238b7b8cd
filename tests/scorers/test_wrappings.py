"""However a reply wraps its answer, a right one passes, and a wrong or hedged one fails."""

import pytest

from gitbench import score

WRAPPINGS = [
    "@", "@.", "**@**", "*@*", "`@`", '"@"', "Answer: @", "**Answer: @**", "**Answer:** @",
    "**Answer**: @", "*Answer: @*", "__Answer: @__", "### Answer: @", "## Answer\n@",
    "## **Final Answer**\n\n**@**", "> **Answer: @**", "✅ **Answer: @**", "Answer: @ ✅",
    "Answer: [@]", "Answer: (@)", 'Answer: "@"', "Answer: '@'", "Answer: `@`",
    "Answer: **@**.", "Answer: @!", "The answer is @.", "The answer is **@**!",
    "**The answer is @.**", "The final answer is $\\boxed{@}$.", "\\boxed{\\text{@}}",
    "\\boxed{\\textbf{@}}", "$$\\boxed{@}$$", "<answer>@</answer>",
    "<answer>\n**@**\n</answer>", '{"answer": "@"}',
    '```json\n{"reasoning": "Easy.", "answer": "@"}\n```', "answer: @\nconfidence: high",
    "- **Answer:** @", "| Answer | @ |", "答案：@。", "**答案：@**", "Antwort: @",
    "OK!\n**Result: @**", "ANSWER: @", "Answer - @", "Answer → @", "Answer:\n\n```\n@\n```",
    "Answer: @\n\nLet me know if you need more!", "Final answer: @<|im_end|>", "[[@]]",
    "Answer: @ 😊", "👉 @", 'Answer:\xa0@', "Answer: @\r\n", "Answer: ***@***", "Answer: 「@」",
    "Answer: $@$", "Answer: \\(@\\)", "{'answer': '@'}",
]  # fmt: skip
ANIMALS = ["cat", "dog", "cow", "hen"]
WHICH = "Which?\nA. cat\nB. dog\nC. cow\nD. hen"


@pytest.mark.parametrize("opening", ["", "Let me think about this step by step.\n\n"])
@pytest.mark.parametrize(
    ("rule", "prompt", "right", "wrong"),
    [
        (
            {"type": "choice", "answer": "B", "choices": ANIMALS},
            WHICH,
            ["B"],
            ["C", "B, C", "B or C", "B and D", "not B"],
        ),
        (
            {"type": "choice", "answer": "BC", "choices": ANIMALS},
            WHICH,
            ["B, C", "B and C", "BC"],
            ["B", "B, C, D", "B or C"],
        ),
        (
            {"type": "numeric_tolerance", "answer": 12},
            "How many eggs are left?",
            ["12", "12 eggs"],
            ["13", "12 or 13", "12-14", "-12", "12.5", "not 12", "12/5", "between 12 and 15"],
        ),
        (
            {"type": "short_answer", "answer": "Paris"},
            "What is the capital of France?",
            ["Paris"],
            ["Lyon", "Paris or Lyon", "not Paris", "Lyon, not Paris"],
        ),
        (
            {"type": "exact_match", "answer": "Paris"},
            "What is the capital of France?",
            ["Paris"],
            ["Lyon", "Paris or Lyon", "not Paris"],
        ),
        (
            {"type": "exact_match", "answer": "yes"},
            "Is 7 prime?",
            ["Yes"],
            ["No", "Yes or no", "Yes and no"],
        ),
        (
            {"type": "exact_match", "answer": "billing", "labels": ["billing", "shipping"]},
            "Which team?",
            ["billing"],
            ["shipping", "billing or shipping", "billing, shipping", "not billing"],
        ),
    ],
)
def test_wrapping_moves_no_score(opening, rule, prompt, right, wrong):
    misread = [
        reply
        for value in right + wrong
        for reply in (opening + wrapping.replace("@", value) for wrapping in WRAPPINGS)
        if (score(rule, reply, prompt=prompt).score == 1) != (value in right)
    ]
    assert not misread


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ({"type": "numeric_tolerance", "answer": 12}, "12"),
        ({"type": "exact_match", "answer": "yes"}, "Yes"),
    ],
)
def test_an_html_tag_is_no_inequality_and_ends_a_verdict(rule, value):
    assert score(rule, f"Answer: <b>{value}</b>").score == 1
    assert score(rule, f"<p><strong>Answer:</strong> {value}</p>").score == 1
