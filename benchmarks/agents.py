"""A whole before-and-after of tool-call probes, beside EvalShift and promptfoo from PATH.

python benchmarks/agents.py [--alone] [--rounds N] [--probes N]

Every probe has the example support agent's system prompt and six tools. Each tool asks two models,
and checks the name and the arguments of every call.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import (
    DELAY,
    GITBENCH,
    IN_FLIGHT,
    Cost,
    arguments,
    floor,
    header,
    keep_peers_offline,
    medians,
    once,
    repository,
    row,
    scratch,
)
from model_server import Server

EXAMPLE = Path(__file__).parent.parent / "probes/support-agent/hand-offs.jsonl"
AGENT = json.loads(EXAMPLE.read_text(encoding="utf-8").splitlines()[0])
SYSTEM = {"role": "system", "content": AGENT["system"]}
MODELS = ("before", "after")

Orders = dict[str, str]
"""What the customer says, by the order that is to be refunded."""


def refunds(n: int) -> Orders:
    orders = (f"F-{1000 + number}" for number in range(n))
    return {order: f"Please refund order {order}, which came broken." for order in orders}


def probes_of(orders: Orders) -> list[dict[str, Any]]:
    return [
        {
            "id": order,
            "system": AGENT["system"],
            "tools": AGENT["tools"],
            "prompt": said,
            "scoring": {
                "type": "tool_calls",
                "calls": [{"name": "refund", "arguments": {"order_id": order}}],
            },
        }
        for order, said in orders.items()
    ]


def for_gitbench(folder: Path, orders: Orders, url: str) -> list[str]:
    repository(folder, probes_of(orders))
    via = f"--url {url} --jobs {IN_FLIGHT} --model"
    return [
        f"{GITBENCH} register --label r{{}} {via} {MODELS[0]}",
        f"{GITBENCH} compare --against r{{}} {via} {MODELS[1]}",
    ]


def for_evalshift(folder: Path, orders: Orders, url: str) -> list[str]:
    os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="none")
    functions = [tool["function"] for tool in AGENT["tools"]]
    tools = [
        {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}
        for f in functions
    ]
    examples = [
        {
            "id": order,
            "inputs": {"said": said},
            "history": [SYSTEM],
            "tools": tools,
            "expected_tools": [{"tool_name": "refund", "arguments": {"order_id": order}}],
        }
        for order, said in orders.items()
    ]
    config = {
        "prompts": [
            {"id": "agent", "detection": "manual", "content": "{said}", "variables": ["said"]}
        ],
        "defaults": {"concurrency": IN_FLIGHT, "cache": False},
        "evaluators": {
            "tool_selection": [{"name": "tool"}],
            "tool_arguments": [
                {"name": "arguments", "against": "expected", "default_strategy": "exact"}
            ],
        },
    }
    folder.mkdir()
    (folder / "golden.jsonl").write_text("".join(json.dumps(each) + "\n" for each in examples))
    (folder / "evalshift.yaml").write_text(json.dumps(config))
    models = f"--from openai/{MODELS[0]} --to openai/{MODELS[1]}"
    return [f"evalshift compare {models} --suite golden.jsonl --yes --no-insights"]


def for_promptfoo(folder: Path, orders: Orders, url: str) -> list[str]:
    settings = {"apiBaseUrl": url, "apiKey": "none", "tools": AGENT["tools"]}
    check = (
        "output.length === 1 && output[0].function.name === 'refund' && "
        "JSON.parse(output[0].function.arguments).order_id === context.vars.order"
    )
    config = {
        "prompts": [json.dumps([SYSTEM, {"role": "user", "content": "{{said}}"}])],
        "providers": [{"id": f"openai:chat:{model}", "config": settings} for model in MODELS],
        "defaultTest": {"assert": [{"type": "javascript", "value": check}]},
        "tests": [{"vars": {"said": said, "order": order}} for order, said in orders.items()],
    }
    folder.mkdir()
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    return [f"promptfoo eval --no-cache --no-table --no-progress-bar -j {IN_FLIGHT}"]


TOOLS = {"gitbench": for_gitbench, "EvalShift": for_evalshift, "promptfoo": for_promptfoo}


def job(name: str, folder: Path, orders: Orders, server: Server) -> Callable[[int], Cost]:
    commands = TOOLS[name](folder, orders, server.url)

    def run(number: int) -> Cost:
        server.requests = 0
        costs = [once(command.format(number).split(), folder) for command in commands]
        assert server.requests == 2 * len(orders), f"{name} made {server.requests} calls"
        return Cost(sum(c.seconds for c in costs), max(c.megabytes for c in costs))

    return run


def main() -> None:
    given, server = arguments(__doc__), Server()
    keep_peers_offline(server.origin)
    server.delay, orders = DELAY, refunds(given.probes)
    names = ["gitbench"] if given.alone else list(TOOLS)
    with scratch() as folder:
        costs = medians({n: job(n, folder / n, orders, server) for n in names}, given.rounds)
    ours, least = costs["gitbench"], 2 * floor(given.probes)
    title = f"{given.probes:,} probes, before and after"
    header(
        title,
        "Time",
        f"Times the {least:.1f} s floor",
        "Peak memory",
        "Times gitbench's time, memory",
    )
    for name, cost in costs.items():
        ratios = f"{cost.seconds / ours.seconds:.1f}x, {cost.megabytes / ours.megabytes:.1f}x"
        row(
            name,
            f"{cost.seconds:.2f} s",
            f"{cost.seconds / least:.2f}x",
            f"{cost.megabytes:.0f} MB",
            ratios,
        )


if __name__ == "__main__":
    main()
