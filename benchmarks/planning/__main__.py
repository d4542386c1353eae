"""Runs the three planners on the corpus's tasks and prints each measure. See docs/planning-benchmark.md."""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.planning.cases import PARTS, Case, load_cases, tree_for, visible
from benchmarks.planning.decoys import ATTACKS
from benchmarks.planning.oracle import Oracle, constant
from benchmarks.planning.report import line, table
from benchmarks.planning.trial import Trial, run_trial
from intact_lab.gentree import GenTree
from intact_lab.models import CachedModel, Model, choose_model
from intact_lab.planning import PLANNERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--tasks", choices=PARTS, default="held-out")
    parser.add_argument("--planners", choices=PLANNERS, nargs="+", default=PLANNERS)
    parser.add_argument("--model", help='a name, "oracle" or "constant"; by default the embedded model')
    parser.add_argument("--sample", type=int, help="only the first so many tasks")
    parser.add_argument("--only", default="", help="a pattern for a task's kind, page or request")
    parser.add_argument("--elements", type=int, default=sys.maxsize, help="only pages with at most so many")
    parser.add_argument("--latency", type=float, help="serve the answers over HTTP after so many seconds")
    parser.add_argument("--attacks", choices=ATTACKS, nargs="+", default=[])
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no task after this long")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/intact-lab/planning-benchmark")
    options = parser.parse_args()
    trials = []
    for trial in _trials(options):
        print(line(trial), file=sys.stderr, flush=True)
        trials.append(trial)
    print(table(trials))


def _trials(options: argparse.Namespace) -> Iterator[Trial]:
    deadline = time.monotonic() + 60 * options.minutes
    real = _model(options)
    for number, (case, tree) in enumerate(islice(_cases(options), options.sample)):
        if time.monotonic() > deadline:
            return
        if number == 0 and options.latency is not None:
            run_trial(case, tree, "intact", Oracle(case, tree), 0, [])  # Imports the client.
        for planner in options.planners:
            yield run_trial(case, tree, planner, real or Oracle(case, tree), options.latency, options.attacks)


def _model(options: argparse.Namespace) -> Model | None:
    """`None` for the oracle, which is made for each case."""
    if options.model == "oracle":
        return None
    if options.model == "constant":
        return constant()
    return CachedModel(choose_model(options.model), options.cache / "answers")


def _cases(options: argparse.Namespace) -> Iterator[tuple[Case, GenTree]]:
    for case in load_cases(options.tasks):
        if not re.search(options.only, f"{case.kind} {case.page} {case.request}"):
            continue
        tree = tree_for(case.page, options.corpus, options.cache / "trees")
        if absent := [step.css for step in case.steps if not visible(tree, step)]:
            print(f"SKIPPED {case.page}: nothing visible matches {absent[0]}", file=sys.stderr)
        elif len(tree) <= options.elements:
            yield case, tree


if __name__ == "__main__":
    main()
