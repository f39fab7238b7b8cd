"""JSON Schemas of the stored shapes. `python -m gitbench.api.schemas DIR` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic.json_schema import models_json_schema

from gitbench.format.codec import KINDS
from gitbench.format.measurements import Measured
from gitbench.format.model import Model
from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.scorers import SCORERS, scorer_class


def schemas() -> dict[str, str]:
    """Each file's text, by name."""
    models: dict[str, type[Model]] = {"probe": Probe, "result": Result, **KINDS}
    files = {}
    for name, model in models.items():
        schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        schema |= model.model_json_schema()
        if model is Probe:
            _list_the_scorers(schema)
        if name in KINDS:
            schema["required"] = ["format", "kind", "timestamp", *schema["required"]]
            schema["properties"]["format"]["description"] = "The version of the ledger format."
            schema["properties"]["kind"]["description"] = "Which kind of record this is."
        _allow_format_1(model, schema)
        files[f"{name}.json"] = json.dumps(schema, indent=2) + "\n"
    return files


def _list_the_scorers(schema: dict[str, Any]) -> None:
    """A probe's model knows only that there is a `scoring`. The registry knows the kinds."""
    kinds, shared = models_json_schema([(scorer_class(name), "validation") for name in SCORERS])
    schema["$defs"] |= shared["$defs"]
    for kind in kinds.values():
        scorer = shared["$defs"][kind["$ref"].rpartition("/")[2]]
        scorer["properties"]["type"]["description"] = "Which scorer this is."
    schema["$defs"]["Scoring"] = {"oneOf": list(kinds.values())}


def _allow_format_1(model: type[Model], schema: dict[str, Any]) -> None:
    """Its records are stored as they were signed, and `format/format_1.py` reads them."""
    properties = schema["properties"]
    if model is Result:
        properties["rejudged"] = properties["rescored"] | {"description": "Format 1's `rescored`."}
    if issubclass(model, Measured):
        versions = ["method", "scorers"]
        properties["rules"] = {"type": "integer", "description": "Format 1's scorer version."}
        schema["required"] = [key for key in schema["required"] if key not in versions]
        schema["if"] = {"properties": {"format": {"const": 2, "description": "In format 2."}}}
        schema["then"] = {"required": versions}


if __name__ == "__main__":
    for file, text in schemas().items():
        Path(sys.argv[1], file).write_bytes(text.encode())
