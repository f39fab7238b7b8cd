"""The `custom` scorer: the user's own Python function."""

import inspect
import traceback
from copy import deepcopy
from numbers import Real
from typing import Any, Literal

from pydantic import ConfigDict, Field

from gitbench.errors import CallError, UsageError
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import Scoring, Text
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.scores import mark


class Custom(Scorer):
    """The user's `function(probe, reply)` gives a bool, or 0 to 1. Other keys are the user's."""

    model_config = ConfigDict(extra="allow")

    version = 1
    needs = "function"
    pass_fail = False

    type: Literal["custom"]
    name: Text = Field(description="The name that `--scorer` binds to a function.")

    def check_name(self) -> str:
        return f"custom {self.name}"

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        if callable(helpers.functions.get(self.name)):
            return None
        return (
            f"is scored by your function {self.name!r}. Give --scorer {self.name}=FILE:FUNCTION, "
            f"or scorers={{{self.name!r}: function}} in Python"
        )

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        if missing := self.missing_helper(probe, helpers):
            raise UsageError(f"This probe {missing}.")
        # The function gets copies, since the probe and the reply are stored afterwards.
        own = OwnKeys.model_validate(self.model_dump())
        copies = deepcopy((probe.model_copy(update={"scoring": own}), reply))
        try:
            value = helpers.functions[self.name](*copies)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() and pytest.fail() are no Exception.
            message = f"the scorer {self.name!r} raised {type(error).__name__}"
            raise CallError(message, detail=traceback.format_exc(limit=-5)) from None
        points = self._points(value)
        return mark(points, None, f"the scorer {self.name!r} gives {points:g}")

    def _points(self, value: Any) -> float:
        if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
            value = value.item()  # numpy's bool is no number.
        if isinstance(value, Real) and not value < 0 and value <= 1:
            return float(value)
        if inspect.iscoroutine(value):
            value.close()
        kind = "a number outside that range" if isinstance(value, Real) else type(value).__name__
        raise CallError(f"the scorer {self.name!r} must return a bool or 0 to 1, but gave {kind}")


class OwnKeys(Scoring):
    """A `custom` rule as its function reads it: `scoring.key`, `scoring["key"]` or `get`."""

    def __getattribute__(self, name: str) -> Any:
        # A key such as `rules` or `schema` is the user's, though a model has a method of that name.
        if not name.startswith(("_", "model_")) and name in (keys := self.model_extra or {}):
            return keys[name]
        return super().__getattribute__(name)

    def __getitem__(self, key: str) -> Any:
        return self.model_dump()[key]

    def __contains__(self, key: str) -> bool:
        return key in self.model_dump()

    def get(self, key: str, default: Any = None) -> Any:
        return self.model_dump().get(key, default)
