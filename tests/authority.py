"""A real RFC 3161 authority on loopback: `openssl ts` behind a small server."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

_CONFIG = """
[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = tsa.pem
signer_key = tsa.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
"""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        query = self.rfile.read(int(self.headers["Content-Length"]))
        body = self.server.answer(query)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Keep the tests' output clean."""


class Authority(HTTPServer):
    """Its tokens carry their root after the signer, which is not the order that DER asks for."""

    def __init__(self, folder, name="Test root"):
        super().__init__(("127.0.0.1", 0), _Handler)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.root = folder, folder / "root.pem"
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        (folder / "tsa.cnf").write_text(_CONFIG)
        (folder / "serial").write_text("01\n")
        new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 36500"
        self.openssl(f"{new} -keyout root.key -out root.pem -subj", f"/CN={name}")
        self.openssl(
            f"{new} -keyout tsa.key -out tsa.pem -CA root.pem -CAkey root.key -addext "
            "extendedKeyUsage=critical,timeStamping -addext basicConstraints=CA:FALSE -subj",
            "/CN=A test authority, with a name long enough to sort after its root",
        )

    def openssl(self, words, *more, stdin=None):
        command = ["openssl", *words.split(), *more]
        return subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, check=True
        ).stdout

    def answer(self, query):
        (self.folder / "query.tsq").write_bytes(query)
        return self.openssl("ts -reply -config tsa.cnf -queryfile query.tsq -chain root.pem")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
