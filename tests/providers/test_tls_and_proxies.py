"""`model.invalid` is never looked up: only the loopback proxy is told of it."""

import datetime
import ipaddress
import select
import socket
import socketserver
import ssl
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from gitbench.errors import CallError, RunnerError, UsageError
from gitbench.http_client import proxy_for
from gitbench.providers.http import HttpRunner
from tests.model_server import HANG, ModelServer
from tests.providers.runner_tools import KEY, ask


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A server with a certificate of its own, which SSL_CERT_FILE trusts."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    hosts = [x509.DNSName("model.invalid"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    with ModelServer(tls=context) as server:
        yield server


def test_tls_with_keep_alive_and_a_timeout(secure):
    runner = HttpRunner(secure.url, "m")
    assert [runner.run("a"), runner.run("b")] == ["a", "b"]
    assert len({request.client_port for request in secure.requests}) == 1
    secure.handler, runner.timeout = (lambda _: HANG), 0.1
    with pytest.raises(CallError, match="timed out"):
        runner.run("c")


def test_an_untrusted_server_never_sees_the_key(secure, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(RunnerError, match="SSL_CERT_FILE"):
        ask(HttpRunner(secure.url, "m", api_key=KEY))
    assert not secure.requests


def test_a_handshake_that_never_ends_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        runner = HttpRunner(f"https://127.0.0.1:{silent.getsockname()[1]}/v1", "m", timeout=0.1)
        with pytest.raises(CallError, match="timed out"):
            runner.run("hi")


def test_http_goes_through_the_proxy(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://a:b@127.0.0.1:{server.port}")
    assert HttpRunner("http://model.invalid/v1", "m").run("hi") == "hi"
    (request,) = server.requests
    assert request.path == "http://model.invalid/v1/chat/completions"
    assert request.headers["Host"] == "model.invalid"
    assert request.headers["Proxy-Authorization"] == "Basic YTpi"


def test_https_is_tunnelled_and_each_side_sees_only_its_own_secret(secure, monkeypatch):
    heads = []

    class Tunnel(socketserver.StreamRequestHandler):
        def handle(self):
            heads.append(b"".join(iter(self.rfile.readline, b"\r\n")).decode())
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(("127.0.0.1", secure.port)) as far:
                other = {far: self.connection, self.connection: far}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.TCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"a:b@127.0.0.1:{proxy.server_address[1]}")
        assert ask(HttpRunner("https://model.invalid/v1", "m", api_key=KEY)).text == "hi"
    assert heads[0].startswith("CONNECT model.invalid:443")
    assert "Basic YTpi" in heads[0]
    assert KEY not in heads[0]
    assert secure.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "Proxy-Authorization" not in secure.requests[0].headers


@pytest.mark.parametrize(
    ("host", "proxied"),
    [("a.invalid", True), ("a.direct.invalid", False), ("localhost", False), ("[::1]", False)],
)
def test_which_hosts_are_proxied(monkeypatch, host, proxied):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", "direct.invalid")
    assert bool(proxy_for(f"https://{host}/v1")) == proxied


def test_a_socks_proxy_is_refused_rather_than_bypassed(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://127.0.0.1:1080")
    with pytest.raises(UsageError, match="NO_PROXY"):
        proxy_for("https://model.invalid/v1")
