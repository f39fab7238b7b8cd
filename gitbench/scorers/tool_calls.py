"""The `tool_calls` scorer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.chat import tool_names
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply, ToolCall
from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.base import Helpers, Scorer, why_incomplete, why_malformed
from gitbench.scorers.expected_call import ExpectedCall
from gitbench.scorers.matching import best_pairs
from gitbench.scorers.nesting import NestingScorer
from gitbench.scorers.scores import mark
from gitbench.text import count, listed

MOST_CALLS = 100


class ToolCalls(NestingScorer):
    """The reply makes these calls and no others, or calls no forbidden tool."""

    version = 1
    pass_fail = True

    type: Literal["tool_calls"]
    calls: list[ExpectedCall] | None = Field(
        None,
        max_length=MOST_CALLS,
        description="Every call that the reply must make. `[]` means none.",
    )
    ordered: bool = Field(False, description="The calls must come in this order.")
    forbid: list[Text] = Field(default_factory=list, description="Tools that must not be called.")

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.calls is None and not self.forbid:
            raise ValueError('tool_calls needs calls or forbid. "calls": [] means no call at all')
        if self.calls is None and self.ordered:
            raise ValueError("ordered has no calls to put in order. Add calls, or remove it")
        for call in self.calls or ():
            if call.name in self.forbid:
                raise ValueError(f"{call.name!r} is in both calls and forbid. Keep one")
        return self

    def inner(self) -> dict[str, Scorer]:
        return {
            f"calls.{index}.checks.{key}": check
            for index, call in enumerate(self.calls or ())
            for key, check in call.checks.items()
        }

    def check_name(self) -> str:
        if self.calls is None:
            return f"does not call {' or '.join(self.forbid)}"
        return f"calls {', '.join(call.name for call in self.calls) or 'no tool'}"

    def problems_in(self, probe: Probe) -> Iterator[str]:
        if not probe.tools:
            outcome = "pass" if self.calls else "fail"
            yield f"scoring: the probe offers no tools, so this could never {outcome}. Add `tools`."
            return
        offered = dict(zip(tool_names(probe.tools), probe.tools, strict=True))
        for name in self.forbid:
            if name not in offered:
                yield f"scoring.forbid: {_not_offered(name, offered)}"
        for index, call in enumerate(self.calls or ()):
            field = f"scoring.calls.{index}"
            if call.name in offered:
                yield from (f"{field}.{fault}" for fault in call.problems(offered[call.name]))
            else:
                yield f"{field}.name: {_not_offered(call.name, offered)}"
        yield from super().problems_in(probe)

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        made = reply.tool_calls
        fault = (
            why_incomplete(reply)
            or self._forbidden(made)
            or why_malformed(reply)
            or self._wrong_tools(made)
            or self._wrong_arguments(made, probe, helpers)
        )
        reason = fault or f"the reply {self.check_name()}"
        return mark(fault is None, "; ".join(map(str, made[:MOST_CALLS])), reason)

    def _forbidden(self, made: Sequence[ToolCall]) -> str | None:
        for call in made:
            if call.name in self.forbid:
                return f"the reply calls {call.name}, which is forbidden"
        return None

    def _wrong_tools(self, made: Sequence[ToolCall]) -> str | None:
        if self.calls is None:
            return None
        wanted, called = Counter(c.name for c in self.calls), Counter(c.name for c in made)
        faults = []
        for name in wanted | called:
            if not called[name]:
                faults.append(f"does not call {name}")
            elif not wanted[name]:
                faults.append(f"calls {name}, which is not expected")
            elif called[name] != wanted[name]:
                faults.append(f"calls {name} {count(called[name], 'time')}, not {wanted[name]}")
        return f"the reply {' and '.join(faults)}" if faults else None

    def _wrong_arguments(
        self, made: Sequence[ToolCall], probe: Probe, helpers: Helpers
    ) -> str | None:
        """The right tools are called by now, each as often as it should be."""
        expected = self.calls or []

        @cache
        def difference(want: int, got: int) -> str | None:
            arguments = made[got].arguments
            if expected[want].name != made[got].name or isinstance(arguments, str):
                return "another call"
            return expected[want].difference(arguments, probe, helpers)

        places = range(len(expected))
        misplaced = next((place for place in places if difference(place, place)), None)
        if misplaced is None:
            return None
        pairs = best_pairs(len(expected), lambda want, got: difference(want, got) is None)
        unmet = [want for want in places if want not in pairs.values()]
        faults = []
        for got in places:
            if got not in pairs:
                want = next(want for want in unmet if expected[want].name == made[got].name)
                unmet.remove(want)
                faults.append(f"in {made[got].name}, {difference(want, got)}")
        if self.ordered and not faults:
            return f"the calls are in the wrong order: call {misplaced + 1} is {made[misplaced]}"
        return "; ".join(faults) or None


def _not_offered(name: str, offered: Iterable[str]) -> str:
    remedy = f"Add it to `tools`, or use one of {listed(list(offered))}."
    return f"the probe offers no tool {name!r}. {remedy}"
