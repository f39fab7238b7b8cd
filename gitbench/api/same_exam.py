"""Whether a comparison's judge, scorers and settings are those of its registration."""

from collections.abc import Mapping
from typing import Any

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.measurements import Baseline
from gitbench.format.settings import changed_settings, setting_name, settings_of
from gitbench.options import (
    ModelOptions,
    as_names,
    declared,
    flag_of,
)
from gitbench.providers.runner import same_judge
from gitbench.run.setup import Setup
from gitbench.text import one_line


def check_same_scorers(baseline: Baseline, setup: Setup) -> None:
    if (judge := baseline.judge) and not (setup.judge_info and same_judge(judge, setup.judge_info)):
        any_files = judge.model_copy(update={"files_scrypt": None})
        if setup.judge_info and same_judge(any_files, setup.judge_info):
            raise UsageError(
                "The judge is part of the registration, and its code, a module that it imports "
                "or a file that its command names is missing or has other content. Restore it, "
                "or register anew. If the judge writes to that file, end the file's name in .log."
            )
        hashes = {"command_scrypt", "files_scrypt", "code_scrypt"}
        used = judge.model_dump_json(exclude_defaults=True, exclude=hashes)
        raise UsageError(
            f"The judge is part of the registration, and this is not the one it used: {used}. "
            "Give the same command or model, with the same options, or register anew."
        )
    if setup.embedder_name != baseline.embedder:
        raise UsageError(
            f"The registration used the embedding model {baseline.embedder}, not "
            f"{setup.embedder_name}. Give the same with --embedding-model, or register anew."
        )
    for name, source in baseline.functions.items():
        if setup.function_hashes.get(name) != source:
            raise UsageError(
                f"The scorer {name!r} is part of the registration, and its source file or function "
                "has changed since, or a module that it imports. Restore it, or register anew."
            )


def check_settings(
    baseline: Baseline, setup: Setup, options: Mapping[str, Any], candidates: int
) -> None:
    """A setting that is forgotten would be measured as a change in the model."""
    changed = changed_settings(baseline.runner, setup.model_info)
    missing = {name: change.before for name, change in changed.items() if change.after is None}
    without = set(map(setting_name, as_names(options.get("without"))))
    if forgotten := sorted(missing.keys() - without):
        had = [_as_typed(name, missing[name]) for name in forgotten]
        flags = " ".join(f"--without {one_line(name, 60)}" for name in forgotten)
        raise UsageError(
            f"The registration ran with {', '.join(had)}, which this run of {setup.substrate} "
            f"lacks. Give that again or, if leaving it out is the change, add {flags}."
        )
    if unknown := sorted(without - settings_of(baseline.runner).keys()):
        raise UsageError(f"--without {unknown[0]}: the registration has no such setting. Drop it.")
    if candidates == 1 and (given := sorted(without - missing.keys())):
        raise UsageError(f"{given[0]} is both given and named by --without. Drop one.")


def _as_typed(name: str, value: Any) -> str:
    if name == "system":
        return "a system prompt (--system)"
    shown = one_line(value if isinstance(value, str) else jsonio.dumps(value), 60)
    if name in declared(ModelOptions):
        return f"{flag_of(name)} {shown}"
    return f"--param {one_line(name, 60)}={shown}"
