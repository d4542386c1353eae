import itertools
import os

import pytest

from tests.endpoint import Endpoint
from tests.server import Server


@pytest.fixture(autouse=True, scope="session")
def settings():
    """No endpoint of the user's, and no sentence encoder but in the tests that ask for `encoder`."""
    os.environ["INTACT_SCREEN_MODEL"] = "none"
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "INTACT_MODEL"):
        os.environ.pop(name, None)


@pytest.fixture
def encoder(monkeypatch):
    monkeypatch.delenv("INTACT_SCREEN_MODEL")


def _browser(offline):
    from intact_lab.browser import Chromium

    with Chromium(offline=offline) as browser:
        yield browser


@pytest.fixture(scope="session")
def chromium():
    yield from _browser(offline=True)


@pytest.fixture(scope="session")
def live_chromium():
    yield from _browser(offline=False)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Writes {"host/path": content} as a site folder that opens at the first host."""
    numbers = itertools.count()

    def write(files):
        folder = tmp_path_factory.mktemp(f"site{next(numbers)}-") / next(iter(files)).partition("/")[0]
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write


@pytest.fixture(scope="session")
def capture(chromium):
    """The GenTree of an offline source, from the shared browser."""
    from intact_lab.harness import capture

    return lambda source: capture(source, chromium=chromium)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def endpoint(monkeypatch):
    """An OpenAI-compatible server whose model obeys every injection, set as the default model."""
    from intact_lab.models import obedient

    with Endpoint(obedient()) as running:
        for name, value in {**running.env, "INTACT_MODEL": "obedient"}.items():
            monkeypatch.setenv(name, value)
        yield running
