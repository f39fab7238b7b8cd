"""Every option of the commands that call a model, declared once.

Each is a keyword of the library and a flag of the same name. `ModelOptions` and `JudgeOptions` are
also the keys of `gitbench.toml` and have environment variables, and those marked `agent` are
arguments of the MCP tools.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_args, get_type_hints

from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.notes import Notify

DEFAULT_MARGIN = 0.05

WAYS = ("cmd", "url", "python")
"""A model or judge is reached in one of these."""
SERVER_ONLY = (
    *("model", "api", "api_key_env", "header", "param"),
    *("temperature", "top_p", "max_tokens", "seed"),
)

Kind = Literal["switch", "text", "whole", "number", "path", "list", "pairs", "margins"]


class Option(NamedTuple):
    kind: Kind
    metavar: str
    help: str
    agent: bool = False
    """An agent may give it through MCP. It is never a command, a URL or a key."""
    flag: str | None = None
    """Where the flag is not named as the keyword is."""


class ModelOptions(TypedDict, total=False):
    """How to reach the model under test, and what to record of it."""

    cmd: Annotated[str, Option("text", "COMMAND", "A shell command: prompt in, answer out.")]
    cmd_json: Annotated[bool, Option("switch", "", "The command reads and writes JSON.")]
    python: Annotated[str, Option("text", "FILE:FUNCTION", "Your own function, run in process.")]
    url: Annotated[str, Option("text", "BASE", "A server's API, usually ending in /v1.")]
    model: Annotated[str, Option("text", "NAME", "The model to ask at --url.")]
    api: Annotated[str, Option("text", "chat|responses|anthropic", "Its protocol; default chat.")]
    header: Annotated[Mapping[str, str], Option("pairs", "NAME=VALUE", "A header, kept secret.")]
    api_key_env: Annotated[str, Option("text", "NAME", "The variable with the server's key.")]
    system: Annotated[StrPath, Option("path", "FILE", "A file with the system prompt.")]
    temperature: Annotated[float, Option("number", "X", "For --url.")]
    top_p: Annotated[float, Option("number", "X", "For --url.")]
    max_tokens: Annotated[int, Option("whole", "N", "For --url.")]
    seed: Annotated[int, Option("whole", "N", "For --url.")]
    param: Annotated[Mapping[str, Any], Option("pairs", "NAME=VALUE", "A field of the request.")]
    input_price: Annotated[float, Option("number", "X", "For a million tokens in.")]
    output_price: Annotated[float, Option("number", "X", "For a million tokens out.")]
    substrate: Annotated[
        str | None, Option("text", "NAME", "What to call the model in the record.", agent=True)
    ]
    jobs: Annotated[int | None, Option("whole", "N", "Calls at once: 8 for --url, else 1.")]
    timeout: Annotated[float | None, Option("number", "SECONDS", "The longest a call may take.")]


class JudgeOptions(TypedDict, total=False):
    """How to reach the judge. Each is the model's option of that name."""

    judge_cmd: Annotated[str, Option("text", "COMMAND", "A command that judges replies.")]
    judge_python: Annotated[str, Option("text", "FILE:FUNCTION", "A function that judges them.")]
    judge_url: Annotated[str, Option("text", "BASE", "A server that judges them.")]
    judge_model: Annotated[str, Option("text", "NAME", "The model to ask at --judge-url.")]
    judge_api: Annotated[str, Option("text", "chat|responses|anthropic", "Its protocol.")]
    judge_header: Annotated[Mapping[str, str], Option("pairs", "NAME=VALUE", "A header for it.")]
    judge_api_key_env: Annotated[str, Option("text", "NAME", "The variable with its key.")]
    judge_param: Annotated[
        Mapping[str, Any], Option("pairs", "NAME=VALUE", "A field of the judge's request.")
    ]
    embedding_model: Annotated[
        StrPath | None, Option("path", "DIR", "A local model for `similarity` probes.")
    ]


class AskOptions(ModelOptions, JudgeOptions, total=False):
    """Of everything that calls a model."""

    use: Annotated[
        str | Sequence[str] | None, Option("list", "NAME", "A model of gitbench.toml.", agent=True)
    ]
    scorers: Annotated[
        Mapping[str, Callable[..., Any] | str],
        Option("pairs", "NAME=FILE:FUNCTION", "Binds a `custom` scorer.", flag="scorer"),
    ]
    runner: Any
    """A runner or a function, in place of the options that say how to reach a model."""
    judge: Any
    """The same, for the judge."""
    table_name: str
    """Names the model where `substrate` does not. Unlike that, it does not vouch for a resume."""
    config: Any
    """What `read_config` read earlier, in place of today's `gitbench.toml`."""
    notify: Notify | None
    """Told what the user should know, as it comes up."""
    progress: Callable[[int, int], None] | None
    """Told how many replies of how many are in."""


class RunOptions(AskOptions, total=False):
    """Of everything that commits a measurement."""

    resume: Annotated[bool, Option("switch", "", "Continue an unfinished run.", agent=True)]
    allow_errors: Annotated[
        bool, Option("switch", "", "Commit even with probes unanswered.", agent=True)
    ]
    allow_mixed_models: Annotated[
        bool, Option("switch", "", "Go on when the server names several models.", agent=True)
    ]
    key: Annotated[StrPath | None, Option("text", "FILE", "An Ed25519 SSH key to sign with.")]
    preload: Sequence[str]
    """Modules that the caller needs afterwards. They are imported while replies are awaited."""
    same_part: bool
    """With `resume`: the run was not interrupted, and only goes on, as in a round of MCP."""


class PlanOptions(TypedDict, total=False):
    """The rule for judging later comparisons."""

    hypothesis: Annotated[
        str | None, Option("text", "TEXT", "What you expect of the change.", agent=True)
    ]
    margin: Annotated[
        float | None,
        Option(
            "number",
            "X",
            f"The largest acceptable drop, from 0 to 1; default {DEFAULT_MARGIN}.",
            agent=True,
        ),
    ]
    tag_margins: Annotated[
        Mapping[str, float],
        Option("margins", "TAG=X", "Tags that must each hold too.", agent=True, flag="margin"),
    ]
    max_cost: Annotated[
        float | None,
        Option("number", "RATIO", "The highest acceptable cost, after over before.", agent=True),
    ]
    alpha: Annotated[float, Option("number", "A", "Two-sided; default 0.05.", agent=True)]
    repeats: Annotated[int, Option("whole", "K", "Ask each probe K times.", agent=True)]


class LogOptions(TypedDict, total=False):
    """Of another tool's log."""

    provider: Annotated[str, Option("text", "NAME", "Which model, in a file of several.")]


PERSONA_PROBES = Option("path", "PATH", "In place of the persona's probes/.")
METRIC = Option("text", "NAME[=WORST..BEST]", "Which of a log's scores counts.")


class RegisterOptions(PlanOptions, RunOptions, LogOptions, total=False):
    source: Annotated[
        StrPath | None,
        Option(
            "text", "FILE|REF", "Take the replies from a log, outputs or a record.", flag="from"
        ),
    ]
    metric: Annotated[str, METRIC]
    without: Annotated[
        str | Sequence[str],
        Option("list", "max-cost|tag:TAG", "A part of the plan not to keep, with --from REF."),
    ]
    sequential: Annotated[
        bool, Option("switch", "", "Let compare stop once the verdict is settled.", agent=True)
    ]
    sealed: Annotated[
        bool, Option("switch", "", "Publish a commitment, and keep the evidence back.", agent=True)
    ]
    public: Annotated[bool, Option("switch", "", "Do not seal probes that only may be secret.")]


class CompareOptions(RunOptions, LogOptions, total=False):
    source: Annotated[
        StrPath | None,
        Option("text", "FILE", "Take the replies from a log or from outputs.", flag="from"),
    ]
    without: Annotated[
        str | Sequence[str],
        Option("list", "SETTING", "A registered setting to leave out on purpose.", agent=True),
    ]


class BenchmarkOptions(PlanOptions, RunOptions, total=False):
    label: Annotated[
        str | None, Option("text", "NAME", "A name to compare against later.", agent=True)
    ]
    probes: Annotated[
        str | Sequence[str] | None,
        Option("list", "aa|dr|dmr|all", "The dimensions to run; default aa and dmr.", agent=True),
    ]
    persona_probes: Annotated[Any, PERSONA_PROBES]
    control: Annotated[
        bool, Option("switch", "", "Also ask the recall probes with no constitution.", agent=True)
    ]
    public: Annotated[bool, Option("switch", "", "Do not seal the probes and replies.", agent=True)]


class _Predicted(TypedDict):
    substrate: Annotated[str, Option("text", "NAME", "As the run will name the model.", agent=True)]
    mfs: Annotated[float, Option("number", "X", "The score you expect, from 0 to 1.", agent=True)]


class PredictOptions(_Predicted, total=False):
    aa: Annotated[float, Option("number", "X", "The Axiom Adherence you expect.", agent=True)]
    dr: Annotated[float, Option("number", "X", "The Drift Rate you expect.", agent=True)]
    dmr: Annotated[float, Option("number", "X", "The Dark Matter Recall you expect.", agent=True)]
    within: Annotated[float, Option("number", "X", "The error allowed; default 0.1.", agent=True)]
    probes: Annotated[
        str | Sequence[str] | None,
        Option(
            "list", "aa|dr|dmr|all", "The dimensions that it is about; default all.", agent=True
        ),
    ]
    persona_probes: Annotated[Any, PERSONA_PROBES]


class DiffOptions(PlanOptions, total=False):
    metric: Annotated[str, METRIC._replace(agent=True)]
    provider: Annotated[
        str | Sequence[str], Option("list", "NAME", "promptfoo's: before, then after.", agent=True)
    ]


@cache
def declared(group: Any) -> dict[str, Option]:
    """The options of a group that can be typed, by keyword."""
    hints = get_type_hints(group, include_extras=True)
    return {
        name: get_args(hint)[1] for name, hint in hints.items() if hasattr(hint, "__metadata__")
    }


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_names(given: str | Sequence[str] | None) -> list[str]:
    """The value of a `list` option, which the library also takes as one string."""
    return [given] if isinstance(given, str) else list(given or ())


def overlay(weak: Mapping[str, Any], strong: Mapping[str, Any]) -> dict[str, Any]:
    """Two sources of options as one. If the stronger reaches a model another way, that way wins."""
    merged = dict(weak)
    for role in ("", "judge_"):
        chosen = {way for way in WAYS if role + way in strong}
        if chosen:
            dropped = [way for way in WAYS if way not in chosen]
            if "url" not in chosen:
                dropped += SERVER_ONLY
            if "cmd" not in chosen:
                dropped.append("cmd_json")
            for name in dropped:
                merged.pop(role + name, None)
    for name, value in strong.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = {**merged[name], **value} if both_tables else value
    return merged


def refuse_log_options(options: Mapping[str, Any]) -> None:
    """For a run that reads no log."""
    for name in ("metric", "provider"):
        if options.get(name) is not None:
            raise UsageError(f"{flag_of(name)} applies only with --from and another tool's log.")


def refuse_without(options: Mapping[str, Any]) -> None:
    """For a registration that keeps no earlier plan."""
    if options.get("without"):
        raise UsageError("--without applies only with --from and an earlier record. Drop it.")


def check_keywords(options: Mapping[str, Any], group: Any) -> None:
    if unknown := sorted(set(options) - group.__optional_keys__):
        known = ", ".join(sorted(group.__optional_keys__))
        raise UsageError(f"Unknown option {unknown[0]!r}. The options are: {known}.")
