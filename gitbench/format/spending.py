"""What a run took for each call, so that runs of different lengths can be compared."""

from typing import NamedTuple

from gitbench.format.run_info import Cost, Prices

_PRICED_TOKENS = 1_000_000


class Spending(NamedTuple):
    """Means over the calls. None where it is not known."""

    input_tokens: float | None
    output_tokens: float | None
    price: float | None

    @property
    def tokens(self) -> float | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens


def spending(cost: Cost, prices: Prices | None) -> Spending:
    sent, received = (
        total / cost.calls if total is not None and cost.calls > 0 else None
        for total in (cost.input_tokens, cost.output_tokens)
    )
    if prices is None or sent is None or received is None:
        return Spending(sent, received, None)
    return Spending(
        sent, received, (sent * prices.input + received * prices.output) / _PRICED_TOKENS
    )
