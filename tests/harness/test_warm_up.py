import threading

import pytest

import intact_lab as intact
from intact_lab.errors import ModelError


def test_other_work_is_done_while_the_page_loads(live_chromium, server):
    meeting = threading.Barrier(2, timeout=20)
    server.files["/"] = lambda _: f"<h1>Met {meeting.wait()}</h1>"
    with intact.browse(server.url(), chromium=live_chromium, meanwhile=meeting.wait, quiet=0) as page:
        assert page.capture().select("h1")[0].text.startswith("Met")


def test_a_bad_model_setting_does_not_wait_for_the_page(server, monkeypatch):
    over = threading.Event()
    server.files["/"] = lambda _: str(over.wait(60))
    monkeypatch.setenv("OPENAI_BASE_URL", "not a URL")
    with pytest.raises(ModelError, match="OPENAI_BASE_URL"):
        intact.plan(server.url(), "Search for rye", model="any")
    over.set()
