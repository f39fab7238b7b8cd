"""The base of every stored shape."""

from typing import Any, TypeVar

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


M = TypeVar("M", bound=Model)


def first_fault(error: ValidationError) -> str:
    """The first thing wrong, as `field: reason`."""
    fault = error.errors(include_url=False, include_input=False)[0]
    reason = fault["msg"].removeprefix("Value error, ")
    field = ".".join(map(str, fault["loc"]))
    return f"{field}: {reason}" if field else reason


def read_known(model: type[M], fields: Any) -> tuple[M, str | None]:
    """What this release knows of a stored object, and the first key that it does not know.

    Raises ValueError where what it knows is wrong.
    """
    try:
        return model.model_validate(fields), None
    except ValidationError as error:
        unknown = ".".join(map(str, error.errors()[0]["loc"]))
    try:
        return model.model_validate(fields, extra="ignore"), unknown
    except ValidationError as error:
        raise ValueError(first_fault(error)) from None
