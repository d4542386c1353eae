"""A long crawl of replayed pages: its memory as it goes, and the time of the statistics over it.

python -m benchmarks.crawl RECORDINGS [--pages 1000]
"""

import argparse
import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from intact_lab.studies import crawl, study_attribution
from intact_lab.studies.folders import pages_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="a folder of .har or .html files, repeated as needed")
    parser.add_argument("--pages", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        given, out = Path(scratch, "given"), Path(scratch, "out")
        given.mkdir()
        for number, page in enumerate(islice(cycle(pages_in(arguments.recordings)), arguments.pages)):
            shutil.copyfile(page, given / f"{number:05}{page.suffix}")
        start = time.perf_counter()
        for tenth in range(1, 11):
            study = crawl(given, out, limit=arguments.pages * tenth // 10)
            seconds, memory = time.perf_counter() - start, psutil.Process().memory_info().rss >> 20
            counts = f"{len(study['pages']):>5} pages, {len(study['failures'])} failed"
            print(f"{counts}, {seconds:6.0f} s, {memory:4} MiB", flush=True)
        start = time.perf_counter()
        study_attribution(out)
        print(f"statistics: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
