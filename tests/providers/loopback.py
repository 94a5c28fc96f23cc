"""A JSON API on loopback that keeps what it is sent. It judges nothing.

It is there so that the real provider writes its own state, from which it then plans.
"""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        api, text = self.server.api, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.startswith("/"):  # it is the provider's proxy too
            api.other_hosts.append(self.path)
            return self.send_error(403)
        path = re.sub("/+", "/", unquote(urlsplit(self.path).path))
        text = text if text.startswith(b"{") else "{}"
        if self.command != "GET":
            api.received.append((path, json.loads(text)))
        try:
            status, reply = 200, api.answer(self.command, path, json.loads(text))
        except KeyError as error:
            status, reply = 404, {"error": {"code": 404, "message": f"{path}: no {error}"}}
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(data))
        if status == 404:
            self.send_header("x-amzn-ErrorType", "ResourceNotFoundException")
        self.end_headers()
        return self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = answer  # noqa: N815

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class LoopbackApi:
    """A subclass gives `answer(method, path, body)`, in which a KeyError means "not found"."""

    def __init__(self):
        self.stored, self.received, self.other_hosts = {}, [], []

    def children(self, path):
        return [item for key, item in self.stored.copy().items() if key.rpartition("/")[0] == path]

    @contextmanager
    def serving(self):
        with _Server(("127.0.0.1", 0), _Handler) as server:
            server.api, self.url = self, f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()
