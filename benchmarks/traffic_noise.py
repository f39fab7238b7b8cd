"""How often a model that does not always repeat itself is called `regressed` on its own traffic.

    python benchmarks/traffic_noise.py [--runs N] [--conversations N ...]

The model and the judge are stand-ins; the probes, scorers and verdict are gitbench's own. A
conversation has three turns, and the first calls a tool. Each turn has a usual reply, and the
model otherwise says something new, which is worse on average. Two replies to one turn are the
same 80% of the time, and the noise clusters: half of the conversations never vary. The judge
sees quality through noise, and favours the reply that it is shown first.

`regressed` is counted with no margin, where it comes most easily, and a pass at a margin of 0.1.
"""

import argparse
import json
import math
import random
import re

from gitbench import Reply, load_probes, verdict
from gitbench.format.figures import Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import ToolCall
from gitbench.format.results import Result
from gitbench.importers.traffic.probes import probe_fields
from gitbench.importers.traffic.turns import Turn
from gitbench.scorers import Helpers, score_replies
from gitbench.verdict.trial import Trial

REPEATS_ITSELF = 0.8
USUAL = math.sqrt(2 * REPEATS_ITSELF - 1)
"""The chance of the usual reply in a conversation that varies."""
BROKEN = 0.3
"""The share of turns that the worse model gets wrong."""
MARGIN = 0.1
TOOLS = [{"type": "function", "function": {"name": "find"}}]

Replies = dict[str, Reply]
Outcomes = dict[tuple[str, str], tuple[bool, bool]]
"""For each route and model, whether it regressed and whether it passed."""


class World:
    """One application's turns, and a judge. A reply states its own quality."""

    def __init__(self, conversations: int, seed: str) -> None:
        self.draw = draw = random.Random(seed)
        self.varies = {str(n): draw.random() < 0.5 for n in range(conversations)}
        self.usual = {f"{n}-{turn}": draw.gauss(0, 1) for n in self.varies for turn in range(3)}

    def ask(self, broken: float = 0.0) -> Replies:
        replies = {}
        for name, quality in self.usual.items():
            conversation, turn = name.split("-")
            if self.varies[conversation] and self.draw.random() > USUAL:
                quality += self.draw.gauss(-0.5, 1)
            if self.draw.random() < broken:
                quality -= 3
            said = f"quality {quality:.6f}"
            call = ToolCall(name="find", arguments={"query": said})
            replies[name] = Reply(tool_calls=[call]) if turn == "0" else Reply(said)
        return replies

    def judge(self, prompt: str) -> str:
        first, second = map(float, re.findall(r"quality (-?\d+\.\d+)", prompt))
        gap = first - second + 0.5 + self.draw.gauss(0, 0.5)
        better = "tie" if abs(gap) < 0.25 else "A" if gap > 0 else "B"
        return json.dumps({"better_reply": better, "reason": "A stand-in."})

    def score(self, probes: ProbeSet, replies: Replies) -> list[Result]:
        helpers = Helpers(self.judge)
        scores = {p.id: score_replies(p, [replies[p.id]], helpers).score for p in probes}
        return [Result(id=name, output=repr(replies[name]), score=scores[name]) for name in scores]


def probes_of(recorded: Replies, scorer: str | None) -> ProbeSet:
    turns = []
    for name, reply in recorded.items():
        history = [{"role": "user", "content": f"Where is order {name}?"}]
        turns.append(Turn(name, "", name.split("-")[0], history, TOOLS, reply))
    return load_probes(probe_fields(turn, scorer) for turn in turns)


def decide(probes: ProbeSet, before: list[Result], after: list[Result], margin: float) -> str:
    trial = Trial(probes, Plan(margin=margin or None), "0" * 40, before)
    return verdict.METHODS[verdict.METHOD].analyse(trial, before, after).findings.verdict


def one_run(conversations: int, seed: int) -> tuple[Outcomes, float]:
    """The outcomes, and how often the unchanged model repeated itself."""
    world = World(conversations, f"{conversations} {seed}")
    recorded = world.ask()
    models = {"unchanged": world.ask(), "worse": world.ask(BROKEN)}
    usual, preferring = probes_of(recorded, None), probes_of(recorded, "preference")
    routes = {
        "Ask the old model again": (usual, world.ask()),
        "Recorded baseline, `preference` throughout": (preferring, recorded),
        "Recorded baseline, `tool_calls` (refused)": (usual, recorded),
    }
    verdicts = {}
    for route, (probes, baseline) in routes.items():
        before = world.score(probes, baseline)
        for model, replies in models.items():
            after = world.score(probes, replies)
            verdicts[route, model] = (
                decide(probes, before, after, 0) == "regressed",
                decide(probes, before, after, MARGIN) in ("held", "improved"),
            )
    same = sum(models["unchanged"][name] == reply for name, reply in recorded.items())
    return verdicts, same / len(recorded)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--conversations", type=int, nargs="+", default=[30, 100])
    options = parser.parse_args()
    print("| Route | Conversations | Unchanged: regressed | Passed | Worse: regressed | Passed |")
    for size in options.conversations:
        runs, repeated = zip(*(one_run(size, seed) for seed in range(options.runs)), strict=True)
        for route in dict.fromkeys(route for route, _ in runs[0]):
            shares = []
            for model in ("unchanged", "worse"):
                shares += map(sum, zip(*(run[route, model] for run in runs), strict=True))
            print(f"| {route} | {size} |", *(f"{n / len(runs):.1%} |" for n in shares))
        print(f"The unchanged model repeated itself {sum(repeated) / len(runs):.1%}.", flush=True)


if __name__ == "__main__":
    main()
