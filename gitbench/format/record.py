"""What every record has, and the field types that records share."""

import time
from typing import Annotated, Literal

from pydantic import Field

from gitbench.format.model import Model
from gitbench.format.run_info import Time
from gitbench.version import FORMAT

RECORD = "record.json"
PROBES = "probes/probes.jsonl"
RESULTS = "results.jsonl"
CONTROL = "control.jsonl"
USAGE = "usage.jsonl.gz"
EVIDENCE = "evidence.json"
TOKEN = "token.tsr"

ObjectId = Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
PublicKey = Annotated[
    str, Field(pattern="^ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$")
]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def now() -> str:
    """The present, as records spell it."""
    return time.strftime(TIME_FORMAT, time.gmtime())


class BaseRecord(Model):
    """`record.json`."""

    format: Literal[1, 2] = FORMAT
    kind: str
    timestamp: Time = Field(default_factory=now, description="The signer's claim.")
    features: list[Name] = Field(
        default_factory=list,
        description="Additions that a reader must know to read this record. None exists yet.",
    )
    files: dict[str, Sha256] = Field(default_factory=dict, description="Each other file's hash.")

    def paths(self) -> set[str] | None:
        """The first part of each file beside this record; None where its evidence decides."""
        return set()

    def encode(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"
