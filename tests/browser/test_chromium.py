import asyncio
import subprocess
import sys

import psutil
import pytest

from intact_lab.browser import Chromium, executable
from intact_lab.errors import BrowserError


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def survivors(processes):
    waited = psutil.wait_procs(processes, timeout=2)[1]
    return [process for process in waited if process.status() != psutil.STATUS_ZOMBIE]


def test_the_setting_comes_before_path(tmp_path, monkeypatch):
    monkeypatch.delenv("INTACT_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    on_path = program(tmp_path / "chromium", "")
    assert executable.find_chromium() == on_path
    monkeypatch.setenv("INTACT_CHROMIUM", program(tmp_path / "mine", ""))
    assert executable.find_chromium() == str(tmp_path / "mine")


def test_no_browser_anywhere_gives_the_command_to_type(tmp_path, monkeypatch):
    monkeypatch.delenv("INTACT_CHROMIUM", raising=False)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(executable, "_USUAL", ())
    with pytest.raises(BrowserError, match="intact install-browser"):
        executable.find_chromium()


def test_a_browser_that_does_not_start_says_why(tmp_path, monkeypatch):
    script = "echo '[1:FATAL:zygote.cc] No usable sandbox!' >&2; echo more >&2; exit 1"
    monkeypatch.setenv("INTACT_CHROMIUM", program(tmp_path / "broken", script))
    with pytest.raises(BrowserError, match=r"^Chromium did not start: No usable sandbox!$"):
        Chromium(offline=True)


def test_closing_leaves_no_process_and_later_calls_say_so():
    with Chromium(offline=True) as browser:
        main = psutil.Process(browser.process.pid)
        processes = [main, *main.children(recursive=True)]
    assert survivors(processes) == []
    with pytest.raises(BrowserError, match="closed"):
        browser.run(asyncio.sleep(0))


def test_the_browser_goes_when_python_is_killed():
    code = "import intact_lab.browser as b; c = b.Chromium(offline=True); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as python:
        python.stdout.readline()
        processes = psutil.Process(python.pid).children(recursive=True)
        python.kill()
    assert processes
    assert survivors(survivors(survivors(processes))) == []
