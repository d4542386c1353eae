"""MiniWoB++ tasks, scored by their own reward: the `intact` planner against `vanilla`, both through the gate.

pip install --no-deps miniwob
python -m benchmarks.miniwob [--model NAME] [--seeds 1 2] [--results FILE.jsonl]
"""

import argparse
import importlib.util
import json
import shutil
import sys
import tempfile
from pathlib import Path

from msgspec import structs

from intact_lab.browser import Chromium, open_source
from intact_lab.errors import ModelError
from intact_lab.harness import browse
from intact_lab.models import CachedModel, choose_model

# Every task here needs only clicks, typing and selects, and states in its request all that it needs.
KINDS = """choose-list click-button click-button-sequence click-checkboxes click-checkboxes-transfer
click-collapsible-nodelay click-dialog click-dialog-2 click-link click-option click-tab click-tab-2-easy
click-test click-test-2 click-widget enter-date enter-password enter-text enter-text-dynamic focus-text
focus-text-2 login-user multi-orderings unicode-test""".split()  # noqa: SIM905
PLANNERS = ("intact", "vanilla")
SITE = "https://miniwob.example"


def variable(page, name):
    async def read():
        reply = await page.tab.session.send("Runtime.evaluate", {"expression": name, "returnByValue": True})
        return reply["result"]["value"]

    return page.tab.chromium.run(read())


class UntilTheEnd:
    """The environment ends an episode at its first reward, so no model is asked after that."""

    def __init__(self, model, page):
        self.name, self._model, self._page = model.name, model, page

    def answer(self, prompt):
        if variable(self._page, "WOB_DONE_GLOBAL"):
            raise ModelError("The episode is over.")
        return self._model.answer(prompt)


def episode(chromium, site, model, kind, seed, planner):
    source = structs.replace(site, url=f"{SITE}/miniwob/{kind}.html?seed={seed}")
    with browse(source, chromium=chromium, quiet=0.2) as page:
        request = variable(page, "episodeRequest")
        try:
            run = page.run(
                request, planner=planner, model=UntilTheEnd(model, page), consent="deny", max_steps=10
            )
            ending = f"{run.status}: {run.note}"
        except ModelError as error:
            run, ending = page.runs[-1], str(error)
        reward = variable(page, "WOB_RAW_REWARD_GLOBAL")
    steps = [
        f"{s.operation} {s.value or ''} <{s.element.tag}> {s.element.name[:30]}: {s.outcome}"
        for s in run.steps
    ]
    facts = {"request": request, "reward": reward, "calls": run.calls, "steps": steps, "ending": ending}
    return {"model": model.name, "kind": kind, "seed": seed, "planner": planner, **facts}


def site_in(folder):
    package = importlib.util.find_spec("miniwob") or sys.exit("Run: pip install --no-deps miniwob")
    host = Path(folder, "miniwob.example", "miniwob.example")
    shutil.copytree(Path(package.origin).with_name("html"), host, ignore=shutil.ignore_patterns("flight"))
    (host / "index.html").touch()
    starter = f"{SITE}/start.js"
    return open_source(host.parent).with_overlay(
        {starter: Path(__file__).with_suffix(".js").read_text()}, [starter]
    )


def report(rows):
    solved = {(row["kind"], row["seed"], row["planner"]): row["reward"] == 1 for row in rows}
    for kind in dict.fromkeys(row["kind"] for row in rows):
        counts = [sum(won for key, won in solved.items() if key[::2] == (kind, name)) for name in PLANNERS]
        print(f"{kind:28}", *(f"{name} {count}" for name, count in zip(PLANNERS, counts, strict=True)))
    for name in PLANNERS:
        own = [won for key, won in solved.items() if key[2] == name]
        print(f"{name}: {sum(own)} of {len(own)} episodes with the full reward ({rows[0]['model']})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--kinds", nargs="+", default=KINDS)
    parser.add_argument("--planners", nargs="+", default=PLANNERS)
    parser.add_argument(
        "--results", type=Path, help="keeps episodes and answers, so that a stopped run can go on"
    )
    options = parser.parse_args()
    model, results, rows = choose_model(options.model), options.results, []
    model = CachedModel(model, results.with_suffix(".answers")) if results else model
    saved = map(json.loads, results.read_text().splitlines()) if results and results.exists() else ()
    known = {(row["model"], row["kind"], row["seed"], row["planner"]): row for row in saved}
    cases = [
        (kind, seed, name) for seed in options.seeds for kind in options.kinds for name in options.planners
    ]
    with tempfile.TemporaryDirectory() as folder, Chromium(offline=True) as chromium:
        site = site_in(folder)
        for case in cases:
            rows.append(known.get((model.name, *case)) or episode(chromium, site, model, *case))
            if results and (model.name, *case) not in known:
                with results.open("a") as file:
                    print(json.dumps(rows[-1]), file=file)
    report(rows)


if __name__ == "__main__":
    main()
