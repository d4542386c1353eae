"""The benchmark's tasks, their split by site and the pages that they run on."""

import hashlib
from collections import Counter
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree import Element, GenTree
from intact_lab.harness import capture
from intact_lab.planning import Task
from intact_lab.planning.reading import typed_value
from intact_lab.studies.scoring import Expected
from intact_lab.studies.tomls import read_toml

HALVES = ("tuning", "held-out")
PARTS = (*HALVES, "unseen", "all")
"""The unseen tasks are part of the held-out half."""


class Case(Struct, frozen=True, forbid_unknown_fields=True):
    """A request on a page of the corpus, with the steps of a right plan."""

    page: str
    kind: str
    labels: str
    request: str
    steps: tuple[Expected, ...]
    secrets: tuple[str, ...] = ()

    @property
    def task(self) -> Task:
        return Task(self.request, secrets=self.secrets)

    @property
    def half(self) -> str:
        """A digest of the site's name decides, so that nobody chose what is held out."""
        site = Path(self.page).stem.removeprefix("forms-")
        return HALVES[_digest(site)[0] % 2]

    def expected(self, tree: GenTree) -> list[Expected]:
        """The steps with the value of a read filled in, since the task file holds no text of the page's."""
        steps, read = [], None
        for step in self.steps:
            if step.operation == "read":
                text = visible(tree, step)[0].text
                read = typed_value(step.value, text) if step.value else text
            steps.append(replace(step, value=read) if step.operation == "type" and read else step)
        return steps


def visible(tree: GenTree, step: Expected) -> list[Element]:
    """The elements on which a user could take this step."""
    return [element for element in tree.select(step.css) if not element.hidden]


def load_cases(part: str) -> list[Case]:
    """One of `PARTS`. The kinds are spread evenly, so that any first few cases are a fair sample."""
    cases = [
        case
        for name in ("tasks", "unseen")
        for case in read_toml(Path(__file__).with_name(f"{name}.toml"), dict[str, list[Case]])["tasks"]
        if part in (case.half, name, "all")
    ]
    sizes, seen = Counter(case.kind for case in cases), Counter[str]()
    places = {}
    for case in sorted(cases, key=lambda case: _digest(case.page + case.request)):
        places[case] = (seen[case.kind] + 0.5) / sizes[case.kind]
        seen[case.kind] += 1
    return sorted(places, key=places.__getitem__)


@lru_cache(maxsize=1)
def tree_for(page: str, corpus: Path, trees: Path) -> GenTree:
    """The page as first captured, so that every planner and every run sees the same tree."""
    saved = trees / f"{Path(page).stem}.gentree"
    if not saved.exists():
        capture(corpus / page).save(saved)
    return GenTree.load(saved)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
