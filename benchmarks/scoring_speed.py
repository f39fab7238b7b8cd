"""Time the text scorers beside another release, in CPU seconds.

    python benchmarks/scoring_speed.py OTHER_PYTHON [--corpora FOLDER]

OTHER_PYTHON is an interpreter that has the other release. Generated long replies are 2 to 8 KB of
Markdown with 4 KB prompts, and short ones are a sentence at most. FOLDER adds the real replies of
scoring.py's tuning half, where those over 800 characters count as long.

Each job runs in a new process, which scores each reply once, as a command does. A job of short
replies includes compiling the patterns that it needs. Loading the probes is not timed.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

ROUNDS, LONG_REPLIES, SHORT_REPLIES, LONG = 3, 200, 1000, 800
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
SHORT = ["{}", "{}.", "**{}**", "It is {}.", "The answer is {}.", "I checked, and it is {}."]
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


def generated_jobs():
    """By name: rows of scoring, prompt and reply."""
    draw, jobs = random.Random(0), {}
    for name, (keys, right, wrong) in KINDS.items():
        scoring = {"type": name, **keys}
        for ending, forms in (("stated", STATED), ("not stated", UNSTATED)):
            jobs[f"`{name}` | long, {ending}"] = [
                (
                    scoring,
                    text(draw, 4000) + "\n\nWhich one does the passage point to in the end?",
                    text(draw, draw.randint(2000, 8000))
                    + "\n\n"
                    + draw.choice(forms).format(draw.choice((right, wrong))),
                )
                for _ in range(LONG_REPLIES)
            ]
        jobs[f"`{name}` | short"] = [short_row(draw, scoring, n) for n in range(SHORT_REPLIES)]
    return jobs


def short_row(draw, scoring, number):
    """Each has a key of its own, so that nothing prepared for one serves the next."""
    names = [f"{draw.choice(WORDS)} {''.join(draw.choices('aeilnort', k=7))}".title() for _ in "AB"]
    match scoring["type"]:
        case "choice":
            right, wrong, scoring = "B", "A", scoring | {"choices": names}
        case "numeric_tolerance":
            right, wrong = draw.sample(range(10**5), 2)
        case _:
            right, wrong = names
    reply = draw.choice(SHORT).format(right if draw.random() < 0.8 else wrong)
    return scoring | {"answer": right}, f"What does entry {number} of the register say?", reply


def real_jobs(folder):
    from scoring import rows_of

    jobs = {}
    for corpus, name, keys in (
        ("short_answer", "exact_match", ["answer"]),
        ("short_answer", "short_answer", ["answer"]),
        ("numeric", "numeric_tolerance", ["answer"]),
        ("choice", "choice", ["answer", "choices"]),
        ("abstention", "calibration", []),
    ):
        for row in rows_of(folder, corpus, "tuning"):
            scoring = {key: row[key] for key in keys} or {"answerable": False}
            size = "long" if len(row["output"]) > LONG else "short"
            jobs.setdefault(f"`{name}` | {size}, real", []).append(
                (scoring | {"type": name}, row.get("prompt") or "-", row["output"])
            )
    return {name: rows for name, rows in jobs.items() if len(rows) >= 20}


def measure(rows, warm_up):
    """Microseconds for each reply."""
    from gitbench import load_probes

    try:
        from gitbench.format.reply import Reply
        from gitbench.scorers import score_replies
    except ImportError:  # Release 0.1.0.
        from gitbench.scoring import score_replies

        Reply = str

    probes = load_probes(
        [{"id": f"{n:06}", "prompt": row[1], "scoring": row[0]} for n, row in enumerate(rows)]
    )
    pairs = [(probe, [Reply(row[2])]) for probe, row in zip(probes, rows, strict=True)]
    skipped = len(pairs) // 3 if warm_up else 0
    for index, pair in enumerate(pairs):
        if index == skipped:
            started = time.process_time()
        score_replies(*pair)
    return (time.process_time() - started) / (len(pairs) - skipped) * 1e6


def run(python, job, rows):
    environment = dict(os.environ)
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    command = [python, os.path.abspath(__file__), "--measure"]
    given = json.dumps([rows, "long" in job])
    return float(subprocess.check_output(command, env=environment, input=given, text=True))


def main():
    if sys.argv[1:] == ["--measure"]:
        print(measure(*json.load(sys.stdin)))
        return
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("other", metavar="OTHER_PYTHON")
    parser.add_argument("--corpora", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    jobs = generated_jobs() | (real_jobs(options.corpora) if options.corpora else {})
    print("| Scorer | Replies | Other, µs each | This, µs each | Ratio |\n|---|---|---|---|---|")
    for job, rows in sorted(jobs.items()):
        rounds = [
            [run(python, job, rows) for python in (options.other, sys.executable)]
            for _ in range(ROUNDS)
        ]
        other, this = map(min, zip(*rounds, strict=True))
        print(f"| {job} | {other:,.0f} | {this:,.0f} | {other / this:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
