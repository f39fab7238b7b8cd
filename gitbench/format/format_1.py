"""What release 0.1 stored, read as today's shapes. The stored bytes are never rewritten."""

from typing import Any

from gitbench.format.probe import FORMAT_2_KEYS, Probe

_MEASURED = ("registration", "benchmark", "comparison")
_SCORERS = (
    *("exact_match", "short_answer", "numeric_tolerance", "choice", "calibration"),
    *("regex", "json_schema", "judge", "similarity"),
)


def record_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """It had one method, and one number, `rules`, for the version of every scorer."""
    if fields.get("kind") not in _MEASURED:
        return fields
    rest = {key: value for key, value in fields.items() if key != "rules"}
    return rest | {"method": 1, "scorers": dict.fromkeys(_SCORERS, fields.get("rules", 1))}


def result_fields(fields: Any) -> Any:
    """Only a judge scored a registered reply again, so the key was named for that."""
    if isinstance(fields, dict) and "rejudged" in fields:
        fields["rescored"] = fields.pop("rejudged")
    return fields


def read_probe(fields: Any, context: object) -> Probe:
    """Keys that have a meaning now were metadata then, and may hold anything."""
    if not isinstance(fields, dict):
        return Probe.model_validate(fields)
    metadata = {key: fields.pop(key) for key in FORMAT_2_KEYS & fields.keys()}
    probe = Probe.model_validate(fields, context=context)
    assert probe.model_extra is not None
    probe.model_extra.update(metadata)
    return probe
