"""A loopback OpenAI-compatible server, as cheap as Python allows. It adds, and refunds orders."""

import asyncio
import json
import re
import selectors
import threading
from typing import Any


def _choice(body: bytes, working: str, replies: list[str]) -> dict[str, Any] | None:
    if replies and (case := re.search(rb"This is case (\d+)", body)):
        message = {"role": "assistant", "content": replies[int(case[1])]}
        return {"index": 0, "message": message, "finish_reason": "stop"}
    if sum_ := re.search(rb"What is (\d+) plus (\d+)", body):
        message = {
            "role": "assistant",
            "content": f"{working}The answer is {int(sum_[1]) + int(sum_[2])}.",
        }
        return {"index": 0, "message": message, "finish_reason": "stop"}
    if (order := re.search(rb"Please refund order (F-\d+)", body)) and b'"tools"' in body:
        function = {"name": "refund", "arguments": json.dumps({"order_id": order[1].decode()})}
        calls = [{"id": "call_1", "type": "function", "function": function}]
        message = {"role": "assistant", "content": None, "tool_calls": calls}
        return {"index": 0, "message": message, "finish_reason": "tool_calls"}
    return None


def _in_protocol(head: bytes, choice: dict[str, Any]) -> dict[str, Any]:
    """The protocols other than chat carry only text here."""
    text, usage = choice["message"]["content"], {"input_tokens": 12, "output_tokens": 5}
    if b"/messages " in head:
        content = [{"type": "text", "text": text}]
        message = {"type": "message", "content": content, "stop_reason": "end_turn"}
        return {**message, "model": "m", "usage": usage}
    if b"/responses " in head:
        output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}]
        return {"status": "completed", "output": output, "model": "m", "usage": usage}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice],
        "usage": {"prompt_tokens": 12, "completion_tokens": 5, "total_tokens": 17},
    }


class _Connection(asyncio.Protocol):
    def __init__(self, server: "Server") -> None:
        self.server, self.buffer = server, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        due = self.server.loop.time() + self.server.delay
        self.buffer += data
        head, end, body = self.buffer.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        if not end or (length and len(body) < int(length[1])):
            return
        self.buffer = b""
        workings = self.server.workings
        working = workings[self.server.requests % len(workings)]
        if not (choice := _choice(body, working, self.server.replies)):
            self.transport.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            return
        self.server.requests += 1
        answer = json.dumps(_in_protocol(head, choice)).encode()
        start = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        self.server.loop.call_at(due, self.transport.write, start % len(answer) + answer)


class Server:
    """Each reply comes `delay` seconds after its request. It ends with the process."""

    def __init__(self) -> None:
        self.delay, self.requests = 0.0, 0
        self.workings = [""]
        """What the replies to sums say before their answer, in turn."""
        self.replies: list[str] = []
        """The whole reply to each prompt that says `This is case N`."""
        # epoll rounds each wait up to a millisecond, which would be counted against the tool.
        self.loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
        listening = self.loop.create_server(lambda: _Connection(self), "127.0.0.1", 0, backlog=512)
        port = self.loop.run_until_complete(listening).sockets[0].getsockname()[1]
        self.origin = f"http://127.0.0.1:{port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
