"""Records that measure nothing: who may write, and statements about other records."""

from typing import Annotated, Literal

from pydantic import Field

from gitbench.format.figures import Dimension
from gitbench.format.model import Model
from gitbench.format.record import TOKEN, BaseRecord, Name, ObjectId, PublicKey, Sha256

AUTHORITY = ("genesis", "appointment", "grant", "removal")

Share = Annotated[float, Field(ge=0, le=1)]


class Genesis(BaseRecord):
    """The root. It names the first owners."""

    kind: Literal["genesis"] = "genesis"
    owners: list[PublicKey] = Field(min_length=1, max_length=100)
    nonce: Sha256 = Field(description="Random, so that no two ledgers share an identity.")


class Appointment(BaseRecord):
    """An owner makes a key an owner."""

    format: Literal[2] = 2
    kind: Literal["appointment"] = "appointment"
    key: PublicKey
    name: Name | None = None


class Grant(BaseRecord):
    """An owner admits a writer."""

    kind: Literal["grant"] = "grant"
    key: PublicKey
    name: Name | None = None


class Removal(BaseRecord):
    """An owner removes a writer or an owner, for good."""

    kind: Literal["removal"] = "removal"
    key: PublicKey


class Close(BaseRecord):
    """Releases a registration's probes from the hook."""

    kind: Literal["close"] = "close"
    of: ObjectId


class Reveal(BaseRecord):
    """Publishes the evidence of a sealed record."""

    kind: Literal["reveal"] = "reveal"
    of: ObjectId

    def paths(self) -> None:
        return None


class PublicRoot(Model):
    """A certificate among Mozilla's roots."""

    name: Name
    sha256: Sha256


class Stamp(BaseRecord):
    """An RFC 3161 token over the bytes of an earlier commit."""

    kind: Literal["stamp"] = "stamp"
    of: ObjectId
    authority: Name = Field(description="The host that was asked.")
    public_root: PublicRoot | None = Field(
        default=None, description="Where the token led when it was made, if to a public root."
    )

    def paths(self) -> set[str]:
        return {TOKEN}


class Prediction(BaseRecord):
    """A persona score, stated before it is measured."""

    kind: Literal["prediction"] = "prediction"
    persona_id: Name
    substrate: Name
    mfs: Share
    aa: Share | None = None
    dr: Share | None = None
    dmr: Share | None = None
    within: Share
    weights: dict[Dimension, Share] = Field(description="The persona's, when it was predicted.")
    dimensions: list[Dimension] | None = Field(description="Null where any run may test it.")
