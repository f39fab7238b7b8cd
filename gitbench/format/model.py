"""The base of every stored shape."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Model(BaseModel):
    """Strict and closed, so that a signed field is never coerced or silently dropped."""

    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,  # A command pays only for the validators it uses.
    )


def first_fault(error: ValidationError) -> str:
    """The first thing wrong, as `field: reason`."""
    fault = error.errors(include_url=False, include_input=False)[0]
    reason = fault["msg"].removeprefix("Value error, ")
    field = ".".join(map(str, fault["loc"]))
    return f"{field}: {reason}" if field else reason
