import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parent.parent
COMMAND = str(Path(sys.executable).parent / "doorsign")


def need(found, what):
    """In CI a missing tool is a failure, and elsewhere a skip."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")
    return found


def program(name):
    return need(shutil.which(name) or shutil.which(name, path="/usr/sbin"), name)


def doorsign_command(*words, **options):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, check=False, **options)


@pytest.fixture
def shared():
    return Path(need(os.environ.get("DOORSIGN_SHARED"), "DOORSIGN_SHARED"))


class Site(ThreadingHTTPServer):
    """Serves each path's body, or its (status, headers, body), on loopback, and keeps what it was asked.

    A list gives one answer after another, and then its last for ever.
    """

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = pages
        self.paths = []
        self.times = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.times.append(time.monotonic())
        page = self.server.pages.get(self.path, (404, {}, ""))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    sites = []

    def start(pages):
        sites.append(Site(pages))
        threading.Thread(target=sites[-1].serve_forever, args=(0.02,), daemon=True).start()
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()
