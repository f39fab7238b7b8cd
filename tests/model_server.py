"""A scriptable OpenAI-compatible server on loopback.

    with ModelServer(lambda request: request.prompt.upper()) as server:
        HttpRunner(server.url, "m").run("hi")

The handler runs in one thread for each connection. It returns the reply's text, a dict to send as
the JSON body, a Response, DROP or HANG.
"""

import json
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()
"""Close the connection without a response."""
HANG = object()
"""Say nothing until the server stops."""


@dataclass
class Request:
    number: int
    """From 0, in order of arrival."""
    path: str
    headers: Message
    body: dict
    client_port: int

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def prompt(self):
        return self.messages[-1]["content"]


@dataclass
class Response:
    """A `body` that is an iterator of bytes is sent in chunks, as it yields them."""

    status: int = 200
    body: dict | str | bytes | Iterable[bytes] = b""
    headers: dict = field(default_factory=dict)
    close: bool = False
    """Close the connection afterwards, without saying so."""


def completion(content, *, model="served-model", finish_reason="stop", **message):
    """The body of a successful response."""
    message = {"role": "assistant", "content": content, **message}
    return {
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
    }


def calling(*calls, content=None):
    """The body of a response that calls tools, each given as a name and its arguments' text."""
    functions = [{"name": name, "arguments": arguments} for name, arguments in calls]
    made = [{"id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
    return completion(content, finish_reason="tool_calls", tool_calls=made)


def error(status, message="It went wrong.", *, code=None, headers=None):
    return Response(status, {"error": {"message": message, "code": code}}, headers or {})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(OSError):  # Clients hang up on purpose.
            super().handle()
        self.server.connections.discard(self.connection)

    def log_message(self, *arguments):
        """Keep the tests' output clean."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            number = len(server.requests)
            request = Request(number, self.path, self.headers, body, self.client_address[1])
            server.requests.append(request)
            server.in_flight += 1
            server.peak = max(server.peak, server.in_flight)
        try:
            answer = server.handler(request)
            if answer is HANG:
                server.stopped.wait()
        finally:
            with server.lock:
                server.in_flight -= 1
        if answer is DROP or answer is HANG:
            self.close_connection = True
        elif isinstance(answer, str):
            self._send(Response(body=completion(answer, model=body["model"])))
        else:
            self._send(answer if isinstance(answer, Response) else Response(body=answer))

    def _send(self, response):
        body = json.dumps(response.body) if isinstance(response.body, dict) else response.body
        body = body.encode() if isinstance(body, str) else body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Transfer-Encoding": "chunked"}
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            **framing,
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        if whole:
            self.wfile.write(body)
        else:
            for chunk in body:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")
        self.close_connection |= response.close


class ModelServer(ThreadingHTTPServer):
    """`requests` holds every request, and `peak` the most that were in flight at once.

    `handler` can be replaced while it runs, and by default echoes the prompt. `tls` is a
    server-side SSLContext.
    """

    request_queue_size = 256

    def __init__(self, handler=lambda request: request.prompt, *, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.handler = handler
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"
        self.requests = []
        self.in_flight = self.peak = 0
        self.connections = set()
        self.lock = threading.Lock()
        self.stopped = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def stop(self):
        """Die as a real server does: refuse new connections and cut the open ones."""
        self.shutdown()
        self.server_close()
        self.stopped.set()
        for connection in self.connections.copy():
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
