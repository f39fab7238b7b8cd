"""What was verified when the page was made, and how a reader repeats it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gitbench.api.verify import Verification
from gitbench.reports.verification import account_of
from gitbench.text import clip

_CLAIM_LENGTH = 1000
_CLAIMS = 200
_OPTION_OR_KEY = re.compile(r"--[a-z-]+|SHA256:\S+")


class ClaimList(NamedTuple):
    heading: str
    claims: list[str]
    """Options and fingerprints are in backticks."""
    left_out: int


class VerificationCard(NamedTuple):
    ok: bool
    has_problems: bool
    status: str
    title: str
    outcome: str
    scope: str
    tone: str
    claim_lists: list[ClaimList]
    command: str


def verification_card(found: Verification) -> VerificationCard:
    # The page gives every claim in full, under its registration.
    account = account_of(replace(found, claims=[]), published=True)
    options = (("--signer", found.owner), ("--head", found.head))
    command = ["gitbench verify", *(f"{name} {value}" for name, value in options if value)]
    return VerificationCard(
        ok=found.ok,
        has_problems=bool(found.problems),
        status=account.outcome if found.unconfirmed else f"ledger {account.outcome}",
        title=account.title,
        outcome=account.outcome,
        scope=account.scope,
        tone=account.tone,
        claim_lists=[_claim_list(heading, claims) for heading, claims in account.sections],
        command=" ".join(command),
    )


def _claim_list(heading: str, claims: Sequence[str]) -> ClaimList:
    shown = [_OPTION_OR_KEY.sub(r"`\g<0>`", clip(c, _CLAIM_LENGTH)) for c in claims[:_CLAIMS]]
    return ClaimList(heading, shown, len(claims) - len(shown))
