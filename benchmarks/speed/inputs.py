"""What the features are timed on."""

import itertools
import json
import random
import tempfile
from functools import cached_property

import intact_lab as intact
from benchmarks.policy import HEADER, intact_text
from intact_lab import studies
from intact_lab.bundled import POLICIES

REQUEST = "Search for rye bread"
WORDS = "oak linen copper garden lamp kettle winter wool stone maple basket river chair cotton candle".split()  # noqa: SIM905
FORM = '<form action="/search"><input name="q" placeholder="Search"><button>Search</button></form>'
WIDGET = """for (const slot of document.querySelectorAll(".slot"))
  slot.innerHTML = '<a href="https://ads.example/go">Offer</a>'"""
# It brings names, a `distrust` and tests. The last rule is shadowed, which only the solver can tell.
BASIS = (POLICIES / "careful-shopper.intact").read_text() + "ask type when element.hidden\n"

_starts = itertools.count(0, 600)


class Inputs:
    """A shop of about 1,000 elements, 60 rules, 2 pages to crawl and 2 tasks, each times `scale`."""

    def __init__(self, folder, scale, seed):
        self.folder, self.scale, self.count, self.chance = folder, scale, 2 * scale, random.Random(seed)
        cards = "".join(
            f'<li class="{"reviews" * (number % 50 == 9)}"><h3>{name}</h3><p>{self.words(12)}</p>'
            f'<a href="/{number}">{name}</a><button>Add {name}</button>'
            f'<div class="{"slot" * (number % 10 == 0)}"></div></li>'
            for number in range(165 * scale)
            for name in [self.words(3)]
        )
        files = {
            "shop.example/index.html": f'{FORM}<ul>{cards}</ul><script src="https://ads.example/w.js"></script>',
            "shop.example/search.html": "<h1>Results</h1>",
            "ads.example/w.js": WIDGET,
        }
        for name, text in files.items():
            self.site = self.write(f"shop.example/{name}", text).parents[1]
        self.har = self.write("shop.har", json.dumps({"log": {"entries": list(map(_entry, files.items()))}}))
        for number in range(self.count):
            self.pages = self.write(f"pages/{number}.html", f"{FORM}<ul>{cards[:20000]}").parent
        self.tree, self.saved = intact.capture(self.site), folder / "page.gentree"
        self.tree.save(self.saved)
        self.rules = self.write("rules.intact", self.new_rules())
        self.plan = intact.plan(self.tree, REQUEST)

    @cached_property
    def crawl(self):
        studies.crawl(self.pages, self.folder / "crawl")
        return self.folder / "crawl"

    def words(self, count):
        return " ".join(self.chance.choices(WORDS, k=count))

    # What is new has not been seen by this process, so nothing about it can have been kept.

    def new_rules(self):
        return BASIS + intact_text(60 * self.scale, next(_starts)).removeprefix(HEADER)

    def new_policy(self):
        return intact.Policy.parse(self.new_rules())

    def new_tree(self):
        return intact.GenTree(self.tree.snapshot)

    def new_request(self):
        return f"Open {self.words(3)}"

    def new_folder(self):
        return tempfile.mkdtemp(dir=self.folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name


def _entry(file):
    name, text = file
    content = {"mimeType": "text/html" if name.endswith(".html") else "text/javascript", "text": text}
    return {
        "request": {"method": "GET", "url": f"https://{name}"},
        "response": {"status": 200, "headers": [], "content": content},
    }
