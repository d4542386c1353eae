"""A real web server on loopback that records what it receives."""

import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    method: str
    host: str
    path: str
    body: str


class Server(ThreadingHTTPServer):
    """`files` maps a path to its text, to (status, headers, body), or to a function of the request.

    Chromium reaches it under any `*.localhost`, each of which is a site of its own.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/", host="a.localhost"):
        return f"http://{host}:{self.server_port}{path}"

    def handle_error(self, request, client_address):
        """A browser may hang up at any time."""

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode(errors="replace")
        request = Received(self.command, self.headers["host"].rpartition(":")[0], self.path, body)
        if self.path != "/favicon.ico":
            self.server.requests.append(request)
        path = self.path.partition("?")[0]
        answer = self.server.files.get(path, (404, {}, "Not found"))
        answer = answer(request) if callable(answer) else answer
        status, headers, content = answer if isinstance(answer, tuple) else (200, {}, answer)
        content = content.encode() if isinstance(content, str) else content
        kind = (mimetypes.guess_type(path)[0] or "text/html") + "; charset=utf-8"
        given = {name.lower(): value for name, value in headers.items()}
        self.send_response(status)
        for name, value in {"content-type": kind, "content-length": len(content), **given}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_OPTIONS = do_GET

    def log_message(self, *_):
        pass
