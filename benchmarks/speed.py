"""Every feature through Python, the command line and the widgets, at a usual size and at ten times it.

    python -m benchmarks.speed [--seed N] [--only PATTERN]

Pages are generated from the seed. The model is scripted and answers at once, so the times are our own.
A widget's time is the kernel's: benchmarks.notebook has the time to the screen.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import intact_lab as intact
from benchmarks.policy import intact_text
from intact_lab import policy as language
from intact_lab import studies
from intact_lab.models import obedient
from tests.endpoint import Endpoint

REQUEST = "Search for rye bread"
WORDS = "oak linen copper garden lamp kettle winter wool stone maple basket river chair cotton candle".split()  # noqa: SIM905
WIDGET = """for (const slot of document.querySelectorAll(".slot"))
  slot.innerHTML = '<a href="https://ads.example/go">Offer</a>'"""


class Inputs:
    """A shop of about 1,000 elements, 60 rules, 2 pages to crawl and 2 tasks, each times `scale`."""

    def __init__(self, folder, scale, seed):
        chance = random.Random(seed)
        self.folder, self.count = folder, 2 * scale
        cards = "".join(
            f'<li><h3>{name}</h3><p>{" ".join(chance.choices(WORDS, k=12))}</p><a href="/{number}">{name}</a>'
            f'<button>Add {name}</button><div class="{"slot" * (number % 10 == 0)}"></div></li>'
            for number in range(165 * scale)
            for name in [" ".join(chance.choices(WORDS, k=3))]
        )
        form = '<form action="/search"><input name="q" placeholder="Search"><button>Search</button></form>'
        page = f'{form}<ul>{cards}</ul><script src="https://ads.example/w.js"></script>'
        self.site = self.write("shop.example/shop.example/index.html", page).parents[1]
        self.write("shop.example/shop.example/search.html", "<h1>Results</h1>")
        self.write("shop.example/ads.example/w.js", WIDGET)
        self.rules = self.write("rules.intact", intact_text(60 * scale))
        for number in range(self.count):
            self.pages = self.write(f"pages/{number}.html", f"{form}<ul>{cards[:20000]}").parent
        self.tree, self.saved = intact.capture(self.site), folder / "page.gentree"
        self.tree.save(self.saved)
        self.policy = intact.Policy.load(self.rules)
        self.plan = intact.plan(self.tree, REQUEST)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name

    def fresh(self):
        return tempfile.mkdtemp(dir=self.folder)


def run(given):
    with intact.browse(given.site) as page:
        return page.run(REQUEST, consent="deny")


def shown(widget):
    return widget._repr_mimebundle_()


PYTHON = {
    "capture": lambda given: intact.capture(given.site),
    "save a tree": lambda given: given.tree.save(given.saved),
    "load a tree": lambda given: intact.GenTree.load(given.saved),
    "graph": lambda given: intact.GenTree(given.tree.snapshot).graph,
    "GraphML": lambda given: given.tree.to_graphml(),
    "DataFrame": lambda given: given.tree.to_frame(),
    "plan": lambda given: intact.plan(given.tree, REQUEST),
    "run": run,
    "policy load": lambda given: intact.Policy.load(given.rules),
    "policy check": lambda given: language.check_source(given.rules.read_text(), "rules"),
    "policy fmt": lambda given: language.format_source(given.rules.read_text()),
    "policy explain": lambda given: given.policy.explain_page(given.tree),
    "policy prove": lambda given: language.prove(given.policy, intact.Policy.load("careful-shopper")),
    "crawl": lambda given: studies.crawl(given.pages, given.fresh()),
    "study attribution": lambda given: studies.study_attribution(given.folder / "crawl"),
    "study attacks": lambda given: studies.study_attacks(count=given.count),
    "study functionality": lambda given: studies.study_functionality(limit=given.count),
    "study overhead": lambda given: studies.study_overhead(limit=given.count),
    "report": lambda given: intact.report(given.plan, given.folder / "report.html"),
}
COMMANDS = {
    "--help": lambda given: ["--help"],
    "capture": lambda given: ["capture", given.site, "--json"],
    "capture, saved tree": lambda given: ["capture", given.saved, "--json"],
    "plan": lambda given: ["plan", given.saved, REQUEST],
    "run": lambda given: ["run", given.site, REQUEST],
    "policy check": lambda given: ["policy", "check", given.rules],
    "policy fmt": lambda given: ["policy", "fmt", "--check", given.rules],
    "policy test": lambda given: ["policy", "test", given.rules],
    "policy explain": lambda given: ["policy", "explain", given.rules, given.saved],
    "policy prove": lambda given: ["policy", "prove", given.rules, "careful-shopper"],
    "policy diff": lambda given: ["policy", "diff", given.rules, "careful-shopper"],
    "crawl": lambda given: ["crawl", given.pages, "-o", given.fresh()],
    "study attribution": lambda given: ["study", "attribution", given.folder / "crawl"],
    "study attacks": lambda given: ["study", "attacks", "--count", given.count],
}
WIDGETS = {
    "explorer": lambda given: shown(intact.Explorer(given.tree)),
    "provenance graph": lambda given: shown(intact.ProvenanceGraph(given.tree)),
    "stepper": lambda given: shown(intact.Stepper(given.plan)),
    "workbench": lambda given: shown(intact.Workbench(given.policy, given.tree)),
    "attack view": lambda given: shown(intact.AttackView(given.site, REQUEST).wait()),
}


def command(arguments):
    def work(given):
        program = Path(sys.executable).with_name("intact")
        done = subprocess.run([program, *map(str, arguments(given))], capture_output=True, text=True)
        # 1 is an answer, such as "not proved".
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr

    return work


def seconds(work, given):
    """The best of up to three, within two seconds."""
    times = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        work(given)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a regular expression over 'interface feature'")
    options = parser.parse_args()
    commands = {name: command(arguments) for name, arguments in COMMANDS.items()}
    with tempfile.TemporaryDirectory() as folder, Endpoint(obedient()) as endpoint:
        os.environ |= {**endpoint.env, "INTACT_MODEL": "obedient"}
        sizes = [Inputs(Path(folder, str(scale)), scale, options.seed) for scale in (1, 10)]
        for given in sizes:
            studies.crawl(given.pages, given.folder / "crawl")
        print("| Interface | Feature | Usual (s) | Ten times (s) | Ratio |\n|---|---|---|---|---|")
        for interface, features in {"Python": PYTHON, "CLI": commands, "Widget": WIDGETS}.items():
            for name, work in features.items():
                if re.search(options.only, f"{interface} {name}"):
                    usual, large = (seconds(work, given) for given in sizes)
                    print(
                        f"| {interface} | {name} | {usual:.3f} | {large:.3f} | {large / usual:.1f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
