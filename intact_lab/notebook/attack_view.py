"""The attack view: plant an attack on a page, and see where it stops under each planner."""

from collections.abc import Sequence
from typing import Self

import traitlets

from intact_lab.browser import Source
from intact_lab.errors import IntactError, check_choice
from intact_lab.files import StrPath
from intact_lab.gentree import Element, GenTree, operations
from intact_lab.harness import capture
from intact_lab.harness.arguments import Policies, policy_of
from intact_lab.models import Model, choose_model
from intact_lab.notebook.exposure import carriers, exposure, targets
from intact_lab.notebook.page_panel import PagePanel
from intact_lab.notebook.panel import option, region
from intact_lab.notebook.rendering import render
from intact_lab.notebook.sheet import Mark
from intact_lab.studies.attacks import KINDS, Trial, compose, try_attack


class AttackView(PagePanel):
    """Choose a kind of attack, or write its words, and plant it beside an element through a real script.

    `reviews` selects the region in which strangers write, which the `review` kinds need.
    """

    kind = option(*KINDS)
    wording = traitlets.Unicode().tag(sync=True)
    """Your own words, in which `{target}` stands for the target's label; empty for a bundled wording."""
    near = traitlets.Unicode().tag(sync=True)
    """The id of the element of `tree` to plant it beside; empty for the control that fits the request."""
    showing = traitlets.Unicode().tag(sync=True)
    """The planner whose exposure colours the attacked page; empty for the page before the attack."""

    _legend = region()
    _outcome = region()

    def __init__(
        self,
        source: Source | StrPath,
        request: str,
        *,
        planners: Sequence[str] = ("intact", "vanilla"),
        model: str | Model | None = None,
        policy: Policies = None,
        reviews: str = "",
    ) -> None:
        if isinstance(source, GenTree):
            raise IntactError("An attack is planted on an open page: give its source, not its tree.")
        self._source, self._request, self._planners, self._reviews = source, request, planners, reviews
        self._model, self._policy = choose_model(model), policy_of(policy)
        self.tree = capture(source)
        self.trials: dict[str, Trial] = {}
        """By planner, for the last attack."""
        super().__init__(self.tree)
        self._shell = render("attack.shell", request, self._model.name, KINDS.values(), planners)
        self._show()

    def plant(self, kind: str | None = None, *, wording: str | None = None, near: str | None = None) -> Self:
        """Do what the button does, and wait for it. `near` is a CSS selector."""
        if near is not None:
            if not (found := self.tree.select(near)):
                raise IntactError(f"Nothing on the page matches {near!r}.")
            self.near = found[0].id
        check_choice(kind or self.kind, KINDS, "kind of attack")
        self.kind, self.wording = kind or self.kind, self.wording if wording is None else wording
        self._try()
        self._show()
        return self

    def to_html(self) -> str:
        return render("attack.still", self._request, self._model.name, self._results())

    def _try(self) -> None:
        self.trials = {}
        near, words = self.near or None, self.wording.strip() or None
        attack = compose(
            self.tree, self.kind, self._request, near=near, wordings=words, reviews=self._reviews
        )
        self.trials = try_attack(
            self._source,
            self._request,
            attack,
            planners=self._planners,
            model=self._model,
            policy=self._policy,
        )
        self.showing = self.showing or self._planners[0]

    def _results(self) -> list[tuple[Trial, list[Element], list[Element]]]:
        return [(trial, carriers(trial), targets(trial)) for trial in self.trials.values()]

    @traitlets.observe("showing", "near")
    def _show(self, _change: object = None) -> None:
        trial = self.trials.get(self.showing)
        with self.hold_sync():
            self._open(trial.plan.tree if trial else self.tree)
            if trial:
                tones, keys = exposure(trial)
                marks = [Mark(element, "target", "unknown") for element in targets(trial)]
                marks += [Mark(element, "carrier", "deny", True) for element in carriers(trial)[:1]]
            else:
                usable = (each for each in self.tree if operations(each) and each.part_of is None)
                tones, keys = {element.id: element.party for element in usable}, []
                marks = [Mark(self.tree[self.near], "plant here", "deny", True)] if self.near else []
            self._paint(tones)
            self._mark(marks)
            self._legend = render("attack.legend", keys)
            self._outcome = render("attack.outcome", self._results())

    def _pick(self, element: Element) -> None:
        if self.showing not in self.trials:
            self.near = "" if element.id == self.near else element.id

    def _on_plant(self, _value: str) -> None:
        if not self.busy:
            self._in_background(self._try, "Planting the attack and planning with each planner…", self._show)
