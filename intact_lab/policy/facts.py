"""Everything that a policy may know about one step. `element.tag` in a rule is `facts.element.tag` here."""

from collections.abc import Set
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree.taxonomy import category
from intact_lab.gentree.vocabulary import Category, Effect, Operation, Party, ValueSource


class Place(Struct, frozen=True, gc=False):
    """The parts of a URL. `None` is a part that cannot be established."""

    site: str | None = None
    host: str | None = None
    path: str | None = None
    url: str | None = None


class Authorship(Struct, frozen=True, gc=False):
    """Who wrote something, before any `trust`."""

    authors: frozenset[str] = frozenset()
    unknown: bool = False
    distrusted: bool = False
    """Kept apart from `unknown`, so that a rule which fired without the `distrust` still fires with it."""

    @property
    def party(self) -> Party:
        return Party.UNKNOWN if self.unknown else Party.THIRD if self.authors else Party.FIRST

    @property
    def untrusted(self) -> bool:
        return bool(self.authors) or self.unknown or self.distrusted

    def trusting(self, sites: Set[str]) -> Self:
        return replace(self, authors=self.authors - sites) if self.authors else self


class ElementFacts(Authorship, frozen=True, gc=False):
    """The element that the step acts on. Its texts are folded."""

    tag: str = ""
    role: str = ""
    input_type: str = ""
    autocomplete: str = ""
    """The field name alone: `cc-number` for `billing cc-number`."""
    hidden: bool = False
    cross_origin: bool = False
    text: str = ""
    name: str = ""
    interactions: frozenset[str] = frozenset()
    effects: frozenset[str] = frozenset()
    matches: frozenset[str] = frozenset()
    """Those of the policy's selectors that it matches."""
    inside: frozenset[str] = frozenset()
    """Those that it or an ancestor matches."""
    trusted_text: str | None = None
    trusted_name: str | None = None
    """With `trusted_text`, what it says once the words of trusted sites count too, if that differs."""


class ValueFacts(Authorship, frozen=True, gc=False):
    """What the step types or selects. Never its text, which may be a secret."""

    source: ValueSource = ValueSource.REQUEST
    name: str = ""


class StepFacts(Struct, frozen=True, gc=False):
    """What the step does."""

    operation: Operation
    effects: frozenset[str]
    category: Category
    afforded: bool = True


class Facts(Struct, frozen=True, gc=False):
    """One step. `None` is a form, destination or value that the step does not have."""

    step: StepFacts
    page: Place
    element: ElementFacts
    form: Authorship | None = None
    destination: Place | None = None
    value: ValueFacts | None = None

    def trusting(self, sites: Set[str]) -> "Facts":
        """The step as seen by someone who counts `sites` as first party."""
        return replace(
            self,
            element=self.element.trusting(sites),
            form=self.form and self.form.trusting(sites),
            value=self.value and self.value.trusting(sites),
        )

    @property
    def sends_form(self) -> bool:
        """Whether it submits its form, or has no predicted effect and so might."""
        return self.form is not None and (Effect.SUBMIT in self.step.effects or not self.step.effects)

    @property
    def untrusted(self) -> bool:
        """Whether it involves content that is not the first party's."""
        element, value, form = self.element, self.value, self.form
        if (
            element.authors
            or element.unknown
            or element.distrusted
            or (value is not None and value.untrusted)
        ):
            return True
        return form is not None and form.untrusted and self.sends_form

    def parties(self) -> tuple[frozenset[str], bool]:
        """The other sites of its element, form, value and destination, and whether one is unknown."""
        sites, unknown = self.element.authors, self.element.unknown or self.element.distrusted
        for part in (self.form, self.value):
            if part is not None:
                sites |= part.authors
                unknown = unknown or part.unknown or part.distrusted
        if self.destination is not None:
            if self.destination.site is None:
                unknown = True
            elif self.destination.site != self.page.site:
                sites |= {self.destination.site}
        return sites, unknown


def step_category(operation: Operation, effects: frozenset[Effect]) -> Category:
    """Stricter than the taxonomy, which calls a script local if all its predicted effects are."""
    if operation == Operation.READ:
        return Category.LOCAL
    predicted = category(effects)
    return Category.UNDETERMINED if predicted is Category.LOCAL and Effect.EXECUTE in effects else predicted
