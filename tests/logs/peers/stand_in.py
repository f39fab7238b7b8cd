"""A loopback model for other tools to ask, and a proxy that refuses what they send elsewhere.

`old` answers every sum. `new` is wrong where the first number is even, and fails on 7. `slow` is
`old`, but never answers from 5 on, so that a run can be cancelled.
"""

import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STALLED = threading.Event()


def message_for(model, messages, tools):
    """The assistant's turn, or None for an error."""
    asked = str(next(each["content"] for each in messages[::-1] if each["role"] == "user"))
    a, b = map(int, re.findall(r"\d+", asked)[-2:])
    if model == "slow" and a >= 5:
        STALLED.set()
        time.sleep(60)
    if model == "new" and a == 7:
        return None
    if model == "new" and a % 2 == 0:
        b += 1
    if tools and messages[-1]["role"] != "tool":
        call = {"name": "add", "arguments": json.dumps({"a": a, "b": b})}
        return {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": call}]}
    return {"content": str(a + b)}


def completion(request):
    """Log probabilities of an echoed prompt: `old` prefers the right sum, `new` an even one."""
    choices = []
    prompts = request["prompt"] if isinstance(request["prompt"], list) else [request["prompt"]]
    for index, tokens in enumerate(prompts if isinstance(prompts[0], list) else [prompts]):
        liked = tokens[-1] % 2 == (request["model"] == "new")
        points = [-0.1 if liked else -2.0] * (len(tokens) + 1)
        logprobs = {"token_logprobs": points, "top_logprobs": [{"x": -0.1}] * len(points)}
        choices.append({"index": index, "text": "", "logprobs": logprobs})
    return {"choices": choices}


class Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(403)

    def do_POST(self):
        if not self.path.startswith("/v1/"):
            return self.send_error(403)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "prompt" in request:
            return self.answer(200, completion(request))
        message = message_for(request["model"], request["messages"], request.get("tools"))
        if message is None:
            return self.answer(400, {"error": {"message": "cannot open /srv/models/new.bin"}})
        ending = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": ending}
        usage = {"prompt_tokens": 12, "completion_tokens": 3, "total_tokens": 15}
        head = {"id": "r", "object": "chat.completion", "created": 0, "model": request["model"]}
        return self.answer(200, {**head, "choices": [choice], "usage": usage})

    def answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
