"""From a user's options and `gitbench.toml` to the runners that they describe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from gitbench import limits
from gitbench.api.config import FILE, Config, read_config, with_variables
from gitbench.errors import UsageError
from gitbench.files import read_text
from gitbench.format.probe import ProbeSet
from gitbench.ledger.paths import nearest
from gitbench.ledger.store import Store
from gitbench.options import SERVER_ONLY, WAYS, RunOptions, as_names, flag_of, overlay
from gitbench.providers.runner import CallableRunner, Runner
from gitbench.providers.secrets import find_key

_SAMPLING = ("temperature", "top_p", "max_tokens", "seed")


def config_for(store: Store, options: Mapping[str, Any]) -> Config:
    return options.get("config") or read_config(nearest(store, FILE))


def with_runners(
    options: Mapping[str, Any], config: Config, probes: ProbeSet | None, *, shared_key: bool = True
) -> RunOptions:
    """The options, with the model as `runner` and any judge as `judge`. They beat the file.

    With no `probes`, nothing is to be run yet, so there need be no model; nor need there be with a
    `source`. Without `shared_key`, the model's server is not sent GITBENCH_API_KEY.
    """
    given = {name: value for name, value in options.items() if value is not None}
    names = as_names(given.pop("use", None))
    if len(names) > 1:
        raise UsageError(
            "Only `compare` takes several models (`compare_models` in Python). Name one."
        )
    if names:
        given = overlay(config.model(names[0]), given)
        if "url" not in given:  # A server's model has a name of its own.
            given["table_name"] = names[0]
    # The file's judge may need a key, which a run without judged probes should not ask for.
    judged = probes is None or any(probe.scoring.uses("judge") for probe in probes)
    if judged and "judge" not in given:
        given = overlay(with_variables(config.judge), given)
    elif "embedding_model" in config.judge:
        given.setdefault("embedding_model", config.judge["embedding_model"])
    given["scorers"] = config.scorers | dict(given.get("scorers", {}))
    given["config"] = config

    model_url = given.get("url")
    more: dict[str, Any] = {"system": read_system(given)}
    if model_url and not shared_key:
        more["api_key"] = find_key(origin_of(model_url), None, given.get("api_key_env"), ())
    given["runner"] = _runner(given, "", more)
    if probes is not None and given["runner"] is None and "source" not in given:
        raise UsageError(
            'Say how to reach the model: --cmd "COMMAND", --url BASE --model NAME, '
            "--python FILE:FUNCTION or --use NAME."
        )
    given["judge"] = _runner(given, "judge_", _judge_key(given, model_url))
    return cast(RunOptions, given)


def read_system(options: Mapping[str, Any]) -> str | None:
    file = options.get("system")
    return None if file is None else read_text(Path(file), limits.PROMPT_FILE_BYTES)


def _runner(given: dict[str, Any], role: str, more: dict[str, Any]) -> Runner | Any:
    """Takes the options that describe this role's runner out of `given`."""
    names = [role + name for name in (*WAYS, *SERVER_ONLY, "cmd_json", "system")]
    own = {name.removeprefix(role): given.pop(name) for name in names if name in given}
    ready = given.get("judge" if role else "runner")
    if ready is not None:
        if own:
            raise UsageError(f"`{role}{next(iter(own))}` cannot change a ready runner. Drop one.")
        return ready
    ways = [flag_of(role + way) for way in WAYS if way in own]
    if len(ways) > 1:
        raise UsageError(f"Give either {ways[0]} or {ways[1]}, not both.")
    for name in own:
        way = "url" if name in SERVER_ONLY else "cmd" if name == "cmd_json" else None
        if way and way not in own:
            raise UsageError(f"{flag_of(role + name)} applies only with {flag_of(role + way)}.")
    if "url" in own:
        return _server(own, role, more)
    if "cmd" in own:
        from gitbench.providers.command import CmdRunner

        return CmdRunner(own["cmd"], json=bool(own.get("cmd_json")), **more)
    if "python" in own:
        from gitbench.user_code import load_function

        return CallableRunner(load_function(own["python"]), **more)
    return None


def _server(own: dict[str, Any], role: str, more: dict[str, Any]) -> Runner:
    from gitbench.providers.http import HttpRunner

    if "model" not in own:
        url, model = flag_of(role + "url"), flag_of(role + "model")
        raise UsageError(f"{url} needs {model}, the model's name on that server.")
    return HttpRunner(
        own["url"],
        own["model"],
        api=own.get("api", "chat"),
        headers=own.get("header"),
        api_key_env=own.get("api_key_env"),
        parameters=own.get("param"),
        **{name: own[name] for name in _SAMPLING if name in own},
        **more,
    )


def origin_of(url: str) -> str:
    from gitbench.providers.endpoint import parse_url

    server = parse_url(url)
    return server.origin if server else ""


def _judge_key(given: Mapping[str, Any], model_url: str | None) -> dict[str, Any]:
    """The model's key never goes to a judge on another server."""
    if "judge_url" not in given:
        return {}
    origin, names = origin_of(given["judge_url"]), ["GITBENCH_JUDGE_API_KEY"]
    if model_url is None or origin_of(model_url) == origin:
        names.append("GITBENCH_API_KEY")
    return {"api_key": find_key(origin, None, given.get("judge_api_key_env"), names)}
