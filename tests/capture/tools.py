"""A running capture, and the streams that providers send."""

import http.client
import json
import socket
import time
from contextlib import closing

import anthropic
import openai

from gitbench.api.capture import Capture
from tests.model_server import Response

KEY = "sk-test-0123456789abcdefghij"
ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
CHAT = "/v1/chat/completions"


def eventually(condition):
    give_up = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.002)


class Rig(Capture):
    def __init__(self, url, out):
        self.out, self.notes = out, []
        super().__init__(url, out, notify=self.notes.append)

    def lines(self, n):
        """The file's lines, once there are n."""
        eventually(lambda: self.recorded >= n)
        lines = self.out.read_text().splitlines()
        assert len(lines) == n
        assert all(line.startswith('{"gitbench_capture":1,') for line in lines)
        return list(map(json.loads, lines))

    def openai(self):
        return openai.OpenAI(base_url=self.url, api_key=KEY, max_retries=0)

    def anthropic(self):
        return anthropic.Anthropic(
            base_url=self.url.removesuffix("/v1"), api_key=KEY, max_retries=0
        )

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)

    def send(self, body=ASK, path=CHAT, headers=None, method="POST"):
        """The response, with its body read into `data`."""
        with closing(self.connect()) as connection:
            body = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.data = response.read()
            return response

    def raw(self, data):
        """All that comes back for these bytes."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=20) as sock:
            sock.sendall(data)
            return b"".join(iter(lambda: sock.recv(65536), b""))


def event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n".encode()
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def stream(pieces, **headers):
    return Response(body=iter(pieces), headers={"Content-Type": "text/event-stream", **headers})


def chunk(ending=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": ending}
    head = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "served-model"}
    return head | {"choices": [choice]}


def chat_events(body):
    """The events in which OpenAI sends this completion, a character at a time."""
    choice = body["choices"][0]
    yield chunk(role="assistant")
    for letter in choice["message"]["content"] or "":
        yield chunk(content=letter)
    for index, call in enumerate(choice["message"].get("tool_calls") or ()):
        named = {"name": call["function"]["name"], "arguments": ""}
        yield chunk(tool_calls=[call | {"index": index, "function": named}])
        for letter in call["function"]["arguments"]:
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": letter}}])
    yield chunk(choice["finish_reason"])
    yield chunk() | {"choices": [], "usage": body["usage"]}
    yield "[DONE]"


def responses_events(body):
    yield {"type": "response.created", "response": body | {"output": [], "status": "in_progress"}}
    for index, item in enumerate(body["output"]):
        for step in ("added", "done"):
            yield {"type": f"response.output_item.{step}", "output_index": index, "item": item}
    yield {"type": f"response.{body['status']}", "response": body}


def anthropic_events(body):
    usage = body["usage"] | {"output_tokens": 1}
    start = body | {"content": [], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": start}
    yield {"type": "ping"}
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            empty, kind, field = {"input": {}}, "input_json_delta", "partial_json"
            text = json.dumps(block["input"]) if block["input"] else ""
        else:
            field = block["type"]
            empty, kind, text = {field: ""}, f"{field}_delta", block[field]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for letter in text:
            delta = {"type": kind, field: letter}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    last = {"output_tokens": body["usage"]["output_tokens"], "input_tokens": None}
    yield {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": last}
    yield {"type": "message_stop"}


EVENTS = {"chat": chat_events, "responses": responses_events, "anthropic": anthropic_events}
