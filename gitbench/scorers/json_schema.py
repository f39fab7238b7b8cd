"""The `json_schema` scorer."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from gitbench.errors import CallError, ProbeError
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.json_values import json_in
from gitbench.scorers.scores import mark

_SAMPLES: tuple[Any, ...] = (None, 0, "", [], {})


class JsonSchema(Scorer):
    """The reply is JSON that the schema accepts."""

    version = 2

    type: Literal["json_schema"]
    schema_: dict[str, Any] = Field(
        alias="schema", description="The JSON Schema that must accept the reply."
    )
    whole: bool = Field(False, description="No prose or code fence may surround the JSON.")

    def check_name(self) -> str:
        return self.type

    def problems(self) -> Iterator[str]:
        try:
            for sample in _SAMPLES:
                self._violation(sample, 0)
        except ProbeError as error:
            yield from error.problems
        except CallError as error:
            yield f"scoring.schema: {error}."

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        found = json_in(reply, self.whole)
        if isinstance(found, str):
            return mark(0, None, found)
        violation = self._violation(found.value, len(found.text))
        return mark(violation is None, found.text, violation or "the schema accepts it")

    @cached_property
    def _schema_text(self) -> str:
        return json.dumps(self.schema_, sort_keys=True)

    def _violation(self, value: Any, length: int) -> str | None:
        # Reading a probe does not need jsonschema, which is slow to import.
        from gitbench.scorers.schema_run import first_violation

        return first_violation(self._schema_text, value, length)
