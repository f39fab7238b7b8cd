"""Time the text scorers on long Markdown replies, beside another release.

    python benchmarks/scoring_speed.py OTHER_PYTHON

OTHER_PYTHON is an interpreter that has the other release. Replies are 2 to 8 KB and prompts 4 KB.
Half the replies are right. Each is scored once, through `gitbench.score`, in CPU seconds.
"""

import json
import os
import random
import subprocess
import sys
import time

ROUNDS, REPLIES = 5, 200
NAMES = ["Ada Lovelace", "Grace Hopper", "Alan Turing", "Edsger Dijkstra"]
PARAGRAPHS = [
    "### Step {n}: Look at the **{word}**\nThe {word} grew from {a} to {b} units in {year}, which"
    " is not a large change — but it’s worth noting, because the other figures depend on it.",
    "- **{word}:** about ${a},{b} (see the table)\n- *Second* {word}: {n}.{a}% of the whole\n"
    "- The `{word}` field can't be left out, as [the guide](https://example.org/{n}) explains",
    "\\[\n\\text{{{word}}} = \\frac{{{a}}}{{{b}}} \\times 100 \\approx {n}.{b}\n\\]",
    "| Item | {year} | Change |\n|---|---|---|\n| {word} | {a} | {n}% |\n| Other | {b} | −{n}% |",
    "Historians have long argued about the {word}. Some credit {name}, while others point to the"
    " wider circle of people who worked on it. There is no single record, and the sources differ on"
    " several points, so it helps to compare them with care before drawing any conclusion.",
    "1. First, take the {word} of {a} and add {b}.\n2. Then divide by {n}, as option (A) does.\n"
    "3. Finally, check that the result is correct for the remaining cases.",
]
WORDS = ["revenue", "engine", "margin", "compiler", "inventory", "network", "estimate", "archive"]
KINDS = {
    "exact_match": ({"answer": "Grace Hopper"}, "Grace Hopper", "Niklaus Wirth"),
    "short_answer": ({"answer": "Grace Hopper"}, "Grace Hopper", "Niklaus Wirth"),
    "numeric_tolerance": ({"answer": 4210}, "4,210", "3,975"),
    "choice": ({"answer": "B", "choices": NAMES}, "(B)", "(C)"),
    "calibration": ({"answerable": True, "answer": "Grace Hopper"}, "Grace Hopper", "Ken Olsen"),
}
STATED = ["**Final answer:** {}", "So the answer is {}.", "\\[ \\boxed{{{}}} \\]"]
UNSTATED = ["All of this points to {}.", "Therefore, it comes down to **{}**."]


def text(draw, size):
    parts = []
    while sum(map(len, parts)) < size:
        figures = {
            "a": draw.randint(100, 999),
            "b": draw.randint(100, 999),
            "n": draw.randint(2, 9),
        }
        words = {"word": draw.choice(WORDS), "name": draw.choice(NAMES[2:])}
        parts.append(
            draw.choice(PARAGRAPHS).format(year=draw.randint(1990, 2024), **figures, **words)
        )
    return "\n\n".join(parts)


def measure(seed):
    """Megabytes of reply a second, for each scorer and kind of ending."""
    from gitbench import score

    draw, speeds = random.Random(seed), {}
    for name, (keys, right, wrong) in KINDS.items():
        for ending, forms in (("stated", STATED), ("not stated", UNSTATED)):
            rows = [
                (
                    text(draw, 4000) + "\n\nWhich one does the passage point to in the end?",
                    text(draw, draw.randint(2000, 8000))
                    + "\n\n"
                    + draw.choice(forms).format(draw.choice((right, wrong))),
                )
                for _ in range(REPLIES + 20)
            ]
            for index, (prompt, reply) in enumerate(rows):
                if index == 20:  # The first few load modules and compile patterns.
                    started = time.process_time()
                score({"type": name, **keys}, reply, prompt=prompt)
            size = sum(len(reply) for _, reply in rows[20:])
            speeds[f"`{name}` | {ending}"] = size / (time.process_time() - started) / 1e6
    return speeds


def run(python, seed, environment):
    command = [python, os.path.abspath(__file__), "--measure", str(seed)]
    return json.loads(subprocess.check_output(command, env=environment))


def main():
    if len(sys.argv) == 3 and sys.argv[1] == "--measure":
        json.dump(measure(int(sys.argv[2])), sys.stdout)
        return
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        raise SystemExit(__doc__)
    apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    rounds = [(run(sys.argv[1], n, apart), run(sys.executable, n, None)) for n in range(ROUNDS)]
    print("| Scorer | Answer | Other, MB/s | This, MB/s | Ratio |\n|---|---|---|---|---|")
    for job in rounds[0][0]:
        other, this = (sorted(pair[side][job] for pair in rounds)[ROUNDS // 2] for side in (0, 1))
        print(f"| {job} | {other:.1f} | {this:.1f} | {this / other:.1f}x |")


if __name__ == "__main__":
    main()
