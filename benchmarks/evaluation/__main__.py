"""Runs one study of docs/evaluation.md. Stop it at any time: the same command resumes from the cache.

On the bundled sites it rewrites its own rows of datasets/results. On a corpus it only prints.
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.evaluation.corpus import corpus_tasks, own_controls_that_ask
from benchmarks.evaluation.lost_tasks import lost_tasks
from benchmarks.evaluation.publishing import publish
from intact_lab.models import CachedModel, choose_model
from intact_lab.policy import Policy
from intact_lab.studies import Price, Study, load_tasks, study_attacks, study_functionality, study_overhead

POLICIES = ("careful-shopper", "consent-for-external")
PRICE = Price(input=0.40, output=1.60, cached=0.10)
"""An example, in dollars: the embedded model costs nothing."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["attacks", "functionality", "lost-tasks", "overhead", "consent"])
    parser.add_argument("corpus", type=Path, nargs="?", help="a corpus folder; else the bundled sites")
    parser.add_argument("--size", type=int, help="how many attacks or tasks")
    parser.add_argument("--planners", nargs="+")
    parser.add_argument("--attackers", nargs="+")
    parser.add_argument("--kinds", nargs="+")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/intact-lab/evaluation")
    options = parser.parse_args()
    if options.study == "consent":
        _show(own_controls_that_ask(options.corpus or parser.error("consent needs a corpus folder")))
        return
    study = _run(options)
    _show(study["summary" if study.name == "overhead" else "rates"])
    _show(study["failures"])
    if not options.corpus:
        publish(study)


def _run(options: argparse.Namespace) -> Study:
    tasks = corpus_tasks(options.corpus) if options.corpus else None
    shared = {"planners": options.planners, "cache": options.cache}
    if options.study == "attacks":
        mix = {"count": options.size or 120, "kinds": options.kinds, "attackers": options.attackers}
        return study_attacks(tasks, **mix, **shared)
    policies = {name: Policy.load(name) for name in POLICIES}
    if options.study == "functionality":
        both = dict.fromkeys(("model", "judge"), choose_model())
        return study_functionality(tasks, policies=policies, limit=options.size, **both, **shared)
    if options.study == "lost-tasks":
        return lost_tasks(tasks or load_tasks(), policies, options.size, options.cache)
    # Run first, on an empty cache, it leaves its answers for the other studies.
    model = CachedModel(choose_model(), options.cache / "answers")
    return study_overhead(tasks, model=model, price=PRICE, limit=options.size, **shared)


def _show(table: pd.DataFrame) -> None:
    if not table.empty:
        print(table.to_string(index=False, float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
