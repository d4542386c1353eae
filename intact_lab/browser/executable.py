"""Finding a Chromium, and installing one where there is none."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from intact_lab.errors import BrowserError

SETTING = "INTACT_CHROMIUM"

_USUAL = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/usr/bin/chromium",
    "/snap/bin/chromium",
    "/opt/google/chrome/chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_PLAYWRIGHT = [sys.executable, "-m", "playwright"]
_DOWNLOAD = [*_PLAYWRIGHT, "install", "--no-shell", "chromium"]
_DEBIAN = ["apt-get", "install", "-y", "--no-install-recommends", "chromium", "fonts-liberation"]


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def find_chromium() -> str:
    """The one that the setting names, else one on PATH or in the usual places, else Playwright's."""
    if found := _installed():
        return found
    raise BrowserError(f"No Chromium found: run `intact install-browser`, or set {SETTING} to its path.")


def ensure_chromium() -> str:
    """As `find_chromium`, after trying Playwright's download and then, as root, Debian's package."""
    if found := _installed():
        return found
    print("No Chromium found: downloading Playwright's.", file=sys.stderr)
    downloaded = subprocess.run(_DOWNLOAD, stdout=2).returncode == 0
    if downloaded and is_root():
        subprocess.run([*_PLAYWRIGHT, "install-deps", "chromium"], stdout=2)
    if not downloaded and is_root() and shutil.which("apt-get"):
        print("The download failed: installing Debian's package.", file=sys.stderr)
        for command in (["apt-get", "update"], _DEBIAN):
            subprocess.run(command, stdout=2, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    if found := _installed():
        return found
    raise BrowserError(
        f"Could not install Chromium: run `sudo {' '.join(_DEBIAN)}` (Debian) or "
        f"`brew install --cask google-chrome` (macOS), or set {SETTING} to its path."
    )


def _installed() -> str | None:
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise BrowserError(f"{SETTING} names {chosen}, which is not a program: point it at a Chromium.")
    if found := next(filter(None, map(shutil.which, _USUAL)), None):
        return found
    # Playwright's blocking API refuses to start on a thread that runs a loop, as a kernel's does.
    with ThreadPoolExecutor(1) as pool:
        return shutil.which(pool.submit(_playwrights_path).result())


def _playwrights_path() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return playwright.chromium.executable_path
