"""Values that a user gave, checked before a record holds them."""

from typing import Any

from pydantic import ValidationError

from gitbench.errors import UsageError
from gitbench.format.model import M, first_fault


def from_user(model: type[M], **fields: Any) -> M:
    """Build a stored model from values that a user gave."""
    try:
        return model(**fields)
    except ValidationError as error:
        fault = first_fault(error).replace("Input should", "must").replace("String should", "must")
        hint = " It is a share: 0.05 is five points." if "margin" in fault.partition(":")[0] else ""
        raise UsageError(f"{fault}.{hint}") from None


def checked_name(what: str, name: object) -> str:
    """A label or the like: one short line."""
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 200):
        raise UsageError(f"The {what} must be 1 to 200 printable characters on one line.")
    return name
