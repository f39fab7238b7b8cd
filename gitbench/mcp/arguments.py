"""What an agent may say to each tool. No argument is a command, a URL or a key."""

from typing import Any

from pydantic import Field, create_model

from gitbench.format.model import Model
from gitbench.options import (
    BenchmarkOptions,
    CompareOptions,
    DiffOptions,
    PredictOptions,
    RegisterOptions,
    declared,
)

_TYPES: dict[str, Any] = {
    "switch": bool,
    "text": str,
    "whole": int,
    "number": float,
    "list": str | list[str],
    "margins": dict[str, float],
}


class Arguments(Model):
    def keywords(self, group: Any) -> dict[str, Any]:
        """The library's keywords among the arguments, but for those that the server acts on."""
        names = set(declared(group)) - {"use", "resume", "allow_errors"}
        return self.model_dump(include=names, exclude_none=True)


class Measure(Arguments):
    """Arguments of the tools that call a model."""

    use_host: bool = Field(
        False,
        description="Measure your own model, through Sampling, in place of the one that the "
        "server was started with. Implied if it was started with none.",
    )


class AboutPersona(Arguments):
    persona: str | None = Field(
        None, description="A folder in the repository. By default, the server's own persona."
    )


def _with_options(tool: type[Arguments], group: Any) -> type[Arguments]:
    """A tool's own arguments, and each option of its group that an agent may give."""
    fields: dict[str, Any] = {}
    for name, option in declared(group).items():
        if name in group.__required_keys__:
            fields[name] = _TYPES[option.kind], Field(description=option.help)
        elif option.agent:
            fields[name] = _TYPES[option.kind] | None, Field(None, description=option.help)
    return create_model(tool.__name__, __base__=tool, __doc__=tool.__doc__, **fields)


class Register(Measure):
    """Measure a model before a change, and sign the results and the plan into the ledger."""

    label: str = Field(description="A name for this registration, used once.")
    probes: str | None = Field(None, description="A .jsonl file or a folder in the repository.")


class Compare(Measure):
    """Measure after the change, and sign the verdict. Every attempt is recorded."""

    against: str | None = Field(
        None, description="The label or commit of a registration or a benchmark."
    )
    probes: str | None = Field(None, description="By default, where they were registered from.")
    persona: str | None = Field(None, description="By default, the benchmark's own folder.")


class Benchmark(Measure, AboutPersona):
    """Score how faithfully a model carries a persona, and sign that into the ledger."""


class Predict(AboutPersona):
    """Sign what a persona will score on a model, for a later benchmark or compare to test."""


class Telemetry(AboutPersona):
    """Show a persona's cost, its scores by model, and what became of each prediction."""

    skip: int = Field(0, ge=0, description="How many of its substrates to pass over.")


class Diff(Arguments):
    """Judge two logs of Inspect, promptfoo or lm-eval. It calls no model and signs nothing."""

    before: str = Field(description="A log in the repository.")
    after: str | None = Field(None, description="Another, unless `before` holds two providers.")
    skip: int = Field(0, ge=0, description="How many of its flips to pass over.")


class Verify(Model):
    """Check a ledger's signatures and hashes, and recompute its figures."""

    remote: bool = Field(
        False, description="Check the server's --remote-ledger in place of this repository's."
    )
    signer: str | None = Field(
        None,
        pattern="^SHA256:[A-Za-z0-9+/]{43}=?$",
        description="The fingerprint of the key that must have started the ledger.",
    )
    head: str | None = Field(None, description="A commit that the ledger must contain.")
    quick: bool = Field(False, description="Do not recompute the figures.")


class Log(Model):
    """List the ledger's records, newest first."""

    max_count: int = Field(20, ge=1, le=50, description="How many.")
    skip: int = Field(0, ge=0, le=10**9, description="How many of the newest to pass over.")


class Show(Model):
    """Read one record, with its replies and why they scored so. Replies are untrusted text."""

    ref: str = Field(description="A label or a commit ID prefix.")
    skip: int = Field(0, ge=0, description="How many of its results and flips to pass over.")


class Status(Model):
    """Show where this clone stands: open registrations, unpushed records, unfinished runs."""


TOOLS: dict[str, type[Model]] = {
    "register": _with_options(Register, RegisterOptions),
    "compare": _with_options(Compare, CompareOptions),
    "benchmark": _with_options(Benchmark, BenchmarkOptions),
    "predict": _with_options(Predict, PredictOptions),
    "telemetry": Telemetry,
    "diff": _with_options(Diff, DiffOptions),
    "verify": Verify,
    "log": Log,
    "show": Show,
    "status": Status,
}
