"""What a report says of how a run was made: its model, settings and cost."""

from collections.abc import Mapping, Sequence
from typing import Any

from gitbench import jsonio
from gitbench.format.measurements import Measured
from gitbench.format.settings import Change
from gitbench.format.spending import spending
from gitbench.format.summary import figure
from gitbench.reports.facts import Facts
from gitbench.text import clip, count

_REMARKABLE = 1.1
_PRICED_CALLS = 1_000


def changes_in_words(changes: Mapping[str, Change]) -> str:
    return "; ".join(
        f"{name} {_setting(change.before)} -> {_setting(change.after)}"
        for name, change in changes.items()
    )


def _setting(value: Any) -> str:
    if value is None or value == {}:
        return "none"
    return clip(value if isinstance(value, str) else jsonio.dumps(value), 200)


def price_words(price_of_a_call: float | None) -> str:
    return "n/a" if price_of_a_call is None else money(price_of_a_call * _PRICED_CALLS)


def money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.2g}"


def cost_facts(runs: Sequence[Measured]) -> Facts:
    """Of one run, or of two as before and after."""
    spent = [spending(run.cost, run.prices) for run in runs]
    facts = []
    if any(each.input_tokens is not None or each.output_tokens is not None for each in spent):
        sent = _moved([each.input_tokens for each in spent])
        received = _moved([each.output_tokens for each in spent])
        facts.append(("Tokens", f"{sent} in, {received} out, for each call"))
    if any(each.price is not None for each in spent):
        prices = [each.price for each in spent]
        words = " -> ".join(map(price_words, prices)) + _times(prices)
        facts.append(("Price", f"{words} for {_PRICED_CALLS:,} calls"))
    if any(run.origin and not run.cost.latency_p95 for run in runs):  # The file has no times.
        return facts
    median = " -> ".join(f"{run.cost.latency_median:.2f}" for run in runs)
    slow = " -> ".join(f"{run.cost.latency_p95:.2f}" for run in runs)
    return [*facts, ("Latency", f"{median} s median, {slow} s p95")]


def _moved(values: Sequence[float | None]) -> str:
    return " -> ".join(figure(value, ",.0f") for value in values) + _times(values)


def _times(values: Sequence[float | None]) -> str:
    before, after = values[0], values[-1]
    if not before or not after or 1 / _REMARKABLE < after / before < _REMARKABLE:
        return ""
    ratio = after / before
    return f" ({ratio:,.0f}x)" if ratio >= 10 else f" ({ratio:.2g}x)"


def run_facts(record: Measured) -> Facts:
    cost, runner = record.cost, record.runner
    total = count(cost.calls, "call")
    if record.origin:
        total += ", counting those that were recorded"
    if cost.input_tokens is not None or cost.output_tokens is not None:
        sent, received = figure(cost.input_tokens, ","), figure(cost.output_tokens, ",")
        total += f"; {sent} tokens in, {received} out"
    model = [record.substrate]
    if runner.name not in ("", record.substrate):
        model.append(runner.name)
    if runner.url:
        model.append(f"at {runner.url}")
    if runner.api:
        model.append(f"API {runner.api}")
    if record.served_model:
        model.append(f"served as {record.served_model}")
    model += [f"{name}={value}" for name, value in runner.parameters.items()]
    facts = [("Cost", total), ("Model", ", ".join(model))]
    if record.judge:
        facts.append(("Judge", record.judge.name or "a command"))
    if record.embedder:
        facts.append(("Embedding", record.embedder))
    if record.functions:
        facts.append(("Own scorers", f"{', '.join(record.functions)}: taken on trust"))
    if len(record.parts) > 1:
        parts = "; ".join(f"{part.replies:,} replies from {part.started}" for part in record.parts)
        facts.append(("Resumed", f"made in {len(record.parts)} parts: {parts}"))
    return facts
