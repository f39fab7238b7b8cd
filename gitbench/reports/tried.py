"""What `try` found, for a terminal."""

from collections.abc import Iterator

from gitbench.api.try_probes import Estimate, Tried
from gitbench.reports import layout
from gitbench.reports.replies import REPLIES, excerpt, rows_of
from gitbench.reports.run_facts import money
from gitbench.reports.terminal import row_lines
from gitbench.text import count

_SHOWN_CHARACTERS = 600


def tried_lines(tried: Tried, *, replies: bool = True) -> Iterator[str]:
    result = tried.result
    asked = f"{len(result.results):,} of {count(len(tried.probes), 'probe')}"
    yield from layout.title(f"Tried {asked} on {result.substrate}")
    yield ""
    rows = [
        row._replace(
            prompt=excerpt(row.prompt, _SHOWN_CHARACTERS),
            after=row.after._replace(text=excerpt(row.after.text, _SHOWN_CHARACTERS)),
        )
        for row in rows_of(tried.probes, result.results)
    ]
    if replies:
        yield from row_lines(REPLIES, rows, len(rows), "", whole=True)
        yield ""
    yield from layout.facts([("A full run", _estimate_in_words(result.estimate))])
    yield ""
    yield "Nothing was recorded. `gitbench register` measures the whole set."


def _estimate_in_words(estimate: Estimate) -> str:
    words = [count(estimate.calls, "call")]
    if estimate.judge_calls:
        words.append(f"about {estimate.judge_calls:,} more to the judge")
    if estimate.input_tokens is not None and estimate.output_tokens is not None:
        words.append(
            f"about {estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out"
        )
    if estimate.price is not None:
        words.append(f"a price of about {money(estimate.price)} for the model")
    if estimate.seconds and estimate.seconds >= 1:
        words.append(f"about {estimate.seconds:,.0f} s of waiting for it")
    return "; ".join(words)
