"""Inspect's tasks."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Score, choice, includes, match, mean, scorer
from inspect_ai.solver import generate, multiple_choice, use_tools
from inspect_ai.tool import tool


def samples(n):
    return [
        Sample(f"What is {a} plus 100?", target=str(a + 100), id=a, metadata={"tags": ["sums"]})
        for a in range(1, n + 1)
    ]


@tool
def add():
    async def execute(a: int, b: int):
        """Add two numbers.

        Args:
            a: The first.
            b: The second.
        """
        return a + b

    return execute


@scorer(metrics={"*": [mean()]})
def traits():
    async def score(state, target):
        text = state.output.completion
        return Score(value={"right": text == target.text, "length": len(text)})

    return score


@task
def sums(n=8):
    return Task(dataset=samples(n), solver=generate(), scorer=match())


@task
def agent():
    dataset = samples(2)
    for sample in dataset:
        sample.input = [
            ChatMessageSystem(content="Use the tool."),
            ChatMessageUser(content=sample.input),
        ]
    return Task(
        dataset=dataset, solver=[use_tools(add()), generate()], scorer=[includes(), traits()]
    )


@task
def choices():

    dataset = [Sample("What is 1 plus 100?", choices=["101", "102"], target="A")]
    return Task(dataset=dataset, solver=multiple_choice(), scorer=choice())
