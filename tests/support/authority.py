"""Timestamp authorities on loopback, each of which is `openssl ts`."""

import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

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

    def __init__(self, folder, key):
        super().__init__(("127.0.0.1", 0), Asked)
        self.folder, self.root = folder, folder / "root.pem"
        self.asked, self.instead, self.closing = [], None, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        folder.mkdir()
        (folder / "tsa.cnf").write_text(_CONFIG)
        for name, more in [("root", ""), ("signer", "-CA root.pem -CAkey root.key")]:
            self.openssl(
                f"req -x509 -config tsa.cnf -extensions {name} -nodes -newkey {_KEYS[key]}"
                f" -subj /CN=Sample-{folder.name}-{name} -keyout {name}.key -out {name}.pem {more}"
            )
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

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

    def add(listed=True, key="ec"):
        started.append(authority := Authority(tmp_path / f"tsa{len(started) + 1}", key))
        if listed:
            settings.TIMESTAMP_AUTHORITIES = [*settings.TIMESTAMP_AUTHORITIES, authority.url]
        return authority

    yield add
    for authority in started:
        authority.stop()
