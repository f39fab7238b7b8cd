"""Reads a chat-completions response as a reply or a fault."""

import json
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from gitbench.format.reply import Reply
from gitbench.http_client import Response
from gitbench.providers.faults import BUSY, FINAL, FLAKY, OUTAGE, SETUP, Fault, Kind
from gitbench.providers.secrets import publishable

_DETAIL_BYTES = 16384
_KEY = "Check the key in GITBENCH_API_KEY, or name another variable with --api-key-env."
_URL = "Check the model's name, and that the URL is the API's base, which usually ends in /v1."
_SERVER = "Check the server's own log."
_STATUSES: dict[int, tuple[Kind, str]] = {
    401: (SETUP, _KEY),
    402: (SETUP, "Check the account's credit."),
    403: (FINAL, _KEY),  # Also what some providers answer to one prompt that they flag.
    404: (SETUP, _URL),
    405: (SETUP, _URL),
    407: (SETUP, "Put the proxy's user and password in its URL."),
    408: (OUTAGE, _SERVER),
    409: (FLAKY, _SERVER),
    429: (BUSY, "Lower --jobs, or wait for the rate limit to pass."),
    500: (FLAKY, _SERVER),  # llama-server answers it to single prompts.
    501: (SETUP, _URL),
}


def read_completion(response: Response) -> Reply:
    try:
        body = json.loads(response.body.decode(errors="replace"))
    except (ValueError, RecursionError):
        body = None
    choice = _at(body, "choices", 0)
    error = _at(body, "error") or _at(choice, "error")
    finish = _at(choice, "finish_reason")
    if not 200 <= response.status < 300 or error or finish == "error":
        raise _failure(response, error)
    message = _at(choice, "message")
    refusal = _text(_at(message, "refusal"))
    text = _text(_at(message, "content"))
    truncated = finish == "length"
    refused = bool(refusal) or finish == "content_filter"
    if text is None and not (truncated or refused):
        if isinstance(message, dict):
            remedy = "Check that the model answers in text, and not with a tool call."
            raise Fault(FINAL, "the reply has no content", _excerpt(response), remedy=remedy)
        raise Fault(FLAKY, "the response is no chat completion", _excerpt(response), remedy=_URL)
    return Reply(
        text or refusal or "",
        served_model=_text(_at(body, "model")) or None,
        input_tokens=_count(_at(body, "usage", "prompt_tokens")),
        output_tokens=_count(_at(body, "usage", "completion_tokens")),
        truncated=truncated,
        refused=refused,
    )


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _text(content: Any) -> str | None:
    if isinstance(content, list):
        parts = [_at(part, "text") for part in content if _at(part, "type") == "text"]
        return "".join(parts) if parts and all(isinstance(p, str) for p in parts) else None
    return content if isinstance(content, str) else None


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**32 else None


def _excerpt(response: Response) -> str:
    return response.body[:_DETAIL_BYTES].decode(errors="replace")


def _failure(response: Response, error: Any) -> Fault:
    status = response.status
    message = f"HTTP {status}"
    detail = _text(_at(error, "message")) or _text(error) or _excerpt(response)
    code = _at(error, "code")
    if 200 <= status < 300:
        # A gateway that has already sent its status line puts the real status in the body.
        message = f"an error under {message}"
        status = code if type(code) is int and 400 <= code < 600 else 500
    if code == "insufficient_quota":  # Sent as 429, but no wait will cure it.
        status = 402
    elif code == "model_not_found":
        status = 404
    if status in _STATUSES:
        kind, remedy = _STATUSES[status]
    elif status < 400:
        kind, remedy = SETUP, "Redirects are not followed, so that no key is. Give the final URL."
        detail = f"It redirects to {publishable(response.headers.get('location', 'nowhere'))}"
    elif status < 500:
        kind, remedy = FINAL, "Check the model's name and the parameters."
    else:
        kind, remedy = OUTAGE, _SERVER
    return Fault(kind, message, detail, remedy=remedy, retry_after=_retry_after(response))


def _retry_after(response: Response) -> float | None:
    value = response.headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time() if date else float(value))
    return None
