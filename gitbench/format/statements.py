"""Records that measure nothing: who may write, and statements about other records."""

from typing import Annotated, Literal

from pydantic import Field

from gitbench.format.figures import Dimension
from gitbench.format.model import Model
from gitbench.format.record import TOKEN, BaseRecord, Count, Name, ObjectId, PublicKey, Sha256

AUTHORITY = ("genesis", "appointment", "grant", "removal")

Share = Annotated[float, Field(ge=0, le=1)]


class Genesis(BaseRecord):
    """The root. It names the first owners."""

    kind: Literal["genesis"] = "genesis"
    owners: list[PublicKey] = Field(
        min_length=1, max_length=100, description="The first owners' public keys."
    )
    nonce: Sha256 = Field(description="Random, so that no two ledgers share an identity.")


class Appointment(BaseRecord):
    """An owner makes a key an owner."""

    format: Literal[2] = 2
    kind: Literal["appointment"] = "appointment"
    key: PublicKey = Field(description="The new owner's public key.")
    name: Name | None = Field(default=None, description="A name to show for that key.")


class Grant(BaseRecord):
    """An owner admits a writer."""

    kind: Literal["grant"] = "grant"
    key: PublicKey = Field(description="The new writer's public key.")
    name: Name | None = Field(default=None, description="A name to show for that key.")


class Removal(BaseRecord):
    """An owner removes a writer or an owner, for good."""

    kind: Literal["removal"] = "removal"
    key: PublicKey = Field(description="The public key that is removed.")


class Close(BaseRecord):
    """Releases a registration's probes from the hook."""

    kind: Literal["close"] = "close"
    of: ObjectId = Field(description="The commit of the baseline that is closed.")


class Reveal(BaseRecord):
    """Publishes the evidence of a sealed record."""

    kind: Literal["reveal"] = "reveal"
    of: ObjectId = Field(description="The commit of the sealed record.")

    def paths(self) -> None:
        return None


class PublicRoot(Model):
    """A certificate among Mozilla's roots."""

    name: Name = Field(description="The certificate's name.")
    sha256: Sha256 = Field(description="The certificate's hash.")


class Stamp(BaseRecord):
    """An RFC 3161 token over the bytes of an earlier commit."""

    kind: Literal["stamp"] = "stamp"
    of: ObjectId = Field(description="The commit that was timestamped.")
    authority: Name = Field(description="The host that was asked.")
    public_root: PublicRoot | None = Field(
        default=None, description="Where the token led when it was made, if to a public root."
    )

    def paths(self) -> set[str]:
        return {TOKEN}


class Prediction(BaseRecord):
    """A persona score, stated before it is measured."""

    kind: Literal["prediction"] = "prediction"
    persona_id: Name = Field(description="The persona's ID.")
    substrate: Name = Field(description="The model that the prediction is about.")
    mfs: Share = Field(description="The expected fidelity score.")
    aa: Share | None = Field(
        default=None, description="The expected Axiom Adherence, if one was stated."
    )
    dr: Share | None = Field(
        default=None, description="The expected Drift Rate, if one was stated."
    )
    dmr: Share | None = Field(
        default=None, description="The expected Dark Matter Recall, if one was stated."
    )
    within: Share = Field(description="How far a measured figure may lie from the expected one.")
    weights: dict[Dimension, Share] = Field(description="The persona's, when it was predicted.")
    dimensions: list[Dimension] | None = Field(
        description="Those that a run must have to test it. Null, in format 1, lets any run."
    )
    probe_counts: dict[Dimension, Count] | None = Field(
        default=None,
        description="The size of the persona's own set. Null unless it is about that set.",
    )
    probes_seal: Sha256 | None = Field(
        default=None,
        description="Of the evidence that names its probes. Null if it names none, as in format 1.",
    )


class PredictedProbes(Model):
    """A prediction's `evidence.json`."""

    salt: Sha256
    digests: list[ObjectId]
