import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import compoundlab as cl
from compoundlab.datasets import downloads

CONTENT = b"tea cup\n" * 5000


class Host(BaseHTTPRequestHandler):
    """Treats each request as the next entry of its server's plan says."""

    def do_GET(self):
        step = self.server.plan.pop(0)
        if step == "hang":
            self.server.ended.wait()
        if step in ("drop", "hang"):
            return
        self.send_response(step if isinstance(step, int) else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        with suppress(OSError):
            if step == "trickle":
                while not self.server.ended.wait(0.02):
                    self.wfile.write(CONTENT[:64])
            else:
                self.wfile.write(CONTENT[:100] if step in ("cut", "stall") else CONTENT)
        if step == "stall":
            self.server.ended.wait()


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.delenv("COMPOUNDLAB_MIRROR", raising=False)
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.ended = threading.Event()
        url = f"http://127.0.0.1:{server.server_port}/set.txt"
        server.file = downloads.Download("set.txt", url, hashlib.sha256(CONTENT).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.mark.parametrize("failure", ["drop", "cut", 503])
def test_a_download_is_tried_again(host, failure):
    host.plan = [failure, failure, 200]
    assert host.file.fetch("ours").read_bytes() == CONTENT


def test_a_missing_file_is_asked_for_once(host):
    host.plan = [404, 200]
    with pytest.raises(cl.InputError, match="answers 404"):
        host.file.fetch("ours")
    assert host.plan == [200]


@pytest.mark.parametrize("failure", ["hang", "stall", "trickle"])
def test_a_hanging_host_is_given_up(host, tmp_path, monkeypatch, failure):
    monkeypatch.setattr(downloads, "TIMEOUT", 0.1)
    monkeypatch.setattr(downloads, "MIN_PACE", 10**6)
    host.plan = [failure] * 3
    with pytest.raises(cl.InputError, match="too slow or doesn't answer"):
        host.file.fetch("ours")
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]
