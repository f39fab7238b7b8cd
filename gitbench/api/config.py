"""`gitbench.toml`: named models, the judge, custom scorers, the probes and the usual baseline."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.files import read_text
from gitbench.options import JudgeOptions, ModelOptions, Option, declared
from gitbench.providers.secrets import names_a_secret, secrets_in
from gitbench.text import listed

FILE = "gitbench.toml"

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "switch": ((bool,), "true or false"),
    "text": ((str,), "text in quotes"),
    "path": ((str,), "a path in quotes"),
    "whole": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "pairs": ((dict,), 'a table, such as { name = "value" }'),
}
_TOP = {
    "probes": Option("path", "", ""),
    "against": Option("text", "", ""),
    "models": Option("pairs", "", ""),
    "judge": Option("pairs", "", ""),
    "scorers": Option("pairs", "", ""),
}
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")


@dataclass(frozen=True)
class Config:
    """Its paths are absolute. The file's own are read from the folder that it is in."""

    file: Path | None = None
    probes: Path | None = None
    against: str | None = None
    models: dict[str, dict[str, Any]] = field(default_factory=dict)
    judge: dict[str, Any] = field(default_factory=dict)
    """By the names of `JudgeOptions`."""
    scorers: dict[str, str] = field(default_factory=dict)

    def model(self, name: str) -> dict[str, Any]:
        if name in self.models:
            return with_variables(self.models[name])
        if self.file is None:
            raise UsageError(
                f"--use needs a {FILE} with [models.{name}]. `gitbench init` writes one."
            )
        known = f"Use one of {listed(list(self.models))}" if self.models else "Add it"
        raise UsageError(f"{self.file} has no [models.{name}]. {known}.")


def read_config(file: Path | None) -> Config:
    if file is None:
        return Config()
    try:
        fields = tomllib.loads(read_text(file, limits.MIB))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{file} is not valid TOML: {error}.") from None
    top = _table(file, "", fields, _TOP)
    judge_keys = {name.removeprefix("judge_"): o for name, o in declared(JudgeOptions).items()}
    judge = _table(file, "judge.", top.get("judge", {}), judge_keys)
    scorers = top.get("scorers", {})
    if not all(isinstance(function, str) for function in scorers.values()):
        raise UsageError(f'{file}: each of [scorers] is written NAME = "FILE:FUNCTION".')
    return Config(
        file=file,
        probes=top.get("probes"),
        against=top.get("against"),
        models={
            name: _table(file, f"models.{name}.", table, declared(ModelOptions))
            for name, table in top.get("models", {}).items()
        },
        judge={k if k in declared(JudgeOptions) else f"judge_{k}": v for k, v in judge.items()},
        scorers={name: os.path.join(file.parent, function) for name, function in scorers.items()},
    )


def _table(file: Path, where: str, table: Any, known: dict[str, Option]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UsageError(
            f"{file}: {where.rstrip('.')} must be a table. Write [{where.rstrip('.')}]."
        )
    checked: dict[str, Any] = {}
    for written, value in table.items():
        name, place = written.replace("-", "_"), f"{file}: {where}{written}"
        _refuse_secrets(place, name, value)
        if name not in known or name in checked:
            cause = "is given twice" if name in checked else "is no setting"
            raise UsageError(f"{place} {cause}. The settings here are: {', '.join(known)}.")
        types, expected = _TYPES[known[name].kind]
        if type(value) not in types:
            raise UsageError(f"{place} must be {expected}.")
        if known[name].kind == "path":
            value = file.parent / value
        elif name == "python":
            value = os.path.join(file.parent, value)
        checked[name] = value
    return checked


def _refuse_secrets(place: str, name: str, value: Any) -> None:
    """The file is made to be committed."""
    if name in ("api_key", "key", "token"):
        raise UsageError(f"{place} would commit a key. Name its variable with api_key_env.")
    if name == "url" and isinstance(value, str) and secrets_in(value):
        raise UsageError(f"{place} holds a credential. Name its variable with api_key_env.")
    if name == "header" and isinstance(value, dict):
        for header, text in value.items():
            if names_a_secret(header) and not _VARIABLE.search(str(text)):
                raise UsageError(f'{place} would commit a key. Write {header} = "$VARIABLE".')


def with_variables(table: dict[str, Any]) -> dict[str, Any]:
    """A model's or judge's settings, with each `$VARIABLE` in its headers filled in."""

    def value_of(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if not os.environ.get(name):
            raise UsageError(f"A header in {FILE} needs the variable {name}. Export it.")
        return os.environ[name]

    filled = dict(table)
    for key in table.keys() & {"header", "judge_header"}:
        filled[key] = {name: _VARIABLE.sub(value_of, str(v)) for name, v in table[key].items()}
    return filled
