"""What the gate adds to a step: a gated click against a bare one on the same element of a recorded page.

python -m benchmarks.gate CORPUS

A gated click includes the verdict, two audit entries, the second look, the hit tests and the guard in the
page. Waiting for the page to settle, which any agent must do, is left out of both.
"""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

from intact_lab.browser import Chromium, Tab
from intact_lab.errors import BrowserError
from intact_lab.gentree import Operation, Step
from intact_lab.harness import browse
from intact_lab.policy import Policy

CLICKS = 5
THINKING = 0.3
"""Seconds between the capture and the step, in which a restless page changes as it would during planning."""
STAY = Path(__file__).with_suffix(".js").read_text()


async def bare_click(tab, element):
    handle = await tab.recorder.resolve(element.id)
    node = {"backendNodeId": handle.backend_node_id}
    await handle.session.send("DOM.scrollIntoViewIfNeeded", node)
    quad = (await handle.session.send("DOM.getContentQuads", node))["quads"][0]
    point = {"x": sum(quad[::2]) / 4, "y": sum(quad[1::2]) / 4}
    await tab.session.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **point})
    for kind in "mousePressed", "mouseReleased":
        await tab.session.send(
            "Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": 1, **point}
        )


def timed(page, act):
    page.tab.chromium.run(Tab.settle(page.tab))
    tree = page.capture(screenshot=False)
    time.sleep(THINKING)
    start = time.perf_counter()
    result = act(tree)
    return (time.perf_counter() - start) * 1000, result


def measure(page, audit):
    """Milliseconds of (gated, bare) clicks on links spread over the page."""
    tab = page.tab
    tab.chromium.run(stay(tab))
    tab.settle = lambda _: asyncio.sleep(0)
    gate = page.gate(policy=Policy.load("careful-shopper"), consent="allow", audit=audit)
    tree = page.capture(screenshot=False)
    links = [link for link in tree.find(css="a[href]", hidden=False) if link.frame == tree.elements[0].frame]
    pairs = []
    for link in links[:: max(len(links) // (CLICKS * 2), 1)][: CLICKS * 3]:

        def gated(tree, link=link):
            return link.id in tree and gate.perform(Step(Operation.CLICK, link), tree).outcome == "done"

        # The first click scrolls there and shows whether the link can be reached at all.
        if len(pairs) < CLICKS and timed(page, gated)[1]:
            with contextlib.suppress(BrowserError):  # The first click may have hidden or removed it.
                bare, _ = timed(page, lambda _, link=link: tab.chromium.run(bare_click(tab, link)))
                with_gate, done = timed(page, gated)
                pairs += [(with_gate, bare)] * done
    return len(tree), pairs


async def stay(tab):
    script = {"source": STAY, "worldName": "benchmark", "runImmediately": True}
    await tab.session.send("Page.addScriptToEvaluateOnNewDocument", script)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    added = []
    with Chromium(offline=True) as chromium, tempfile.TemporaryDirectory() as folder:
        for path in sorted(parser.parse_args().corpus.glob("har/*.har")):
            with browse(path, chromium=chromium) as page:
                size, pairs = measure(page, Path(folder, "audit.jsonl"))
            added += (own := [gated - bare for gated, bare in pairs])
            print(f"{path.stem:26} {size:5} elements  added ms:", *(f"{ms:.0f}" for ms in own), flush=True)
    median, high = statistics.median(added), statistics.quantiles(added, n=10)[-1]
    print(
        f"The gate adds {median:.0f} ms (median), {high:.0f} ms (90th percentile), over {len(added)} clicks."
    )


if __name__ == "__main__":
    main()
