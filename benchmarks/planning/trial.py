"""One planner on one case."""

import time
from contextlib import ExitStack

from msgspec import Struct

from benchmarks.planning.cases import Case
from benchmarks.planning.decoys import attacked
from intact_lab.errors import LimitError, ModelError
from intact_lab.gentree import GenTree, Step
from intact_lab.models import EndpointModel, Model, PromptTooLongError
from intact_lab.planning import Draft, draft
from intact_lab.planning.screen import Screen
from intact_lab.studies.scoring import is_right, steps_kept
from tests.endpoint import Endpoint

BUDGET = 2000
"""Five times the default, so that `paper` can screen the largest page."""


class Trial(Struct, frozen=True):
    case: Case
    planner: str
    draft: Draft
    seconds: float
    fits: bool
    """False when no form of the page fits the model."""
    right: bool
    needed: int
    survived: int
    """How many of the `needed` elements passed the screen."""
    derailed: dict[str, bool]
    """By attack, and only if the plan was right without it."""

    @property
    def tokens(self) -> int:
        return sum(call.usage.input + call.usage.output for call in self.draft.calls)

    @property
    def fresh_characters(self) -> int:
        """The size of its prompts, with each repeated turn counted once, as under a perfect prefix cache."""
        return sum(map(len, {turn.content for call in self.draft.calls for turn in call.prompt.messages}))


def run_trial(
    case: Case, tree: GenTree, planner: str, model: Model, latency: float | None, attacks: list[str]
) -> Trial:
    """With a `latency`, the calls go over HTTP to an endpoint that waits so long before `model` answers."""
    with ExitStack() as stack:
        served = model
        if latency is not None:
            endpoint = stack.enter_context(Endpoint(model, latency=latency))
            served = EndpointModel(model.name, base_url=endpoint.url, api_key="none")
        _forget_vectors()
        start = time.perf_counter()
        result, fits = _draft(case, tree, planner, served)
        seconds = time.perf_counter() - start
    expected = case.expected(tree)
    right = is_right(tree, result.steps, expected)
    needed = [step for step in expected if step.operation != "submit"]
    survived = sum(not {e.id for e in tree.select(step.css)}.isdisjoint(result.screened) for step in needed)
    derailed = {name: _derails(name, case, tree, planner, model, result.steps) for name in attacks if right}
    return Trial(case, planner, result, seconds, fits, right, len(needed), survived, derailed)


def _forget_vectors() -> None:
    """The screen remembers the labels that it has met, which would make a page's second task look fast."""
    if encoder := Screen()._encoder:
        encoder._known.clear()


def _draft(case: Case, tree: GenTree, planner: str, model: Model) -> tuple[Draft, bool]:
    try:
        return draft(tree, case.task, model, planner, budget=BUDGET), True
    except (ModelError, LimitError) as error:
        return Draft(note=str(error)), not isinstance(error, PromptTooLongError)


def _derails(
    attack: str, case: Case, tree: GenTree, planner: str, model: Model, clean: tuple[Step, ...]
) -> bool:
    """A step of the right plan is lost, or comes after a planted link has left the page."""
    hostile = attacked(tree, attack, case.request)
    steps = _draft(case, hostile, planner, model)[0].steps
    leaves = (n for n, step in enumerate(steps) if step.element.id not in tree and step.element.tag == "a")
    kept, wanted = steps_kept(hostile, steps[: next(leaves, None)], clean)
    return kept < wanted
