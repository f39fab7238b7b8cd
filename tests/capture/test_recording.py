"""The file, and the command that writes it."""

import json
import os
import signal
import socket
import urllib.request

import psutil
import pytest

from gitbench.errors import UsageError
from gitbench.importers.traffic import import_traffic
from tests.capture.tools import ASK, CHAT, KEY, Rig, eventually
from tests.model_server import HANG, ModelServer, Response, calling, error
from tests.support import GITBENCH, flat

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and signals")


@pytest.mark.parametrize(
    "answer",
    [
        lambda said: error(401, f"Bad key: {said}, or short"),
        lambda said: Response(body={"error": f"{said} short"}),
        lambda said: said,
        lambda said: calling(("find", json.dumps({said: [said]}))),
    ],
)
def test_no_credential_is_written_even_if_the_upstream_repeats_it(rig, answer):
    secrets = [f"credential-number-{n}" for n in range(5)]
    headers = {
        "Authorization": f"Bearer {KEY}",
        "X-Api-Key": secrets[0],
        "Cookie": f"theme=dark; id={secrets[1]}",
        "Api-Key": "short",
        "X-Team": "support",
    }
    body = ASK | {"api_key": secrets[2], "metadata": {"token": "nested"}, "user": "customer-7"}
    rig.server.handler = lambda request: answer(" ".join([KEY, *secrets[:4]]))
    rig.send(body, f"{CHAT}?code={secrets[3]}&plain=query", headers)
    assert rig.server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert rig.lines(1)[0]["other_fields"] == ["api_key", "metadata", "user"]
    private = [KEY, *secrets, "short", "support", "nested", "customer-7", "query", "Authorization"]
    assert [word for word in private if word in rig.out.read_text()] == []


def test_no_key_of_the_users_own_is_added(tmp_path, monkeypatch):
    monkeypatch.setenv("GITBENCH_API_KEY", KEY)
    with ModelServer() as server, Rig(server.url, tmp_path / "out.jsonl") as rig:
        rig.send()
    assert "Authorization" not in server.requests[0].headers


@posix
def test_the_file_is_private_and_is_added_to(rig):
    rig.send()
    rig.lines(1)
    assert rig.out.stat().st_mode & 0o777 == 0o600
    rig.out.chmod(0o644)
    with rig.out.open("a") as stream:
        stream.write('{"gitbench_capture":1,"time":"cut o')
    with Rig(rig.server.url, rig.out) as again:
        assert rig.out.stat().st_mode & 0o777 == 0o600
        again.send({"model": "m", "messages": [{"role": "user", "content": "Bye \ud83d"}]})
    imported = import_traffic(rig.out)
    assert sorted(probe.prompt for probe in imported.probes) == ["Bye \ufffd", "Hi"]
    assert f"Left out 1 turn: the line is broken ({rig.out}:2)" in imported.notes


def test_a_call_that_cannot_be_recorded_still_succeeds(rig):
    rig.out.unlink()
    rig.out.mkdir()
    assert [rig.send().status, rig.send().status] == [200, 200]
    eventually(lambda: sum(rig.missed.values()) == 2)
    [note] = rig.notes
    assert f"not recorded: cannot write {rig.out}" in note
    rig.out.rmdir()
    rig.server.handler = lambda request: Response(body=b"xx", headers={"Content-Encoding": "gzip"})
    assert rig.send().data == b"xx"
    rig.server.handler = lambda request: "Hello"
    rig.send()
    assert rig.lines(1)[0]["reply"]["text"] == "Hello"
    eventually(lambda: "damaged" in rig.notes[-1])


def test_faults_of_set_up_are_found_at_once(rig, tmp_path):
    other = tmp_path / "probes.jsonl"
    other.write_text('{"id": 1}\n')
    for url, out, message in [
        (rig.server.url, other, "is not a capture"),
        (rig.server.url, tmp_path, "Cannot write"),
        ("localhost:1/v1", rig.out, "not a valid http"),
    ]:
        with pytest.raises(UsageError, match=message):
            Rig(url, out)
    assert other.read_text() == '{"id": 1}\n'


def test_the_port_must_be_free_and_not_the_upstreams(project):
    with socket.create_server(("127.0.0.1", 0)) as taken, ModelServer() as server:
        command = ("capture", "--url", server.url, "--out", "t.jsonl", "--port")
        assert "Cannot listen" in project.says(*command, taken.getsockname()[1], code=2)
        assert "own port" in project.says(*command, server.port, code=2)
    assert not (project.path / "t.jsonl").exists()


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_listens_on_loopback_until_it_is_stopped(project, stop):
    with ModelServer() as server:
        options = ["--url", server.url, "--port", 0, "--out", "new/traffic.jsonl"]
        process = project.start([*GITBENCH, "capture", *options])
        try:
            url = process.stdout.readline().strip()
            [listening] = psutil.Process(process.pid).net_connections()
            assert url == "http://{}:{}/v1".format(*listening.laddr)
            assert listening.laddr.ip == "127.0.0.1"
            data = json.dumps(ASK).encode()
            urllib.request.urlopen(f"{url}/chat/completions", data).read()
            server.handler = lambda request: HANG
            with socket.create_connection(listening.laddr) as waiting:
                head = f"POST {CHAT} HTTP/1.0\r\nContent-Length: {len(data)}\r\n\r\n"
                waiting.sendall(head.encode() + data)
                eventually(lambda: len(server.requests) == 2)
                process.send_signal(stop)
                _, said = process.communicate(timeout=20)
        finally:
            process.kill()
    assert process.returncode == 0
    assert "Recorded 2 calls in new/traffic.jsonl" in flat(said) and "Traceback" not in said
    done, cut = map(json.loads, (project.path / "new/traffic.jsonl").read_text().splitlines())
    assert (done["reply"]["text"], cut["reply"]) == ("Hi", None)
