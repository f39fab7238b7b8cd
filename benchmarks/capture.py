"""What `gitbench capture` adds to a call.

    python benchmarks/capture.py [--calls N] [--pause SECONDS]

The client, capture and the upstream are three processes on loopback. Calls go straight to the
upstream and through capture by turns, on kept-alive connections, so that noise costs both alike.
The upstream answers at once. It sends a stream's events all together, or paced at a few thousand
a second, which is still faster than a model writes. The pause between calls stands for the time
that a model takes, in which the call before is recorded.
"""

import argparse
import json
import signal
import socketserver
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection, parse_headers
from multiprocessing import Process, RawValue
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil

CASES = [(1, 0, 0), (100, 0, 0), (1, 20, 0), (1, 500, 0.0002), (1, 500, 0)]
"""The kilobytes of a request, the events of its stream, and the seconds between them."""


def response(events: int) -> list[bytes]:
    if not events:
        choice = {"message": {"content": "word " * 200}, "finish_reason": "stop"}
        body = json.dumps({"model": "m", "choices": [choice]}).encode()
        return [b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)]
    piece = json.dumps({"model": "m", "choices": [{"index": 0, "delta": {"content": "word "}}]})
    chunks = [f"data: {data}\n\n".encode() for data in [*[piece] * events, "[DONE]"]]
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    return [head, *(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])]


RESPONSES = {events: response(events) for _, events, _ in CASES}


class Upstream(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True
    paced_for = RawValue("d")
    """How long the latest paced stream took to send."""

    def handle(self) -> None:
        while self.rfile.readline():
            headers = parse_headers(self.rfile)
            self.rfile.read(int(headers["Content-Length"]))
            gap, started = float(headers["Gap"]), time.perf_counter()
            for piece in RESPONSES[int(headers["Events"])]:
                if gap:
                    time.sleep(gap)
                    self.paced_for.value = time.perf_counter() - started
                self.wfile.write(piece)


def call(connection: HTTPConnection, body: bytes, events: int, gap: float) -> tuple[float, float]:
    """Milliseconds to the first byte of the reply, and to the last.

    A paced stream's own length varies by more than capture adds, so that is left out.
    """
    headers = {"Authorization": "Bearer " + "k" * 40, "Events": events, "Gap": str(gap)}
    started = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body, headers)
    answer = connection.getresponse()
    answer.read(1)
    first = time.perf_counter() - started
    answer.read()
    last = time.perf_counter() - started - (Upstream.paced_for.value if gap else 0)
    return 1000 * first, 1000 * last


def measure(ports: list[int], capture: psutil.Process, calls: int, pause: float) -> None:
    connections = [HTTPConnection("127.0.0.1", port) for port in ports]
    print("| Request | Reply | Direct | Added: first byte | Last byte | 90th centile | CPU |")
    for kilobytes, events, gap in CASES:
        messages = [{"role": "user", "content": "word " * 200}] * kilobytes
        body = json.dumps({"model": "m", "messages": messages}).encode()
        cpu, times = sum(capture.cpu_times()[:2]), []
        for connection in connections * calls:
            time.sleep(pause)
            times.append(call(connection, body, events, gap))
        cpu = 1000 * (sum(capture.cpu_times()[:2]) - cpu) / calls
        pairs = list(zip(times[::2], times[1::2], strict=True))
        first, last = ([via[n] - direct[n] for direct, via in pairs] for n in (0, 1))
        direct = median(direct[1] for direct, _ in pairs)
        figures = direct, median(first), median(last), quantiles(last, n=10)[-1], cpu
        reply = f"{events} events, {'paced' if gap else 'together'}" if events else "Whole"
        print(f"| {kilobytes} kB | {reply} |", *(f"{ms:.2f} ms |" for ms in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=200)
    parser.add_argument("--pause", type=float, default=0.01)
    options = parser.parse_args()
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Upstream)
    port = server.server_address[1]
    Process(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "traffic.jsonl")
        flags = ["--url", f"http://127.0.0.1:{port}/v1", "--port", "0", "--out", out]
        command = [sys.executable, "-m", "gitbench", "capture", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as capture:
            try:
                ports = [port, urlsplit(capture.stdout.readline()).port]
                measure(ports, psutil.Process(capture.pid), options.calls, options.pause)
            finally:
                capture.send_signal(signal.SIGINT)
        with out.open() as lines:
            recorded = sum(json.loads(line)["reply"] is not None for line in lines)
    if recorded != options.calls * len(CASES):
        raise SystemExit(f"Only {recorded} replies were recorded.")


if __name__ == "__main__":
    main()
