"""What was verified when the page was made, and how a reader repeats it."""

import re

from gitbench.api.verify import Verification
from gitbench.reports.html import parts
from gitbench.reports.html.markup import Html, el
from gitbench.reports.verification import Account
from gitbench.text import clip

_ITEM = 1000
_ITEMS = 200


def _item(text: str) -> Html:
    return el("li", parts.with_code(re.sub(r"--[a-z-]+|SHA256:\S+", r"`\g<0>`", clip(text, _ITEM))))


def verification_card(found: Verification, account: Account) -> Html:
    lists = (
        el(
            "div",
            el("h3", heading),
            el("ul", map(_item, items[:_ITEMS])),
            parts.note(f"And {len(items) - _ITEMS:,} more.") if len(items) > _ITEMS else None,
        )
        for heading, items in account.sections
    )
    options = (("--signer", found.owner), ("--head", found.head))
    command = ["gitbench verify", *(f"{name} {value}" for name, value in options if value)]
    return el(
        "div.card",
        el("p.scope", parts.badge(account.outcome, account.tone), " ", account.scope),
        el("div.claims", lists),
        el("h3", "Repeat it"),
        el("p", "This page is not signed; the ledger is. In a clone of the repository, run:"),
        el("pre", el("code", " ".join(command))),
        parts.note(
            "From elsewhere, add the repository's URL. "
            "Check the fingerprint with its owner, not against this page."
        ),
    )
