"""Building a GenTree: time on real pages, growth on generated ones, and sites against the suffix list.

python -m benchmarks.gentree CORPUS
"""

import argparse
import resource
import statistics
import time
from collections import Counter
from pathlib import Path

from intact_lab.browser import Chromium
from intact_lab.gentree import GenTree, Operation, Snapshot, affords, host_of, site_of
from intact_lab.gentree.snapshot import Frame, Node, Script, Write, WriteKind
from intact_lab.harness import browse

CONTROLS = {"button", "checkbox", "combobox", "link", "menuitem", "radio", "searchbox", "tab", "textbox"}
ROW = [("li", {}), ("a", {"href": "/item"}), ("label", {}), ("input", {"name": "n"}), ("button", {})]
# Each shape gives element n its parent, its tag and its attributes.
SHAPES = {
    "list": lambda n: (0 if n % 5 == 0 else max(n - n % 5, 0), *ROW[n % 5]),
    "nested text": lambda n: (n - 1, "div", {}),
    "nested links": lambda n: (n - 1, "a", {"href": f"/{n}"}),
    "nested labels": lambda n: (n - 1, "label", {"for": "top", "aria-labelledby": "top"}),
}


def generated(shape, count):
    """A form of `count` elements, one in a hundred of them a third party's."""
    foreign = (Write(WriteKind.CREATED, "ad"),)
    nodes = [Node("0", None, "top", "form", {"id": "top"})]
    for n in range(1, count):
        parent, tag, attributes = SHAPES[shape](n)
        texts, writes = ((0, f"Item {n} "),), () if n % 100 else foreign
        nodes.append(
            Node(str(n), str(parent), "top", tag, attributes, texts, box=(0, n, 99, 9), writes=writes)
        )
    url = "https://shop.example/"
    return Snapshot(
        url, (Frame("top", url, ("shop.example",)),), tuple(nodes), (Script("ad", "", ("ads.example",)),)
    )


def seconds_to_build(snapshot, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        GenTree(snapshot)
        times.append(time.process_time() - start)
    return statistics.median(times)


async def accessible_controls(tab):
    """The id and name of each control in Chromium's own accessibility tree of the top document."""
    nodes = (await tab.session.send("Accessibility.getFullAXTree"))["nodes"]
    controls = (
        n for n in nodes if not n["ignored"] and n["role"]["value"] in CONTROLS and "backendDOMNodeId" in n
    )
    return {
        await tab.recorder.identify(tab.session, node["backendDOMNodeId"]): node["name"]["value"]
        for node in controls
    }


def compare(tree, controls):
    """Counts of Chromium's controls, of those that afford a step, and of those with Chromium's name."""
    counts = Counter()
    for element in (tree[element_id] for element_id in controls if element_id in tree):
        blocked = any(rule.blocks for rule in tree.rules(element))
        counts["controls"] += 1
        counts["operable"] += blocked or any(affords(element, op) for op in Operation if op != "read")
        counts["named alike"] += letters(element.name) == letters(controls[element.id])
    return counts


def letters(name):
    return "".join(filter(str.isalnum, name)).casefold()[:100]


def real_pages(corpus):
    snapshots, counts = [], Counter()
    with Chromium(offline=True) as chromium:
        for path in sorted(corpus.glob("har/*.har")):
            with browse(path, chromium=chromium) as page:
                tree = page.capture(screenshot=False)
                counts += compare(tree, chromium.run(accessible_controls(page.tab)))
                snapshots.append(tree.snapshot)
    print("against Chromium's accessibility tree:", dict(counts))
    rows = sorted((len(snapshot.nodes), seconds_to_build(snapshot, 5)) for snapshot in snapshots)
    sizes, seconds = zip(*rows, strict=True)
    print(f"{len(rows)} recordings: median {statistics.median(sizes):,.0f} elements", end=", ")
    print(f"{statistics.median(seconds) * 1e3:.0f} ms; largest {sizes[-1]:,}, {seconds[-1] * 1e3:.0f} ms")


def growth():
    for shape in SHAPES:
        small, large = (
            seconds_to_build(generated(shape, 10_000), 3),
            seconds_to_build(generated(shape, 100_000), 1),
        )
        print(f"{shape}: 100,000 elements in {large:.1f} s, {large / small:.1f}x the time of 10,000")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


def suffix_cases(corpus):
    lines = (corpus / "public-suffix-tests.txt").read_text(encoding="utf-8").splitlines()
    cases = [
        ["" if word == "null" else word for word in line.split()] for line in lines if line[:1] not in "/"
    ]
    differing = [host for host, site in cases if site_of(host) != host_of(site)]
    print(f"public suffix cases: {len(cases) - len(differing)} of {len(cases)} agree; differing: {differing}")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path)
    folder = arguments.parse_args().corpus
    suffix_cases(folder)
    growth()
    real_pages(folder)
