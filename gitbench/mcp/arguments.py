"""What an agent may say to each tool. No argument is a command, a URL or a key."""

from pydantic import Field

from gitbench.format.model import Model


class Measure(Model):
    """Arguments of the tools that call a model."""

    use_host: bool = Field(
        False,
        description="Measure your own model, through Sampling, in place of the one that the "
        "server was started with. Implied if it was started with none.",
    )
    substrate: str | None = Field(None, description="What to call the model in the record.")
    resume: bool = Field(False, description="Continue an unfinished run.")
    allow_errors: bool = Field(False, description="Commit even with probes unanswered.")


class Planned(Measure):
    """Arguments of the tools that register a plan."""

    hypothesis: str | None = Field(None, description="What you expect of the change.")
    margin: float | None = Field(None, description="The largest acceptable drop, from 0 to 1.")
    alpha: float = Field(0.05, description="Two-sided.")
    repeats: int = Field(1, description="How often to ask each probe.")


class Register(Planned):
    """Measure a model before a change, and sign the results and the plan into the ledger."""

    label: str = Field(description="A name for this registration, used once.")
    probes: str = Field("probes", description="A .jsonl file or a folder in the repository.")
    sequential: bool = Field(False, description="Let compare stop once the verdict is certain.")
    sealed: bool = Field(False, description="Publish a commitment, and keep the evidence back.")


class Compare(Measure):
    """Measure after the change, and sign the verdict. Every attempt is recorded."""

    against: str = Field(description="The label or commit of a registration or a benchmark.")
    probes: str | None = Field(None, description="By default, where they were registered from.")
    persona: str | None = Field(None, description="By default, the benchmark's own folder.")


class Benchmark(Planned):
    """Score how faithfully a model carries a persona, and sign that into the ledger."""

    persona: str | None = Field(
        None, description="A folder in the repository. By default, the server's own persona."
    )
    probes: str | None = Field(None, description="aa, dr, dmr or all; by default `aa,dmr`.")
    label: str | None = Field(None, description="A name to compare against later.")
    control: bool = Field(False, description="Also ask the recall probes with no constitution.")
    public: bool = Field(False, description="Do not seal the probes and replies.")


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
    tool.__name__.lower(): tool
    for tool in (Register, Compare, Benchmark, Verify, Log, Show, Status)
}
