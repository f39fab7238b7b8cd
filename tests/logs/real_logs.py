"""The logs that the real tools wrote, and larger or damaged ones made from them."""

import json
from pathlib import Path

from gitbench.importers.logs.archive import zipfile

FIXTURES = Path(__file__).parent / "fixtures"
INSPECT, PROMPTFOO, LM_EVAL = (FIXTURES / name for name in ("inspect", "promptfoo", "lm_eval"))


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def write_archive(path, values, method=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, value in values.items():
            archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return path


def inspect_run(scores, *, model="old", epochs=1):
    """The members of a log with a sum for each score. A score of None is an error."""
    real = members(INSPECT / "new.eval")
    header, answered = real["header.json"], real["samples/1_epoch_1.json"]
    ids = list(range(1, len(scores) + 1))
    header["eval"] |= {"model": f"local/{model}", "dataset": {"sample_ids": ids}}
    header["eval"]["config"]["epochs"] = epochs
    values = {"header.json": header}
    for number, score in zip(ids, scores, strict=True):
        sample = answered | {
            "output": answered["output"] | {"completion": f"{model} says {number} {score}"},
            "scores": {"match": {"value": score}},
        }
        if score is None:
            sample = real["samples/7_epoch_1.json"]
        asked = {"id": number, "input": f"What is {number} plus 100?", "target": str(number + 100)}
        for epoch in range(1, epochs + 1):
            values[f"samples/{number}_epoch_{epoch}.json"] = sample | asked | {"epoch": epoch}
    return values


def inspect_log(path, scores, **options):
    return write_archive(path, inspect_run(scores, **options))


def edited_json(source, target, change):
    whole = json.loads(source.read_text(encoding="utf-8"))
    change(whole)
    target.write_text(json.dumps(whole), encoding="utf-8")
    return target


def lm_eval_file(run, kind):
    return next((LM_EVAL / run).glob(f"{kind}_*"))
