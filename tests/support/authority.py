"""Timestamp authorities on loopback, each of which is `openssl ts`."""

import subprocess
import threading
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from draws.timestamps import sweep

_CONFIG = """
[req]
distinguished_name = name
[name]
[root]
basicConstraints = critical,CA:TRUE
[signer]
extendedKeyUsage = critical,timeStamping
[tsa]
default_tsa = sample
[sample]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
accuracy = secs:1
"""
_KEYS = {"ec": "ec -pkeyopt ec_paramgen_curve:P-256", "rsa": "rsa:2048"}


class Asked(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append(query := self.rfile.read(int(self.headers["Content-Length"])))
        answer = (self.server.instead or self.server.reply_to)(query)
        status, body = (answer, b"") if isinstance(answer, int) else (200, answer)
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.send_header("Location", self.server.url)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Authority(ThreadingHTTPServer):
    """`instead` takes a query, and gives a reply or a status in place of the honest one."""

    def __init__(self, folder, key, chained):
        super().__init__(("127.0.0.1", 0), Asked)
        self.folder, self.root = folder, folder / "root.pem"
        self.asked, self.instead, self.closing = [], None, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        folder.mkdir()
        (folder / "tsa.cnf").write_text(_CONFIG)
        self.issue("root", "root")
        if chained:
            # OpenSSL sends the signer's first. Where that is the longer, it isn't DER's order.
            self.issue("middle", "root", by="root")
            (folder / "tsa.cnf").write_text(f"{_CONFIG}certs = middle.pem\n")
        self.issue("signer", "signer", key, by="middle" if chained else "root")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def issue(self, name, use, key="ec", by=""):
        self.openssl(
            f"req -x509 -config tsa.cnf -extensions {use} -nodes -newkey {_KEYS[key]}"
            f" -subj /CN=Sample-{self.folder.name}-{name} -keyout {name}.key -out {name}.pem"
            f" {by and f'-CA {by}.pem -CAkey {by}.key'}"
        )

    def expire(self, name):
        """Reissues the root's or the signer's certificate, for a year that is over."""
        file = self.folder / f"{name}.pem"
        old = x509.load_pem_x509_certificate(file.read_bytes())
        new = (
            x509.CertificateBuilder(extensions=list(old.extensions))
            .issuer_name(old.issuer)
            .subject_name(old.subject)
            .public_key(old.public_key())
            .serial_number(old.serial_number)
            .not_valid_before(datetime(2020, 1, 1, tzinfo=UTC))
            .not_valid_after(datetime(2021, 1, 1, tzinfo=UTC))
        )
        key = serialization.load_pem_private_key((self.folder / "root.key").read_bytes(), None)
        file.write_bytes(new.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM))

    def openssl(self, arguments, given=b""):
        command = ["openssl", *arguments.split()]
        options = {"cwd": self.folder, "capture_output": True, "check": True}
        return subprocess.run(command, input=given, **options).stdout

    def reply_to(self, query):
        return self.openssl("ts -reply -config tsa.cnf -queryfile /dev/stdin", query)

    def stamp(self, digest, kind="sha256"):
        return self.reply_to(
            self.openssl(f"ts -query -config tsa.cnf -cert -{kind} -digest {digest}")
        )

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def add_authority(settings, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(sweep, "_stamped_to", {})
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def add(listed=True, key="ec", chained=False):
        started.append(authority := Authority(tmp_path / f"tsa{len(started) + 1}", key, chained))
        if listed:
            settings.TIMESTAMP_AUTHORITIES = [*settings.TIMESTAMP_AUTHORITIES, authority.url]
        return authority

    yield add
    for authority in started:
        authority.stop()
