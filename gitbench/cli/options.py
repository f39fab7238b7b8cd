"""Flags and environment variables, made from the options that `gitbench/options.py` declares."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gitbench.cli.output import note, progress_bar
from gitbench.errors import UsageError
from gitbench.options import (
    SERVER_ONLY,
    JudgeOptions,
    ModelOptions,
    Option,
    declared,
    flag_of,
    overlay,
)

if TYPE_CHECKING:
    from gitbench.persona.load import PersonaSource

F = TypeVar("F", bound=Callable[..., Any])
Given = dict[str, Any]

PATH = click.Path(path_type=Path)
_TYPES: dict[str, click.ParamType[Any]] = {"whole": click.INT, "number": click.FLOAT, "path": PATH}
_REPEATABLE = ("list", "pairs", "margins")

key_option = click.option("--key", metavar="FILE", help="An Ed25519 SSH key to sign with.")


def flags(group: Any, *, leave_out: Sequence[str] = ()) -> Callable[[F], F]:
    """A flag for each option of a group. Read them with `keywords`."""
    options = {name: o for name, o in declared(group).items() if name not in leave_out}
    return together(*(_flag(name, o) for name, o in options.items() if o.kind != "margins"))


def _flag(name: str, option: Option) -> Callable[[F], F]:
    names = (flag_of(option.flag or name), name)
    if option.kind == "switch":
        return click.option(*names, is_flag=True, default=None, help=option.help)
    metavar, text = option.metavar, option.help
    if name == "margin":
        metavar, text = "X|TAG=X", f"{text} With a tag, that tag must hold too; repeatable."
    elif option.kind in _REPEATABLE:
        text = f"{text.removesuffix('.')}; repeatable."
    # Every flag collects its repeats, so that giving one twice can be refused.
    return click.option(*names, metavar=metavar, help=text, multiple=True)


def keywords(group: Any, given: Given) -> Given:
    """The library's keywords for the flags in `given`, and for the environment's choices."""
    options = declared(group)
    if margins := given.get("margin"):
        given["margin"] = [text for text in margins if "=" not in text]
        given["tag_margins"] = [text for text in margins if "=" in text]
    typed = {
        name: _value(name, option, flag_of(option.flag or name), given[name])
        for name, option in options.items()
        if given.get(name)
    }
    chosen = overlay(_from_environment(options, "use" in typed), typed)
    for role in ("", "judge_"):
        if role + "url" not in chosen and "use" not in chosen:
            for name in (role + name for name in SERVER_ONLY):
                if name not in typed:  # Such a variable may be set for another command's server.
                    chosen.pop(name, None)
    return chosen | {"notify": note, "progress": progress_bar()}


def _from_environment(options: dict[str, Option], model_is_named: bool) -> Given:
    """A model of `gitbench.toml` is described there, so only the judge's variables then count."""
    names = [*declared(JudgeOptions), *([] if model_is_named else declared(ModelOptions))]
    found = {}
    for name in names:
        variable = f"GITBENCH_{name.upper()}"
        if name in options and (text := os.environ.get(variable)):
            option = options[name]
            texts = text.split() if option.kind == "pairs" else [text]
            if option.kind != "switch":
                found[name] = _value(name, option, variable, texts)
    return found


def _value(name: str, option: Option, source: str, texts: Any) -> Any:
    if option.kind == "switch":
        return True
    if option.kind == "list":
        return list(texts)
    if option.kind in _REPEATABLE:
        pairs = [_pair(name, option, source, text) for text in texts]
        if len(dict(pairs)) < len(pairs):
            raise UsageError(f"{source} sets one name twice. Give each once.")
        return dict(pairs)
    if len(texts) > 1:
        hint = " To compare several models, name them in gitbench.toml and repeat --use."
        raise UsageError(
            f"{source} is given {len(texts)} times. Give it once."
            + (hint if name in ("cmd", "url", "model", "python") else "")
        )
    return _converted(_TYPES.get(option.kind, click.STRING), source, texts[0])


def _converted(kind: click.ParamType[Any], source: str, text: str) -> Any:
    try:
        return kind.convert(text, None, None)
    except click.BadParameter as error:
        raise UsageError(f"{source}: {error.message}") from None


def _pair(name: str, option: Option, source: str, text: str) -> tuple[str, Any]:
    if option.kind == "margins":
        tag, _, margin = text.rpartition("=")
        return tag, _converted(click.FLOAT, source, margin)
    key, equals, value = text.partition("=")
    if not (key and equals):  # The text is not repeated: it may be a secret.
        raise UsageError(f"{source} is written {option.metavar}.")
    if not name.endswith("param"):
        return key, value
    from gitbench import jsonio

    try:
        return key, jsonio.loads(value)
    except ValueError:
        return key, value


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def persona_options(*, required: bool) -> Callable[[F], F]:
    return together(
        click.option("--persona", type=PATH, metavar="DIR", required=required, help="Its folder."),
        click.option("--persona-file", type=PATH, help="In place of its persona.yaml."),
        click.option("--constitution", type=PATH, help="In place of its constitution.md."),
        click.option("--wake-cmd", metavar="COMMAND", help="Prints the constitution."),
    )


def take_persona(given: Given) -> "PersonaSource | None":
    parts = [given.pop(name) for name in ("persona", "persona_file", "constitution", "wake_cmd")]
    if not any(parts):
        return None
    from gitbench.persona.load import PersonaSource

    return PersonaSource(*parts)
