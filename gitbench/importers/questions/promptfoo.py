"""promptfoo's tests, from a configuration, a list or a CSV file, as ordinary rows."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from gitbench import jsonio, limits
from gitbench.errors import UsageError
from gitbench.importers.questions.cells import as_text, structured
from gitbench.importers.questions.conversations import is_conversation
from gitbench.importers.tables import Row, Table
from gitbench.importers.tables.table import is_blank, too_large

_VARIABLE = re.compile(r"\{\{-? ?([^{}]{0,200}?) ?-?\}\}|\{%")
_MOST_COMBINATIONS = 1_000
_EXPECTED = re.compile("(?i)__expected")
_CHANGE_THE_RESULT = (
    *("transform", "transformVars", "postprocess", "rubricPrompt", "storeOutputAs"),
    *("providerOutput", "assertScoringFunction", "config"),
)


def as_rows(table: Table, has_template: bool) -> Table:
    """Each test as its variables, its `assert` and any `prompt`. Other tables stay as they are."""
    config = table.rows[0].cells if len(table.rows) == 1 else {}
    if "tests" in config and not config.keys().isdisjoint(("prompts", "providers", "defaultTest")):
        place = table.rows[0].place
        tests = _tests_of_config(place, config)
        prompts = [] if has_template else _prompts(place, config.get("prompts") or [])
        read = ("tests", "defaultTest", "prompts" if prompts else "")
        table = replace(table, unread=[name for name in config if name not in read])
    elif any(_EXPECTED.match(name) for row in table.rows[:1] for name in row.cells):
        tests, prompts = [Row(place, _test_of_line(cells)) for place, cells in table.rows], []
    elif any("vars" in row.cells and "assert" in row.cells for row in table.rows):
        tests, prompts = table.rows, []
    else:
        return table
    converted, size = replace(table, rows=[]), 0
    for number, (place, test) in enumerate(tests, 1):
        try:
            rows = [Row(place, cells) for cells in _rows_of_test(test, prompts)]
        except ValueError as error:
            converted.faults.append(f"{place}: {error}.")
            continue
        if len(prompts) > 1:  # One test under several prompts is one question, paraphrased.
            rows = [Row(place, {"group": f"test-{number}"} | cells) for _, cells in rows]
        converted.rows += rows
        size += sum(len(str(row.cells)) for row in rows)
        if size > limits.SET_BYTES or len(converted.rows) > limits.SET_PROBES:
            raise too_large(place)
    return converted


def _tests_of_config(place: str, config: dict[str, Any]) -> list[Row]:
    tests, default = config["tests"], config.get("defaultTest") or {}
    if not isinstance(tests, list) or not all(isinstance(t, dict) for t in [default, *tests]):
        raise UsageError(
            f"{place}: its tests are in other files, and import opens only the one that it is "
            "given. Paste them in, or import each with its prompt as --prompt-template."
        )
    if config.get("scenarios"):
        raise UsageError(f"{place}: scenarios cannot be imported. Write them out as tests.")
    return [Row(f"{place}: test {n}", _with_default(t, default)) for n, t in enumerate(tests, 1)]


def _with_default(test: dict[str, Any], default: dict[str, Any]) -> dict[str, Any]:
    merged = default | test
    for name in default.keys() & test.keys():
        if isinstance(default[name], dict) and isinstance(test[name], dict):
            merged[name] = default[name] | test[name]
    options = merged.get("options")
    if not (isinstance(options, dict) and options.get("disableDefaultAsserts")):
        lists = [each.get("assert") or [] for each in (default, test)]
        merged["assert"] = [a for each in lists for a in (each if type(each) is list else [each])]
    return merged


def _prompts(place: str, prompts: Any) -> list[Any]:
    found = []
    for prompt in prompts if isinstance(prompts, list) else [prompts]:
        raw = prompt.get("raw") if isinstance(prompt, dict) else prompt
        if not is_conversation(raw) and (
            not isinstance(raw, str) or re.fullmatch(r"\w+://.*|[\w/.*:-]+\.\w[\w:]*", raw)
        ):
            raise UsageError(
                f"{place}: a prompt is in another file, and import opens only the one that it "
                "is given. Give its text as --prompt-template."
            )
        found.append(structured(raw) if is_conversation(raw) else raw)
    return found


def _test_of_line(cells: dict[str, Any]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "assert": [], "metadata": {}}
    for name, cell in cells.items():
        if _EXPECTED.match(name):
            test["assert"].append(cell)
        elif name.startswith("__metadata:"):
            test["metadata"][name.partition(":")[2].removesuffix("[]")] = cell
        elif not name.startswith("__"):
            test["vars"][name] = cell
        elif not is_blank(cell):
            test[name[2:].partition(":")[0]] = cell
    return test


def _rows_of_test(test: dict[str, Any], prompts: list[Any]) -> Iterator[dict[str, Any]]:
    variables, options = test.get("vars") or {}, test.get("options") or {}
    if not isinstance(variables, dict) or not isinstance(options, dict):
        raise ValueError("vars and options must be written out here. Paste them in")
    test = options | test
    for name in _CHANGE_THE_RESULT:
        if test.get(name):
            raise ValueError(f"a probe cannot hold the test's {name}. Remove it")
    if str(test.get("threshold", 1)) not in ("1", "1.0", "None"):
        raise ValueError("every assertion must pass here. Remove the test's threshold")
    if prompts and test.get("prompts"):
        raise ValueError("a test cannot choose its prompts here. Import each prompt's tests apart")
    shared = {name: test[name] for name in ("metadata", "id") if test.get(name)}
    shared |= {f"metadata.{name}": test[name] for name in ("description", "metric") if name in test}
    shared |= {f"__{name}": test[name] for name in ("prefix", "suffix") if test.get(name)}
    for values in _combinations(variables, not test.get("disableVarExpansion")):
        in_checks: set[str] = set()
        cells = shared | {"assert": _rendered(test.get("assert"), values, in_checks)}
        if not prompts:
            yield values | cells
        for prompt in prompts:
            used = set(in_checks)
            rendered = _rendered(prompt, values, used)
            unused = {f"metadata.var {name}": values[name] for name in values if name not in used}
            yield cells | unused | {"prompt": rendered}


def _combinations(variables: dict[str, Any], expand: bool) -> Iterator[dict[str, Any]]:
    """promptfoo runs a test once for each text in a variable's list."""
    choices = [
        value if expand and type(value) is list and value and type(value[0]) is str else [value]
        for value in variables.values()
    ]
    for value in (each for values in choices for each in values):
        if isinstance(value, str) and value.startswith("file://"):
            raise ValueError(f"import opens no other file, such as {value!r}. Paste its text in")
    if math.prod(map(len, choices)) > _MOST_COMBINATIONS:
        raise ValueError(f"its vars make over {_MOST_COMBINATIONS:,} tests. Split it")
    for values in product(*choices):
        yield dict(zip(variables, values, strict=True))


def _rendered(value: Any, variables: dict[str, Any], used: set[str]) -> Any:
    """With each `{{name}}` filled in and added to `used`."""

    def text_of(field: re.Match[str]) -> str:
        first, *inner = (field[1] or "").strip().split(".")
        found: Any = variables
        for name in (first, *inner):
            if not isinstance(found, dict) or name not in found:
                raise ValueError(
                    f"{field[0]!r} is not a variable of this test, and import runs no template "
                    "logic. Write it out, or give --prompt-template"
                )
            found = found[name]
        used.add(first)
        return jsonio.dumps(found) if isinstance(found, dict | bool) else as_text(found)

    if isinstance(value, dict):
        return {name: _rendered(each, variables, used) for name, each in value.items()}
    if isinstance(value, list):
        return [_rendered(each, variables, used) for each in value]
    return _VARIABLE.sub(text_of, value) if isinstance(value, str) else value
