"""What the word that ends a reply means. Only a finished, cut-off or refused reply is scored."""

import re
from dataclasses import replace

from gitbench.format.reply import Reply
from gitbench.providers.faults import FLAKY, UNUSABLE, Fault

# In lower case and without underscores, since servers and MCP hosts spell them differently.
_CALLED = {"toolcalls", "toolcall", "tooluse", "functioncall"}
_FINISHED = {"stop", "stopsequence", "endturn", "eos", "eostoken", "complete", "completed"}
_CUT_OFF = {"length", "modellength", "maxtokens", "maxoutputtokens", "modelcontextwindowexceeded"}
_REFUSED = {"contentfilter", "refusal"}
_SERVER_GAVE_UP = {"abort", "aborted", "cancelled", "error", "failed", "insufficientsystemresource"}


def ended(reply: Reply) -> Reply:
    """The reply with the flag that its ending calls for. Raises Fault if it may not be scored."""
    if reply.ending is None:
        return reply
    word = reply.ending.partition(":")[0].lower().replace("_", "")
    if word in _FINISHED or (word in _CALLED and reply.tool_calls):
        return reply
    if word in _CUT_OFF:
        return replace(reply, truncated=True)
    if word in _REFUSED:
        return replace(reply, refused=True)
    if word in _CALLED:
        remedy = "Check that the server can parse this model's tool calls."
        raise Fault(UNUSABLE, "the reply ends in a tool call, but holds none", remedy=remedy)
    # Asking again until a model stops repeating itself, say, would flatter it.
    kind = FLAKY if word in _SERVER_GAVE_UP else UNUSABLE
    plain = re.fullmatch(r"[A-Za-z_]{1,40}", reply.ending)  # The message may be published.
    name = f"`{reply.ending}`" if plain else "an unknown word"
    remedy = "That is not known to mean finished or cut off. Check the server's own log."
    raise Fault(kind, f"the reply ended with {name}", reply.ending, remedy=remedy)
