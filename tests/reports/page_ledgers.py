"""A ledger with what a reader of the HTML report needs most: long replies, tags and costs."""

import random
from functools import cache

import gitbench
from gitbench import Reply
from gitbench.errors import CallError
from tests.simulator import Simulator
from tests.support import right, sums

MODELS = [f"llama-3.1-8b-instruct-{size}" for size in ("fp16", "q8", "q4", "q2")]
NEEDLE = "quokka"
"""In the middle of the newest model's replies to probes 0, 1 and 150. Only the first two flip."""
COLLAPSED = ["zebra & co", "yak"]
QUESTION = "So what is the sum?"


@cache
def prose(seed, words=250):
    chosen = random.Random(seed).choices(["sum", "carry", "the", "column", "then", "add"], k=words)
    return " ".join(chosen) + ".\n"


def _probes():
    probes = sums(240)
    for n, probe in enumerate(probes):
        probe["tags"] = [COLLAPSED[n % 2] if n < 60 else f"tag-{(n - 60) % 123:03}"]
    probes[0]["prompt"] += f" {prose(0, 600)} okapi {prose(1, 600)} {QUESTION}"
    probes[1]["messages"] = [
        {"role": "user", "content": "Can you add?"},
        {"role": "assistant", "content": "I can."},
    ]
    return probes


def _model(tokens, wrong=0, newest=False):
    def answer(messages):
        prompt = messages[-1]["content"]
        n = int(prompt.split()[2])
        if newest and n == 200:
            raise CallError("the server gave up")
        thinking = "<think>Surely it is nothing.</think>" if newest and n == 2 else ""
        middle = NEEDLE if newest and n in (0, 1, 150) else "slowly"
        result = "0" if n < wrong else right(prompt)
        text = f"{thinking}{prose(n)}Go {middle} now.\n{prose(-n)}The answer is {result}."
        return Reply(text, input_tokens=20, output_tokens=tokens)

    return answer


class Shootout:
    """Three models against one registration. A writer named `ci-robot` compared them."""

    def __init__(self, path):
        self.path, sim = path, Simulator(path)
        sim.head = sim.genesis
        gitbench.add_signer(sim.writer.key, name="ci-robot", **sim.acting(sim.owner))

        def run(at, by, **model):
            prices = {"input_price": 1, "output_price": 8 / 2**at}
            runner = _model(700 - 100 * at, **model)
            return {"runner": runner, "substrate": MODELS[at], **prices, **sim.acting(by)}

        gitbench.register(_probes(), label="sums", margin=0.1, **run(0, sim.owner))
        self.commits = [
            gitbench.compare("sums", allow_errors=True, **run(at, sim.writer, **model)).commit
            for at, model in ((1, {}), (2, {"wrong": 3}), (3, {"wrong": 60, "newest": True}))
        ]
