import contextlib

import pytest

from intact_lab.harness import browse


@pytest.fixture
def visit(server, live_chromium, tmp_path):
    """Opens `html` at a.localhost. `ad` is a script from ads.localhost; other keywords are files, by path.

    In any of them, `//NAME.localhost/` gets the server's port.
    """

    def ported(text):
        return (
            text.replace(".localhost/", f".localhost:{server.server_port}/")
            if isinstance(text, str)
            else text
        )

    def visit(html, ad=None, options=(), **files):
        tag = '<script src="//ads.localhost/ad.js"></script>' if ad else ""
        files = {f"/{name}": text for name, text in files.items()}
        files |= {"/": f"<!doctype html><body>{html}{tag}", "/ad.js": ad}
        server.files.update({path: ported(text) for path, text in files.items()})
        options = {"chromium": live_chromium, "quiet": 0.15, "downloads": tmp_path / "saved", **dict(options)}
        return pages.enter_context(browse(server.url(), **options))

    with contextlib.ExitStack() as pages:
        yield visit


@pytest.fixture
def received(server):
    """What the server got at /got, as "host path body"."""
    return lambda: [
        f"{r.host.removesuffix('.localhost')} {r.path} {r.body}".strip()
        for r in server.requests
        if r.path.startswith("/got")
    ]
