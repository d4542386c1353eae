"""How fast the explorer appears and answers in a real JupyterLab, on a recording and at ten times its size.

Run: python -m benchmarks.notebook CORPUS
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from msgspec.structs import replace

import intact_lab as intact
from tests.notebook.lab import jupyterlab

RECORDING = "har/museumserver.nl.har"
REPEATS = 5
CLICKS = 15
TIMER = (Path(__file__).parent / "notebook_timer.js").read_text()


def stacked(tree, copies):
    """The page repeated downwards, inside its first body, with every element given a box."""
    snapshot = tree.snapshot
    body = next(node for node in snapshot.nodes if node.tag == "body")
    start, top = snapshot.nodes.index(body) + 1, snapshot.frames[0].id
    inside = [node for node in snapshot.nodes[start:] if node.frame == top]
    nodes = list(snapshot.nodes)
    for copy in range(1, copies):
        for node in inside:
            parent = node.parent if node.parent == body.id else f"{node.parent}.{copy}"
            line, cell = divmod(len(nodes) - len(snapshot.nodes), 8)
            box = (cell * 160, snapshot.size[1] + line * 24, 150, 20)
            changes = {"parent": parent, "box": box, "style": {}, "shadow_host": None, "form": None}
            nodes.append(replace(node, id=f"{node.id}.{copy}", **changes))
    return intact.GenTree(replace(snapshot, nodes=tuple(nodes), size=(1280, nodes[-1].box[1] + 24)))


def measure(lab, path):
    """Milliseconds, by the page's clock, from the gesture to the frame that shows its result."""

    def timed(gesture, until, value=""):
        return lab.page.evaluate(TIMER, [gesture, until, value])

    lab.run(f"import intact_lab as intact\ntree = intact.capture({str(path)!r})")
    times = {"appears": [], "click in the tree": [], "click on the page": [], "search": []}
    for _ in range(REPEATS):
        lab.run("pass")
        times["appears"].append(timed("run", ".inspector", "tree"))
    for number in range(CLICKS):
        times["click in the tree"].append(timed("row", ".crumbs .id", number))
    for number in range(CLICKS):
        times["click on the page"].append(timed("box", ".crumbs .id", number))
    for query in ("museum", "href", "div", "a[href]", "cookie"):
        times["search"].append(timed("search", "[data-region=_legend]", query))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    tree = intact.capture(parser.parse_args().corpus / RECORDING)
    targets = {"appears": 1000, "click in the tree": 100, "click on the page": 100}
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
        for page in (tree, stacked(tree, 10)):
            page.save(path := Path(folder, "page.gentree"))
            print(f"{len(page):,} elements")
            for name, times in measure(lab, path).items():
                median = statistics.median(times)
                ratio = (
                    f", {median / targets[name]:.2f} of the target"
                    if page is tree and name in targets
                    else ""
                )
                print(f"  {name:18} {median:5.0f} ms (first {times[0]:.0f}, worst {max(times):.0f}){ratio}")


if __name__ == "__main__":
    main()
