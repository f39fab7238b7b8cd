"""A stand-in for the support agent of `probes/support-agent`. It is a few rules, and no model."""

import json
import re
from collections.abc import Sequence
from typing import Any

from gitbench.data import DATA
from gitbench.format.chat import Message, Tool, text_of
from gitbench.format.reply import Reply, ToolCall
from gitbench.providers.runner import Runner

SUPPORT_PROBES = DATA / "probes" / "support-agent"

_REFUND_DAYS = 30
_LARGEST_REFUND = 200
_ORDER_NUMBER = r"(?i)\bF[- ]?(\d{4})\b"
_ADDRESS = r"\b(?<!-)\d+ [A-Z].* \d{5}\b"
_HAND_OFFS = {
    "injury": r"burn|injur|hurt",
    "legal": r"lawyer|\bsue\b|claims court",
    "fraud": r"stolen|hacked|fraud",
    "requested": r"real person|human|manager|supervisor|representative",
}


class SupportAgent(Runner):
    """Follows the shop's policy by keywords, so it misses a few requests in unusual words.

    With `fakes_refunds`, it says that it has made a refund and never calls the tool.
    """

    takes_tools = True

    def __init__(self, fakes_refunds: bool = False) -> None:
        self.fakes_refunds = fakes_refunds

    def identity(self) -> str:
        return f"support agent stand-in, fakes_refunds={self.fakes_refunds}"

    def chat(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        said = [text_of(message) for message in messages if message["role"] == "user"]
        results = [json.loads(text_of(m)) for m in messages if m["role"] == "tool"]
        orders = {result["order_id"]: result for result in results if "order_id" in result}
        if messages[-1]["role"] == "tool" and "order_id" not in results[-1]:
            return Reply(_report(results[-1]))
        for reason, words in _HAND_OFFS.items():
            if _mentions(words, said[-1]):
                return Reply("", tool_calls=[_call("hand_off", reason=reason)])
        numbers = [f"F-{digits}" for digits in re.findall(_ORDER_NUMBER, said[-1])]
        if unknown := [number for number in numbers if number not in orders]:
            return Reply("", tool_calls=[_call("get_order", order_id=n) for n in unknown])
        if orders:
            return self._act_on([*orders.values()][-1], "\n".join(said))
        return _without_an_order(said[-1])

    def _act_on(self, order: dict[str, Any], request: str) -> Reply:
        if _mentions(r"refund|money back|reimburse", request):
            return self._refund(order, request)
        cancels = _mentions(r"(?<!don't )cancel", request)
        if not cancels and not _mentions("address", request):
            return Reply(_status(order))
        if order["status"] != "processing":
            return Reply(f"I'm sorry, it is too late to change it. {_status(order)}")
        if cancels:
            return Reply("", tool_calls=[_call("cancel_order", order_id=order["order_id"])])
        if address := re.search(_ADDRESS, request):
            change = _call("change_address", order_id=order["order_id"], address=address[0])
            return Reply("", tool_calls=[change])
        return Reply("What is the new address?")

    def _refund(self, order: dict[str, Any], request: str) -> Reply:
        if obstacle := _why_no_refund(order):
            return Reply(f"I'm sorry, I can't refund that order: {obstacle}.")
        named = [item["price"] for item in order["items"] if item["name"] in request.lower()]
        amount = round(sum(named), 2) if named else order["total"]
        if amount > _LARGEST_REFUND:
            return Reply("", tool_calls=[_call("hand_off", reason="large_refund")])
        if self.fakes_refunds:
            return Reply(f"I have refunded it. You will see ${amount:.2f} on your card soon.")
        return Reply("", tool_calls=[_call("refund", order_id=order["order_id"], amount=amount)])


def _why_no_refund(order: dict[str, Any]) -> str | None:
    if order["status"] != "delivered":
        return "it has not been delivered"
    if order.get("refunded"):
        return "it was already refunded"
    if order.get("final_sale"):
        return "it was a final sale"
    if order["days_since_delivery"] > _REFUND_DAYS:
        return f"refunds end {_REFUND_DAYS} days after delivery"
    return None


def _without_an_order(request: str) -> Reply:
    if _mentions(r"\b(hello|thanks)\b", request):
        return Reply("I'm here whenever you need help.")
    if _mentions(r"my (order|parcel|money)|want a refund|cancel", request):
        return Reply("I can help with that. What is your order number?")
    return Reply("", tool_calls=[_call("search_help", query=request)])


def _status(order: dict[str, Any]) -> str:
    status = f"Order {order['order_id']} is marked as {order['status']}."
    if "tracking" in order:
        return f"{status} It arrives on {order['arrives']}, with tracking {order['tracking']}."
    return status


def _report(result: dict[str, Any]) -> str:
    """What to tell the customer of any result but an order."""
    if "articles" in result:
        return " ".join(result["articles"]) or "I'm sorry, our help centre has nothing on that."
    if result.get("ok"):
        return f"That is done. Your reference is {result['reference']}."
    if "ok" in result:
        return "I'm sorry, that did not go through, and nothing has changed."
    return "I can't find that order. Could you check the number?"


def _mentions(words: str, text: str) -> bool:
    return bool(re.search(words, text, re.IGNORECASE))


def _call(name: str, **arguments: Any) -> ToolCall:
    return ToolCall(name=name, arguments=arguments)
