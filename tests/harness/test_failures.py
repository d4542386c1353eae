"""A crash, an endless script or Ctrl-C: a clear error, the log intact, no Chromium left behind."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from intact_lab.errors import BrowserError, IntactError
from tests.harness.driving import choosing

HANG = """<button id="go" onclick="const r = new XMLHttpRequest();
r.open('GET', '/got', false); r.send(); for (;;);">Go</button>"""
SCRIPT = """import sys, intact_lab
with intact_lab.browse(sys.argv[1], quiet=0.1) as page:
    page.gate(audit=sys.argv[2]).click("#go")"""


def entries(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def processes(page):
    return psutil.Process(page.tab.chromium.process.pid).children(recursive=True)


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_gone(started):
    """In a container, nothing may reap a process that has ended."""
    deadline = time.monotonic() + 20
    while (left := list(filter(running, started))) and time.monotonic() < deadline:
        psutil.wait_procs(left, timeout=0.1)
    assert not left


def test_the_audit_log_has_every_decision_consent_and_outcome_and_only_grows(visit, tmp_path):
    audit = tmp_path / "audit.jsonl"
    audit.write_text('{"torn')
    page = visit("", ad="""document.body.innerHTML = '<a id="go" href="/got">Go</a>'""")
    page.run("Click Go", model=choosing(go=True), consent="allow", audit=audit)
    torn, *lines = audit.read_text().splitlines()
    log = [json.loads(line) for line in lines]
    assert torn == '{"torn'
    events = ["start", "request", "decision", "consent", "destination", "outcome", "end"]
    assert [entry["event"] for entry in log] == events
    assert (log[0]["consent"], log[2]["verdict"], log[3]["by"], log[5]["outcome"]) == (
        "allow",
        "ask",
        "blanket",
        "done",
    )


def test_no_step_runs_that_cannot_be_logged(visit, received, tmp_path):
    audit = tmp_path / "audit.jsonl"
    gate = visit('<a id="go" href="/got">Go</a>').gate(audit=audit)
    audit.unlink()
    audit.mkdir()
    with pytest.raises(IntactError, match="Cannot write the audit log"):
        gate.click("#go")
    assert received() == []


@pytest.mark.parametrize(("crash", "message"), [(True, "crashed"), (False, "may never end")])
def test_a_crash_or_an_endless_script_ends_the_run_cleanly(
    visit, server, tmp_path, monkeypatch, crash, message
):
    monkeypatch.setattr("intact_lab.harness.conversation.PATIENCE", 30 if crash else 2)
    page = visit(HANG, options={"chromium": None})
    started = processes(page)
    if crash:
        renderers = [process for process in started if "--type=renderer" in " ".join(process.cmdline())]
        server.files["/got"] = lambda _: [process.kill() for process in renderers] and ""
    with pytest.raises(BrowserError, match=message), page:
        page.run("Click Go", model=choosing(go=True), audit=tmp_path / "log")
    *_, outcome, end = entries(tmp_path / "log")
    assert (outcome["outcome"], end["status"], page.runs[0].status) == ("failed", "failed", "failed")
    assert message in outcome["note"]
    assert_gone(started)


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("stop", "last"), [("SIGINT", "outcome"), ("SIGKILL", "decision")])
def test_ctrl_c_or_a_kill_leaves_the_log_and_no_chromium(server, tmp_path, stop, last):
    clicked = threading.Event()
    server.files |= {"/": HANG, "/got": lambda _: clicked.set() or ""}
    command = [sys.executable, "-c", SCRIPT, server.url(), tmp_path / "log"]
    # A suite that runs in the background has Ctrl-C ignored, and would pass that on.
    restore = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=restore) as script:
        assert clicked.wait(60)
        started = psutil.Process(script.pid).children(recursive=True)
        script.send_signal(getattr(signal, stop))
    assert entries(tmp_path / "log")[-1]["event"] == last
    assert_gone(started)
