"""Keeps known secrets out of records, journals and judges without changing any score.

The true reply is always the one that is scored. Its masked copy is stored in its place, unless a
verifier would give that another score.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gitbench import jsonio
from gitbench.credentials import find_credentials
from gitbench.errors import CallError
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.passwords import holds, is_placeholder, masked
from gitbench.providers.secrets import Masker, variables_holding
from gitbench.providers.tool_calls import with_strings

_UNQUOTED = "scored before a secret in the reply was masked"


class RunSecrets:
    def __init__(self, known: Iterable[str], probes: ProbeSet) -> None:
        self.known = [secret for secret in Masker(known).secrets if not is_placeholder(secret)]
        self._probes = probes
        self._in_probes: dict[str, bool] = {}

    def _is_secret(self, value: str) -> bool:
        """A value that stands in the probes is no secret of this run."""
        if value not in self._in_probes:
            stored = jsonio.dumps(value)[1:-1]
            lines = io.BytesIO(self._probes.canonical)  # Folding it whole takes 12 times its size.
            self._in_probes[value] = any(_stands_in(line.decode(), stored) for line in lines)
        return not self._in_probes[value]

    def found_in(self, text: str) -> list[str]:
        return [value for value in self.known if holds(text, value) and self._is_secret(value)]

    def values(self) -> list[str]:
        return [value for value in self.known if self._is_secret(value)]

    def mask(self, text: str) -> str:
        for value in self.found_in(text):
            text = masked(text, value)
        return text

    def masked(self, reply: Reply) -> Reply:
        """An equal reply, unless it holds a secret."""
        calls = tuple(with_strings(call, self.mask) for call in reply.tool_calls)
        return replace(reply, text=self.mask(reply.text), tool_calls=calls or reply.tool_calls)

    def are_in(self, replies: Sequence[Reply]) -> bool:
        return any(
            self.masked(reply) != reply if reply.tool_calls else self.found_in(reply.text)
            for reply in replies
        )

    def masked_score(self, score: Score) -> Score:
        """A function or a judge can put anything in its reason."""
        checks = [c.model_copy(update={"reason": self.mask(c.reason)}) for c in score.checks]
        extracted = score.extracted and self.mask(score.extracted)
        texts = {"reason": self.mask(score.reason), "extracted": extracted}
        return score.model_copy(update={**texts, "checks": checks})

    def for_judge(self, prompt: str) -> str:
        """The prompt as it is, or CallError: a stand-in for a secret may change the score."""
        for value in self.found_in(prompt):
            names = " and ".join(variables_holding(value))
            source = f"the variable {names}" if names else "a header, URL or command of this run"
            raise CallError(
                f"the reply holds a secret from {source}, which cannot be shown to a judge",
                "If it is no secret, rename or unset that, and use --resume.",
            )
        for kind, value in find_credentials(prompt):
            if self._is_secret(value):
                raise CallError(
                    f"the reply holds {kind}, which cannot be shown to a judge",
                    "If it is real, replace it. --allow-errors goes past this probe.",
                )
        return prompt


def _stands_in(line: str, value: str) -> bool:
    return holds(line, value) or holds(line.casefold(), value.casefold())


def without_quotes(score: Score) -> Score:
    """Its texts may quote a secret cut short or respelled, which no mask would find."""
    checks = [check.model_copy(update={"reason": _UNQUOTED}) for check in score.checks]
    return score.model_copy(update={"reason": _UNQUOTED, "extracted": None, "checks": checks})
