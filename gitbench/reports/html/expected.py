"""What a probe's rule asks for, in words. A scorer that is not named here shows its settings."""

from typing import Any

from gitbench import jsonio
from gitbench.format.reply import ToolCall
from gitbench.format.scoring import Scoring


def expected_of(scoring: Scoring) -> str:
    """One line for each check."""
    return _rule(scoring.model_dump(mode="json", exclude_defaults=True, by_alias=True))


def _rule(rule: dict[str, Any]) -> str:
    settings = dict(rule)
    kind = settings.pop("type")
    if kind == "all":
        words = "\n".join(map(_rule, settings.pop("checks")))
    elif kind == "not":
        words = "NOT " + _rule(settings.pop("check")).replace("\n", " and ")
    elif kind == "tool_calls" and "calls" in settings:
        words = ", ".join(map(_call, settings.pop("calls"))) or "no tool call"
    elif kind == "contains":
        joiner = " and " if settings.pop("match", None) == "all" else " or "
        words = f"contains {_either(settings.pop('text'), joiner)}"
    elif kind == "calibration" and not settings.pop("answerable"):
        words = "declines to answer"
    elif "answer" in settings:
        words = _either(settings.pop("answer"), " or ")
    else:
        words = kind
    return words + _settings(settings)


def _either(values: Any, joiner: str) -> str:
    return joiner.join(map(jsonio.dumps, values if isinstance(values, list) else [values]))


def _call(call: dict[str, Any]) -> str:
    settings = dict(call)
    name, arguments = settings.pop("name"), settings.pop("arguments", None)
    shown = name if arguments is None else ToolCall(name=name, arguments=arguments)
    return f"calls {shown}{_settings(settings)}"


def _settings(settings: dict[str, Any]) -> str:
    pairs = [f"{name} {jsonio.dumps(value)}" for name, value in settings.items()]
    return f" ({', '.join(pairs)})" if pairs else ""
