"""Time and memory on very large pages, on one past the limit, and on one that changes for ever.

python -m benchmarks.scale
"""

import resource
import shutil
import tempfile
import time
from pathlib import Path

from intact_lab.browser import Chromium
from intact_lab.errors import LimitError
from intact_lab.harness import browse

HERE = Path(__file__).parent
SHAPES = {
    "parsed": lambda rows: "<p><a href=/item>Item</a><b>new</b><span>1</span></p>" * rows,
    "scripted": lambda rows: f'<body><script src="https://ads.example/rows.js" data-rows="{rows}"></script>',
}
SECONDS_BETWEEN_CAPTURES = 10


def site_with(folder, html):
    (folder / "shop.example" / "index.html").write_text(html)
    return folder


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def restless(chromium, folder):
    async def page_megabytes(session):
        await session.send("HeapProfiler.collectGarbage")
        usage = await session.send("Runtime.getHeapUsage")
        return (usage["usedSize"] + usage["embedderHeapUsedSize"]) / 2**20

    start = time.perf_counter()
    html = '<body><script src="https://ads.example/restless.js"></script>'
    with browse(site_with(folder, html), chromium=chromium) as page:
        print(f"restless: taken as it is after {time.perf_counter() - start:.1f} s")
        for _ in range(4):
            time.sleep(SECONDS_BETWEEN_CAPTURES)
            before = time.perf_counter()
            changes = page.capture().select("ul")[0].attributes["title"]
            took, heap = time.perf_counter() - before, chromium.run(page_megabytes(page.tab.session))
            print(f"  {changes} rounds: {took:.2f} s, page {heap:.1f} MB, Python {peak_megabytes():.0f} MB")


def large(chromium, folder):
    for shape, markup in SHAPES.items():
        for elements in (25_000, 50_000, 100_000):
            start = time.perf_counter()
            with browse(site_with(folder, markup(elements // 4)), chromium=chromium) as page:
                loaded = time.perf_counter()
                count = len(page.capture().elements)
                took = time.perf_counter() - loaded
            print(
                f"{shape} {count:,}: load {loaded - start:.1f} s, capture {took:.1f} s "
                f"({took / count * 1e6:.0f} µs each), Python {peak_megabytes():.0f} MB"
            )


def oversized(chromium, folder):
    for shape, markup in SHAPES.items():
        start = time.perf_counter()
        try:
            browse(site_with(folder, markup(700_000 // 4)), chromium=chromium).close()
        except LimitError:
            print(f"{shape} 700,000: refused after {time.perf_counter() - start:.1f} s")


def main():
    with tempfile.TemporaryDirectory() as temporary, Chromium(offline=True) as chromium:
        folder = Path(temporary, "shop.example")
        for host in ("shop.example", "ads.example"):
            (folder / host).mkdir(parents=True)
        for script in ("rows.js", "restless.js"):
            shutil.copy(HERE / script, folder / "ads.example")
        restless(chromium, folder)
        large(chromium, folder)
        oversized(chromium, folder)


if __name__ == "__main__":
    main()
