"""A tolerance as a user writes it: an amount such as 0.5, or a share of the answer such as 1%."""

import re
from decimal import Decimal, InvalidOperation
from math import isfinite
from typing import Any, NamedTuple

REMEDY = "Give a number of 0 or more with no thousands mark, or a percentage such as 1%"


class Tolerance(NamedTuple):
    amount: Decimal
    relative: bool

    def applied_to(self, scoring: dict[str, Any]) -> dict[str, Any]:
        """A probe stores the amount, which replaces the one that a rounded key implies."""
        amount = self.amount
        if self.relative:
            amount *= abs(Decimal(repr(scoring["answer"]))) / 100
        kept = {name: value for name, value in scoring.items() if name != "decimals"}
        return kept | {"tolerance": float(amount)}


def tolerance_of(written: object) -> Tolerance | None:
    """None if it is no tolerance, or could be either of two, as 1,000 could."""
    if re.fullmatch(r"\D{0,4}[1-9]\d{0,2},\d{3}", str(written).strip()):
        return None
    text = re.sub(r"\A(?:±|\+/-) ?", "", str(written).strip()).replace(",", ".")
    try:
        amount = Decimal(text.removesuffix("%"))
    except InvalidOperation:
        return None
    if not amount.is_finite() or amount < 0 or not isfinite(amount):
        return None
    return Tolerance(amount, text.endswith("%"))
