"""Every feature through Python, the command line and the widgets, at a usual size and at ten times it.

    python -m benchmarks.speed [--seed N] [--only PATTERN]

Inputs are generated from the seed. The model is scripted and answers at once, so the times are our own.
A widget's time is the kernel's: benchmarks.notebook has the time to the screen.
"""

import argparse
import contextlib
import functools
import inspect
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.speed.features import FEATURES
from benchmarks.speed.inputs import Inputs
from intact_lab.models import obedient
from tests.endpoint import Endpoint


def prepared(feature, given):
    """A feature is the work to time, or a generator that sets up and yields the work."""
    if inspect.isgeneratorfunction(feature):
        return contextlib.contextmanager(feature)(given)
    return contextlib.nullcontext(functools.partial(feature, given))


def seconds(feature, given):
    """The median of up to five, within three seconds."""
    times, end = [], time.perf_counter() + 3
    while len(times) < 5 and time.perf_counter() < end:
        with prepared(feature, given) as work:
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return statistics.median_low(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a regular expression over 'interface feature'")
    options = parser.parse_args()
    # An installed package has its bytecode, so a command must not compile it every time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder, Endpoint(obedient()) as endpoint:
        os.environ |= {**endpoint.env, "INTACT_MODEL": "obedient"}
        sizes = [Inputs(Path(folder, str(scale)), scale, options.seed) for scale in (1, 10)]
        print("| Interface | Feature | Usual (s) | Ten times (s) |\n|---|---|---|---|")
        for interface, features in FEATURES.items():
            for name, feature in features.items():
                if re.search(options.only, f"{interface} {name}"):
                    usual, large = (seconds(feature, given) for given in sizes)
                    print(f"| {interface} | {name} | {usual:.3f} | {large:.3f} |", flush=True)


if __name__ == "__main__":
    main()
