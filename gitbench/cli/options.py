"""Options that several commands share, and the runners that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from gitbench import limits
from gitbench.cli.output import note, progress_bar
from gitbench.errors import UsageError

if TYPE_CHECKING:
    from gitbench.persona.load import PersonaSource
    from gitbench.providers.runner import Runner

F = TypeVar("F", bound=Callable[..., Any])
Given = dict[str, Any]

PATH = click.Path(path_type=Path)


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _from_env(name: str, metavar: str, text: str, **more: Any) -> Callable[[F], F]:
    variable = "GITBENCH_" + name.upper().replace("-", "_")
    return click.option(f"--{name}", metavar=metavar, help=text, envvar=variable, **more)


key_option = click.option("--key", metavar="FILE", help="An Ed25519 SSH key to sign with.")

runner_options = together(
    _from_env("cmd", "COMMAND", "A shell command: prompt on stdin, answer on stdout."),
    _from_env("url", "BASE", "An OpenAI-compatible server, ending in /v1."),
    _from_env("model", "NAME", "The model to ask at --url."),
    _from_env("api-key-env", "NAME", "The variable with the key, if not GITBENCH_API_KEY."),
    _from_env("system", "FILE", "A file with the system prompt.", type=PATH),
    _from_env("temperature", "X", "For --url.", type=float),
    _from_env("top-p", "X", "For --url.", type=float),
    _from_env("max-tokens", "N", "For --url.", type=int),
    _from_env("seed", "N", "For --url.", type=int),
    _from_env("param", "NAME=VALUE", "Another field of the request; repeatable.", multiple=True),
    _from_env("judge-cmd", "COMMAND", "A command that judges `judge` probes."),
    _from_env("judge-url", "BASE", "A server that judges them."),
    _from_env("judge-model", "NAME", "The model to ask at --judge-url."),
    _from_env("judge-api-key-env", "NAME", "The variable with the judge's key."),
    _from_env("judge-param", "NAME=VALUE", "A field of the judge's request.", multiple=True),
    _from_env("embedding-model", "DIR", "A local model for `similarity` probes.", type=PATH),
    _from_env("jobs", "N", "Calls at once: 8 for --url, 1 for --cmd.", type=int),
    _from_env("timeout", "SECONDS", "The longest that one call may take.", type=float),
    key_option,
)

run_options = together(
    runner_options,
    _from_env("substrate", "NAME", "What to call the model in the record."),
    click.option("--resume", is_flag=True, help="Continue an unfinished run."),
    click.option("--allow-errors", is_flag=True, help="Commit even with probes unanswered."),
)

plan_options = together(
    click.option("--hypothesis", metavar="TEXT", help="What you expect of the change."),
    click.option("--margin", type=float, metavar="X", help="The largest acceptable drop, 0-1."),
    click.option("--alpha", type=float, default=0.05, metavar="A", help="Two-sided; default 0.05."),
    click.option("--repeats", type=int, default=1, metavar="K", help="Ask each probe K times."),
)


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


def take_runners(given: Given) -> "Runner | None":
    """Turn the runner options in `given` into the library's keywords. Returns the model."""
    _prefer_flags(given, "cmd", "url")
    _prefer_flags(given, "judge_cmd", "judge_url")
    system = given.pop("system")
    if system is not None:
        from gitbench.files import read_text

        system = read_text(system, limits.PROMPT_FILE_BYTES)
    model_url = given["url"]
    sampling = {name: given.pop(name) for name in ("temperature", "top_p", "max_tokens", "seed")}
    runner = _runner(given, "", sampling, {"system": system})
    given["judge"] = _runner(given, "judge_", {}, _judge_key(given, model_url))
    given |= {"notify": note, "progress": progress_bar()}
    return runner


def required_runner(given: Given) -> "Runner":
    runner = take_runners(given)
    if runner is None:
        raise UsageError('Say how to reach the model: --cmd "COMMAND", or --url BASE --model NAME.')
    return runner


def _typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def _prefer_flags(given: Given, one: str, other: str) -> None:
    """A flag overrides the environment's choice of the other kind of runner."""
    if _typed(one) != _typed(other):
        given[other if _typed(one) else one] = None


def _judge_key(given: Given, model_url: str | None) -> Given:
    """The model's key never goes to a judge on another server."""
    if not given["judge_url"]:
        return {}
    from gitbench.providers.endpoint import parse_url
    from gitbench.providers.secrets import find_key

    judge, model = (parse_url(url) for url in (given["judge_url"], model_url or given["judge_url"]))
    origin = judge.origin if judge else ""
    names = ["GITBENCH_JUDGE_API_KEY"] + ["GITBENCH_API_KEY"] * bool(
        model and model.origin == origin
    )
    return {"api_key": find_key(origin, None, given["judge_api_key_env"], names)}


def _runner(given: Given, role: str, sampling: Given, more: Given) -> "Runner | None":
    names = ("cmd", "url", "model", "api_key_env", "param")
    command, url, model, key_variable, fields = (given.pop(role + name) for name in names)
    flag = "--" + role.replace("_", "-")
    if command is not None and url is not None:
        raise UsageError(f"Give either {flag}cmd or {flag}url, not both.")
    if url is not None:
        from gitbench.providers.http import HttpRunner

        if model is None:
            raise UsageError(f"{flag}url needs {flag}model, the model's name on that server.")
        parameters = dict(map(_field, fields))
        return HttpRunner(
            url, model, api_key_env=key_variable, parameters=parameters, **sampling, **more
        )
    for name in (*(role + name for name in names[2:]), *sampling):
        if _typed(name):
            raise UsageError(f"--{name.replace('_', '-')} applies only with {flag}url.")
    if command is None:
        return None
    from gitbench.providers.command import CmdRunner

    return CmdRunner(command, **more)


def _field(text: str) -> tuple[str, Any]:
    from gitbench import jsonio

    name, equals, value = text.partition("=")
    if not (name and equals):
        raise UsageError("A request field is written NAME=VALUE, such as reasoning_effort=low.")
    try:
        return name, jsonio.loads(value)
    except ValueError:
        return name, value
