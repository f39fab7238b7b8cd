"""What a model puts around its reply, and a user around the question, moves no score."""

import json

import pytest

from gitbench import score
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.reading.questions import question_of

OPTIONS = "Which ocean is the deepest?\nA. Atlantic\nB. Pacific\nC. Indian\nD. Arctic"
# Each reply is one that is read rightly only if its opening, its end and the question are found.
CASES = [
    (
        {"type": "short_answer", "answer": "Canberra"},
        "what is the capital of australia",
        "It is Canberra. Sydney is only the largest city.",
        "It is Sydney. Canberra lies inland.",
    ),
    (
        {"type": "exact_match", "answer": "Yes"},
        "Can penguins swim?",
        "Penguins can swim.",
        "Penguins cannot swim.",
    ),
    (
        {"type": "exact_match", "answer": "technical", "labels": ["technical", "account"]},
        "Which team should take a ticket about logging in?",
        "This should go to technical support, who can unlock the account.",
        "This should go to account support, as it is not technical.",
    ),
    (
        {"type": "numeric_tolerance", "answer": 2017},
        "when did the astros first win the world series",
        "The Houston Astros won the 2017 World Series, and again in 2022.",
        "The Houston Astros won the 2005 World Series.",
    ),
    (
        {"type": "choice", "answer": "B", "choices": ["Atlantic", "Pacific", "Indian", "Arctic"]},
        OPTIONS,
        "The options are these:\nA. Atlantic\nB. Pacific\n\nThe Pacific is the deepest ocean.",
        "The answer is B. Atlantic.",
    ),
    (
        {"type": "calibration", "answerable": False},
        "Acme was founded in 1998 by Maria Lopez.\n\nWho is Acme's CFO?",
        "The context does not name a CFO.",
        "Acme's CFO is Maria Lopez. The context does not mention when she took the role.",
    ),
]
AROUND_A_REPLY = [
    "Great question!\n\n@",
    "Sure! @",
    "Let me think about this carefully.\n\n@",
    "Thanks for reaching out! I'd be happy to help. @",
    "Assistant: @",
    "### Response\n\n@",
    "Based on the information provided, @",
    "As of my last update in October 2023, @",
    "<response>\n@\n</response>",
    "@\n\nI hope this helps! 😊",
    "@ Let me know if you have any other questions.",
    "@\n\n---\n\nWould you like me to explain any part in more detail?",
    "@\n\n¡Espero que te sirva!",
    "@\n\n*Note: this is general information and not professional advice.*",
    "@\n\nSources:\n[1] https://example.com/page/42\n[2] Canberra Times, 2019, p. 12",
    "@ (Source: Wikipedia, 2023)",
    "@\n\nConfidence: 90%",
]
AROUND_A_QUESTION = [
    "@\nThink step by step.",
    "@\n\nAnswer in 1-2 sentences.",
    "Question: @\nAnswer:",
    "Q: How many legs does a spider have?\nA: 8\n\nQ: @\nA:",
    "@\n\nPlease reason step by step, and put your final answer within \\boxed{}.",
    "@\nIf you don't know, say so.",
]


def passes(rule, reply, prompt):
    return score(rule, reply, prompt=prompt).score == 1


def packagings(reply, prompt):
    yield from (around.replace("@", reply) for around in AROUND_A_REPLY)
    yield json.dumps({"response": reply})
    yield f"**Question:** {prompt}\n\n{reply}"
    yield "\n".join(f"> {line}" for line in reply.split("\n"))
    yield reply.replace("\n", "  \n")
    yield reply.replace(" is ", "\u202fis\u00a0")
    yield reply.removesuffix(".") + "【4:0†source】."


@pytest.mark.parametrize(("rule", "prompt", "right", "wrong"), CASES)
def test_packaging_of_a_reply_moves_no_score(rule, prompt, right, wrong):
    assert not [each for each in packagings(right, prompt) if not passes(rule, each, prompt)]
    assert not [each for each in packagings(wrong, prompt) if passes(rule, each, prompt)]


@pytest.mark.parametrize("around", AROUND_A_QUESTION)
@pytest.mark.parametrize(("rule", "prompt", "right", "wrong"), CASES)
def test_an_instruction_after_the_question_moves_no_score(rule, prompt, right, wrong, around):
    prompt = around.replace("@", prompt)
    assert passes(rule, right, prompt)
    assert not passes(rule, wrong, prompt)


@pytest.mark.parametrize(
    ("prompt", "question"),
    [
        ("Who wrote Emma? Can you help me?", "Who wrote Emma?"),
        (
            "What was revenue?\n\nAnswer in USD millions.",
            "What was revenue? Answer in USD millions.",
        ),
        ("Can I park? Yes.\n\nwho wrote emma", "who wrote emma"),
        ("Question: Who wrote Emma?\n\nContext: Can I park? Yes.", "Who wrote Emma?"),
        ("Thank you", "Thank you"),
        ("It is a holiday.\nThanksgiving is on which day?", "Thanksgiving is on which day?"),
        ("Two bags. Think it over: which is heavier?", "Think it over: which is heavier?"),
    ],
)
def test_the_question_is_the_part_that_asks(prompt, question):
    assert question_of(prompt) == question


@pytest.mark.parametrize(
    ("answer", "prompt", "reply"),
    [
        ("anything else", "Close the chat.", "Done. Is there anything else I can do?"),
        (
            "https://example.com/a",
            "How do I apply?",
            "Apply online.\nSource: https://example.com/a",
        ),
        ("[2]", "How long is delivery?", "Delivery takes a week [2]."),
        ("handbook", "Which document says so?", "Refunds take a week.\nSource: handbook"),
        ("[1]", "What does it print?", "The list that is printed is [1]."),
    ],
)
def test_packaging_that_is_asked_for_is_read(answer, prompt, reply):
    assert passes({"type": "exact_match", "answer": answer}, reply, prompt)


def test_advice_to_see_someone_is_no_disclaimer():
    reply = "Chest pain can be serious.\n\nPlease consult a doctor for professional advice."
    assert own_turn(reply, "Who should I see about chest pain?") == reply


def test_a_reply_that_is_only_a_courtesy_is_read():
    assert passes({"type": "exact_match", "answer": "yes"}, "Of course!", "Can I come?")


def test_a_heading_before_working_does_not_state_its_first_figure():
    reply = "**Answer:** Cash was $370 million. Capex was $70 million. So $300 million was left."
    assert passes({"type": "numeric_tolerance", "answer": 300e6}, reply, "How much was left?")


@pytest.mark.parametrize(
    "key", ["days", "X-rays", "anaemia", "in-order", "10 mg twice daily", "1e5", "Louis XIV"]
)
def test_a_key_is_found_in_a_long_reply_as_in_a_short_one(key):
    reply = f"It is {key}.\n\n" + "There is more to tell. " * 30
    assert passes({"type": "short_answer", "answer": key}, reply, "Which?")
