"""Reads a server's response as a reply or a fault."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from gitbench.format.reply import Reply
from gitbench.http_client import Response
from gitbench.providers.endings import ended
from gitbench.providers.faults import (
    BUSY,
    FINAL,
    FLAKY,
    NO_CREDIT,
    OUTAGE,
    SETUP,
    UNUSABLE,
    Fault,
    Kind,
)
from gitbench.providers.loose_json import at, parse, string_at
from gitbench.providers.protocols.base import Protocol
from gitbench.providers.secrets import publishable

_DETAIL_BYTES = 16384
_KEY = "Check the key in GITBENCH_API_KEY, or name another variable with --api-key-env."
_URL = "Check the model's name, --api, and that the URL is the API's base, often ending in /v1."
_CREDIT = "Check the account's credit."
_RATE = "Lower --jobs, or wait for the rate limit to pass."
_SERVER = "Check the server's own log."
_STATUSES: dict[int, tuple[Kind, str]] = {
    401: (SETUP, _KEY),
    402: (SETUP, _CREDIT),
    403: (FINAL, _KEY),  # Also what some providers answer to one prompt that they flag.
    404: (SETUP, _URL),
    405: (SETUP, _URL),
    407: (SETUP, "Put the proxy's user and password in its URL."),
    408: (OUTAGE, _SERVER),
    409: (FLAKY, _SERVER),
    429: (BUSY, _RATE),
    498: (BUSY, _RATE),  # Groq has no capacity.
    500: (FLAKY, _SERVER),  # llama-server answers it to single prompts.
    501: (SETUP, _URL),
    529: (BUSY, _RATE),  # Anthropic is overloaded.
}
# An error's code, its type, or the start of its message, where a provider gives nothing better.
_NO_CREDIT = ("insufficient_quota", "billing_error", "Your credit balance is too low")
_FILTERED = ("content_filter", "content_policy_violation", "Output blocked by content filtering")


def read_reply(response: Response, protocol: Protocol, names_endings: bool = False) -> Reply:
    """`names_endings` says that this server has said before how a reply ended."""
    body = parse(response.body.decode(errors="replace"))
    error = at(body, "error") or at(body, "choices", 0, "error")
    if response.status in (200, 400) and _is_one_of(error, _FILTERED):
        return Reply(refused=True, ending="content_filter")
    if error or not 200 <= response.status < 300:
        raise _failure(response, error)
    reply = protocol.reply(body)
    if reply is None:
        message = f"the response is no {protocol.answer_name}"
        raise Fault(FLAKY, message, _excerpt(response), remedy=_URL)
    if reply.ending is None and names_endings:
        raise Fault(FLAKY, "the reply has no ending", _excerpt(response), remedy=_SERVER)
    reply = ended(reply)
    if not (reply.text or reply.tool_calls or reply.truncated or reply.refused):
        remedy = "Check the server's own log. Some drop a tool call that they cannot parse."
        raise Fault(UNUSABLE, "the reply has no content", _excerpt(response), remedy=remedy)
    return reply


def _is_one_of(error: Any, signs: tuple[str, ...]) -> bool:
    named = string_at(error, "code") in signs or string_at(error, "type") in signs
    return named or string_at(error, "message").startswith(tuple(s for s in signs if " " in s))


def _excerpt(response: Response) -> str:
    return response.body[:_DETAIL_BYTES].decode(errors="replace")


def _failure(response: Response, error: Any) -> Fault:
    status = response.status
    message = f"HTTP {status}"
    detail = string_at(error, "message") or string_at(error) or _excerpt(response)
    code = at(error, "code")
    if 200 <= status < 300:
        # A gateway that has already sent its status line puts the real status in the body.
        message = f"an error under {message}"
        status = code if type(code) is int and 400 <= code < 600 else 500
        if code == "rate_limit_exceeded":
            status = 429
    if code == "model_not_found":
        status = 404
    if _is_one_of(error, _NO_CREDIT):  # Sent as 429 or 400.
        kind, remedy = NO_CREDIT, _CREDIT
    elif status in _STATUSES:
        kind, remedy = _STATUSES[status]
    elif status < 400:
        kind, remedy = SETUP, "Redirects are not followed, so that no key is. Give the final URL."
        detail = f"It redirects to {publishable(response.headers.get('location', 'nowhere'))}"
    elif status < 500:
        kind, remedy = FINAL, "Check the model's name and the parameters."
    else:
        kind, remedy = OUTAGE, _SERVER
    return Fault(kind, message, detail, remedy=remedy, retry_after=_retry_after(response.headers))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    value = headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time() if date else float(value))
    return None
