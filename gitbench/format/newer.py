"""A record from a newer release, as far as every format promises to keep it readable."""

from pydantic import ConfigDict, Field

from gitbench.format.model import Model
from gitbench.format.record import Count, Name, ObjectId, Sha256
from gitbench.format.run_info import Time


class Standing(Model):
    """What other records depend on: a label is taken, or an attempt was made."""

    model_config = ConfigDict(extra="ignore")

    kind: Name
    label: Name | None = None
    against: ObjectId | None = None
    attempt: Count | None = None
    abandoned: Count = 0


class NewerRecord(Standing):
    """Its hashes can be checked. What it claims cannot."""

    format: int = Field(ge=1)
    timestamp: Time
    files: dict[str, Sha256] = Field(default_factory=dict)
    seal: Sha256 | None = None
    public: Standing | None = None
    reason: str
    """What this release does not know. It is not stored."""

    def paths(self) -> None:
        return None
