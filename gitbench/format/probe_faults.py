"""What is wrong with a probe, in words for the person who wrote it."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gitbench.format.probe import FORMAT_2_KEYS


def explain(error: ValidationError) -> list[str]:
    """One `field: reason` for each field of a probe that is wrong."""
    faults: dict[str, str] = {}
    for fault in error.errors(include_url=False):
        faults.setdefault(_field(fault), _reason(fault))
    for key in faults.keys() & FORMAT_2_KEYS:
        faults[key] += ". If it is only a note of yours, give the key another name"
    return [f"{field}: {reason}." if field else f"{reason}." for field, reason in faults.items()]


def _field(fault: ErrorDetails) -> str:
    """The path to the fault, up to where pydantic starts to name the members of a union."""
    path: list[str] = []
    for part in map(str, fault["loc"]):
        if path and ("[" in part or "-" in part or part in ("str", "int", "float", "bool")):
            break
        path.append(part)
    if fault["type"] == "extra_forbidden":
        path = list(map(str, fault["loc"]))
    return ".".join(path if path[:1] == ["scoring"] else path[:1])


def _reason(fault: ErrorDetails) -> str:
    match fault["type"]:
        case "missing":
            return "missing. Add it"
        case "extra_forbidden":
            return "this scorer has no such key. Fix its spelling or move it out of scoring"
        case "too_short" if fault["ctx"]["min_length"] == 1 and fault["loc"][0] == "scoring":
            return "must not be empty"
        case "model_type" | "model_attributes_type":
            return "must be a JSON object"
        case "int_type" if fault["loc"][-1] != "int" and fault["loc"][-1] != "constrained-int":
            return "must be a whole number, without quotes"
        case "int_type" if fault["loc"][0] == "scoring":
            negative = type(fault["input"]) is float
            return "must not be negative" if negative else "must be a number, without quotes"
        case _:
            return fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
