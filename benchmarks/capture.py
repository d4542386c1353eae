"""Capture against browser-use's DOM state, the cost of instrumentation, and what is left unknown.

python -m benchmarks.capture CORPUS --peer PYTHON

PYTHON is the interpreter of an environment that has browser-use. Both tools get the same replayed page, in
a browser that can reach no network. browser-use's has no instrumentation, and it connects to it directly.
"""

import argparse
import socket
import statistics
import subprocess
import time
from pathlib import Path
from unittest import mock

from intact_lab.browser import Chromium, Tab, open_source, process
from intact_lab.harness import browse

HERE = Path(__file__).parent
STEP = {"type": "mouseWheel", "x": 600, "y": 400, "deltaX": 0, "deltaY": 300}


class PlainTab(Tab):
    """A tab with no instrumentation that still waits for its DOM to go quiet."""

    async def _dom_quiet_for(self):
        reply = await self.session.send("Runtime.evaluate", {"expression": "quietFor()"})
        return reply["result"].get("value", 0.0)


async def watch_changes(tab):
    source = (HERE / "last_change.js").read_text()
    await tab.session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})


async def step(tab):
    """Move the focus and scroll, which every page allows and none leaves for."""
    for kind in ("keyDown", "keyUp"):
        await tab.session.send(
            "Input.dispatchKeyEvent", {"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9}
        )
    await tab.session.send("Input.dispatchMouseEvent", STEP)
    await tab.settle()


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def measure_ours(chromium, path):
    page, load = timed(lambda: browse(open_source(path), chromium=chromium))
    with page:
        tree, first = timed(page.capture)
        chromium.run(step(page.tab))
        _, again = timed(page.capture)
        # With no wait before it, a capture finds nothing done ahead.
        _, cold = timed(page.capture)
    written = {node.id for node in tree.snapshot.nodes if node.writes}
    unknown = sum(element.party == "unknown" for element in tree.elements if element.id in written)
    return {
        "load": load,
        "first": first,
        "again": again,
        "cold": cold,
        "written": len(written),
        "unknown": unknown,
    }


def measure_theirs(chromium, path, ask, endpoint):
    tab, load = timed(
        lambda: chromium.run(
            PlainTab.open(chromium, open_source(path), instrument=False, prepare=watch_changes)
        )
    )
    ask(f"open {endpoint} {tab.target_id}")
    first = ask("state")
    chromium.run(step(tab))
    again = ask("state")
    ask("close")
    chromium.run(tab.close())
    return {"load": load, "first": first, "again": again, "cold": again}


def chromium_with_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    switches = [*process.switches(offline=True, headed=False), f"--remote-debugging-port={port}"]
    with mock.patch.object(process, "switches", return_value=switches):
        return Chromium(offline=True), f"http://127.0.0.1:{port}"


def report(kind, pairs):
    def ratio(numerator, denominator):
        return statistics.median(numerator(*pair) / denominator(*pair) for pair in pairs)

    def seconds(side, *parts):
        return statistics.median(sum(pair[side][part] for part in parts) for pair in pairs)

    print(f"\n{len(pairs)} {kind}: median seconds, and the median of each page's ratio")
    for title, part in (
        ("first capture", "first"),
        ("after a step", "again"),
        ("nothing done ahead", "cold"),
    ):
        faster = ratio(lambda _, theirs, part=part: theirs[part], lambda ours, _, part=part: ours[part])
        print(f"  {title}: {seconds(0, part):.3f} against {seconds(1, part):.3f}, {faster:.1f}x faster")
    slower = ratio(lambda ours, _: ours["load"], lambda _, theirs: theirs["load"])
    print(
        f"  to a settled page: {seconds(0, 'load'):.2f} against {seconds(1, 'load'):.2f} plain, {slower:.2f}x"
    )
    print(
        f"  to a finished tree: {seconds(0, 'load', 'first'):.2f} against {seconds(1, 'load', 'first'):.2f}"
    )
    unknown, written = (sum(ours[count] for ours, _ in pairs) for count in ("unknown", "written"))
    print(f"  script-written elements left unknown: {unknown} of {written}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peer", required=True)
    parser.add_argument("--saved-pages", action="store_true", help="use html/, not the recordings in har/")
    options = parser.parse_args()
    paths = sorted(options.corpus.glob("html/*.html" if options.saved_pages else "har/*.har"))
    plain, endpoint = chromium_with_port()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        plain,
        Chromium(offline=True) as ours,
        subprocess.Popen([options.peer, HERE / "browser_use_peer.py"], **pipes) as peer,
    ):

        def ask(command):
            print(command, file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        pairs = []
        # The first page is measured twice, so that neither tool pays for its imports.
        for path in [paths[0], *paths]:
            pairs.append((measure_ours(ours, path), measure_theirs(plain, path, ask, endpoint)))
            times = (f"{part} {pairs[-1][0][part]:.3f}/{pairs[-1][1][part]:.3f}" for part in pairs[-1][1])
            print(f"{path.stem:32}", *times, f"unknown {pairs[-1][0]['unknown']}", flush=True)
    report("saved pages" if options.saved_pages else "recordings", pairs[1:])


if __name__ == "__main__":
    main()
