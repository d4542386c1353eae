"""The Chromium process: its switches, its pipe and its end."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO

from intact_lab.browser.executable import find_chromium, is_root
from intact_lab.text import printable

# A sandboxed srcdoc frame in a process of its own would run before it could be instrumented.
_OWN_PROCESS_FOR_SANDBOXES = "IsolateSandboxedIframes"
_QUIET_FEATURES = (
    # These call home or search the local network.
    "AutofillServerCommunication",
    "DialMediaRouteProvider",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    "WebRtcHideLocalIpsWithMdns",
    # These would load or restore a document out of sight of the guard and the recorder.
    "BackForwardCache",
    "Prerender2",
    # These change the address that was asked for, or drop input just after a navigation.
    "HttpsUpgrades",
    "PaintHolding",
    # Each window would spend half a second of CPU on an address bar that nobody opens.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
_SWITCHES = (
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--site-per-process",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-hang-monitor",
    "--disable-sync",
    "--allow-pre-commit-input",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    f"--disable-features={','.join((*_QUIET_FEATURES, _OWN_PROCESS_FOR_SANDBOXES))}",
)
_HEADLESS = ("--headless", "--hide-scrollbars", "--disable-gpu")
# Replay answers HTTP before it reaches the network. These stop everything else: every socket but
# WebRTC's UDP starts with a look-up, even of an IP address.
_OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def switches(*, offline: bool, headed: bool) -> list[str]:
    # Chromium does not start as root with its sandbox.
    return [*_SWITCHES, *_HEADLESS * (not headed), *_OFFLINE * offline, *["--no-sandbox"] * is_root()]


class Process:
    """A Chromium with a profile of its own. It also exits by itself when Python dies and the pipe closes."""

    def __init__(self, *, offline: bool, headed: bool) -> None:
        command = [find_chromium(), *switches(offline=offline, headed=headed)]
        self._folder = Path(tempfile.mkdtemp(prefix="intact-"))
        command.append(f"--user-data-dir={self._folder / 'profile'}")
        its_input, commands = os.pipe()
        replies, its_output = os.pipe()
        self.commands: BinaryIO = os.fdopen(commands, "wb")
        self.replies: BinaryIO = os.fdopen(replies, "rb", buffering=0)
        with (self._folder / "log").open("wb") as log:
            if sys.platform == "win32":
                import msvcrt

                handles = [msvcrt.get_osfhandle(end) for end in (its_input, its_output)]
                for handle in handles:
                    os.set_handle_inheritable(handle, True)
                self._child = subprocess.Popen(
                    [*command, "--remote-debugging-io-pipes={},{}".format(*handles)],
                    stderr=log,
                    startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
                )
            else:
                # Chromium wants the pipe on descriptors 3 and 4, which Popen cannot set. In a session
                # of its own, it outlives the Ctrl-C that interrupts a notebook cell.
                self._child = subprocess.Popen(
                    ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "chromium", *command],
                    stdin=its_input,
                    stdout=its_output,
                    stderr=log,
                    env={**os.environ, "TMPDIR": str(self._folder)},
                    start_new_session=True,
                )
        os.close(its_input)
        os.close(its_output)

    @property
    def pid(self) -> int:
        return self._child.pid

    def complaint(self) -> str:
        """The line of its log that best says why it stopped."""
        lines = (self._folder / "log").read_text(errors="replace").strip().splitlines() or ["it said nothing"]
        telling = [line for line in lines if "FATAL" in line or "sandbox" in line or "$DISPLAY" in line]
        return printable((telling or lines[-1:])[0].split("] ", 1)[-1], 300)

    def kill(self) -> None:
        if sys.platform == "win32":
            self._child.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        shutil.rmtree(self._folder, ignore_errors=True)
