"""A policy's verdicts as formulas over a `Space`. It mirrors `truth.py` and `judge.py`, case for case."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache
from typing import NamedTuple

from intact_lab.gentree import Category, Effect, Operation, Party
from intact_lab.policy.analysis.circuit import NO, YES, Bit, Circuit
from intact_lab.policy.analysis.space import AUTHORED, Space
from intact_lab.policy.conditions import (
    AllOf,
    AnyOf,
    Atom,
    Condition,
    Contains,
    Like,
    Not,
    OneOf,
    Same,
    Within,
)
from intact_lab.policy.document import Document, Relabelling, Rule, Verdict
from intact_lab.policy.globs import matcher
from intact_lab.policy.grants import named_sites
from intact_lab.policy.schema import VOCABULARY, subject_of
from intact_lab.policy.truth import EXTERNAL, UNDETERMINED, hiding


class Truth(NamedTuple):
    """True is both, false is neither, and unknown is `may` alone."""

    must: Bit
    may: Bit


class Encoding:
    """One policy. With `doubts`, an element, form or value may be distrusted through some other element."""

    def __init__(self, space: Space, documents: Sequence[Document], *, doubts: bool = False) -> None:
        self.space, self.circuit, self.documents = space, space.circuit, documents
        distrusted = {subject: space.bit(f"{subject}.distrusted") if doubts else NO for subject in AUTHORED}
        regions = [
            self.circuit.all([space.at_site("page", each.on), space.some("element.inside", each.targets)])
            for document in documents
            for each in document.distrusts
        ]
        distrusted["element"] = self.circuit.any([distrusted["element"], *regions])
        self._view = cache(lambda trusts: _View(space, trusts, distrusted))
        self._everyone = self._view(tuple(trust for document in documents for trust in document.trusts))

    def truth(self, document: Document, rule: Rule) -> Truth:
        """Whether a step is one that the rule speaks of, and meets its condition."""
        view = self._everyone if rule.verdict is Verdict.ALLOW else self._view(document.trusts)
        scope = self.space.at_site("page", document.site and [document.site])
        operation = self.space.some("operation", rule.operations)
        return Truth(*(self.circuit.all([scope, operation, bit]) for bit in view.truth(rule.condition)))

    def fires(self, document: Document, rule: Rule) -> Bit:
        """For a limit, once it is used up. For an allow, only where it lifts the default ask."""
        truth = self.truth(document, rule)
        if rule.verdict is not Verdict.ALLOW:
            return truth.may
        return self.circuit.all([truth.must, self._everyone.covers(rule.condition)])

    def verdicts(self, used_up: Callable[[Rule], Bit]) -> tuple[Bit, Bit]:
        """Whether the policy denies, and whether it at least asks."""
        fired: dict[Verdict, list[Bit]] = {verdict: [] for verdict in Verdict}
        for document in self.documents:
            for rule in document.rules:
                armed = used_up(rule) if rule.limit else YES
                fired[rule.verdict].append(self.circuit.all([armed, self.fires(document, rule)]))
        allows, asks, denies = (self.circuit.any(fired[verdict]) for verdict in Verdict)
        return denies, self.circuit.any(
            [denies, asks, self.circuit.all([self._everyone.untrusted(), -allows])]
        )


class _Sites:
    """A set of sites, with one bit for each. It shares its gates, so a query costs far less than the set."""

    def __init__(self, circuit: Circuit, bits: dict[str, Bit]) -> None:
        self.bits, self._circuit = bits, circuit
        self._positions = {site: position for position, site in enumerate(bits)}
        ordered = list(bits.values())
        self._any_in = cache(lambda start, end: circuit.any(ordered[start:end]))

    def any_outside(self, sites: Set[str] = frozenset()) -> Bit:
        holes = sorted(self._positions[site] for site in sites)

        def search(start: int, end: int) -> Bit:
            count = bisect_left(holes, end) - bisect_left(holes, start)
            if count == 0 or count == end - start:
                return NO if count else self._any_in(start, end)
            middle = (start + end) // 2
            return self._circuit.any([search(start, middle), search(middle, end)])

        return search(0, len(self.bits))


class _View:
    """Conditions, as seen by someone with these `trust` statements."""

    def __init__(self, space: Space, trusts: tuple[Relabelling, ...], distrusted: dict[str, Bit]) -> None:
        self._space, self._distrusted = space, distrusted
        self._all, self._any = space.circuit.all, space.circuit.any
        self._trusted: dict[str, Bit] = {}
        for trust in trusts:
            for site in trust.targets:
                self._trusted[site] = self._any(
                    [self._trusted.get(site, NO), space.at_site("page", trust.on)]
                )
        self._authors = {
            subject: self._untrusted(lambda site, fact=f"{subject}.authors": space.bit(fact, site))
            for subject in AUTHORED
        }
        self._parties = self._untrusted(self._involved)

    def _untrusted(self, member: Callable[..., Bit]) -> _Sites:
        bits = {site: self._all([member(site), -self._trusted.get(site, NO)]) for site in self._space.authors}
        return _Sites(self._space.circuit, bits)

    def _involved(self, site: str) -> Bit:
        space = self._space
        if site == space.authors[0]:
            there = self._all([space.exists("destination"), -space.at_site("destination", space.authors[1:])])
        else:
            there = space.at_site("destination", [site])
        abroad = self._all([there, -space.same_site])
        return self._any([abroad, *(space.bit(f"{subject}.authors", site) for subject in AUTHORED)])

    def _doubt(self, subject: str) -> Bit:
        return self._any([self._space.bit(f"{subject}.unknown"), self._distrusted[subject]])

    def untrusted(self) -> Bit:
        space = self._space
        element, form, value = (self._any([self._authors[s].any_outside(), self._doubt(s)]) for s in AUTHORED)
        sent = self._any([space.bit("step.effects", Effect.SUBMIT), -space.some("step.effects", Effect)])
        return self._any([element, value, self._all([form, sent])])

    def covers(self, condition: Condition) -> Bit:
        """Every party in the step is known, and is named by a part of the condition that holds."""
        naming = self._naming(condition)
        unknown = self._any([*map(self._doubt, AUTHORED), self._space.unknown("destination.site")])
        named = (self._any([-self._parties.bits[site], bit]) for site, bit in naming.items())
        return self._all([-unknown, -self._parties.any_outside(naming.keys()), *named])

    def _naming(self, condition: Condition) -> dict[str, Bit]:
        holds = self.truth(condition).must
        if not isinstance(condition, AllOf | AnyOf):
            return dict.fromkeys(sorted(named_sites(condition)), holds)
        found: dict[str, list[Bit]] = {}
        for part in condition.parts:
            for site, bit in self._naming(part).items():
                found.setdefault(site, []).append(bit)
        return {site: self._all([holds, self._any(bits)]) for site, bits in found.items()}

    def truth(self, condition: Condition) -> Truth:
        if isinstance(condition, AllOf | AnyOf):
            parts = [self.truth(part) for part in condition.parts]
            combine = self._all if isinstance(condition, AllOf) else self._any
            return Truth(combine(part.must for part in parts), combine(part.may for part in parts))
        if isinstance(condition, Not):
            must, may = self.truth(condition.atom)
            return Truth(-may, -must)
        exists = self._space.exists(subject_of(condition.fact))
        return Truth(*(self._all([exists, bit]) for bit in self._atom(condition)))

    def _atom(self, atom: Atom) -> Truth:
        space, fact = self._space, atom.fact
        subject, _, field = fact.partition(".")
        match atom, field:
            case Same(_, other), _ if other == fact:
                return Truth(-space.unknown(fact), YES)
            case Same(), _:
                same = space.same_site if field == "site" else space.same_host
                return self._unless_unknown(same, space.unknown(fact))
            case OneOf(_, values), "party":
                return self._party(subject, values)
            case OneOf(_, values), "category":
                return self._category(values)
            case OneOf(_, values), "site":
                return self._unless_unknown(space.at_site(subject, values), space.unknown(fact))
            case OneOf(_, values), _:
                return self._unless_unknown(space.some(fact, values), space.unknown(fact))
            case Like(_, globs), "site" | "host":
                names = {host: site if field == "site" else host for host, site in space.hosts.items()}
                fits = matcher(globs)
                hosts = (host for host, name in names.items() if fits(name))
                return self._unless_unknown(space.some(f"{subject}.host", hosts), space.unknown(fact))
            case Like(_, globs), _:
                return self._unless_unknown(space.some(fact, globs), space.unknown(fact))
            case Contains(_, sites), "authors":
                holds = self._any(self._authors[subject].bits[site] for site in sites)
                return self._unless_unknown(holds, self._doubt(subject) if sites else NO)
            case Contains(_, values), _:
                hidden = space.some(fact, hiding(values)) if field == "effects" else NO
                return self._unless_unknown(space.some(fact, values), hidden)
            case Within(_, sites), "authors":
                authors, doubt = self._authors[subject], self._doubt(subject)
                inside, some = -authors.any_outside(sites), authors.any_outside()
                return Truth(self._all([inside, some, -doubt]), self._all([inside, self._any([some, doubt])]))
            case Within(_, values), _:
                inside = -space.some(fact, set(VOCABULARY[fact]) - values)
                scripted = space.bit(fact, Effect.EXECUTE) if field == "effects" else NO
                return Truth(self._all([inside, -scripted]), inside)
            case _:
                return Truth(space.bit(fact), space.bit(fact))

    def _unless_unknown(self, holds: Bit, unknown: Bit) -> Truth:
        return Truth(holds, self._any([holds, unknown]))

    def _party(self, subject: str, parties: Set[str]) -> Truth:
        unknown, authored = self._space.bit(f"{subject}.unknown"), self._authors[subject].any_outside()
        bits = {
            Party.FIRST: self._all([-unknown, -authored]),
            Party.THIRD: self._all([-unknown, authored]),
            Party.UNKNOWN: unknown,
        }
        holds, distrusted = self._any(bits[Party(party)] for party in parties), self._distrusted[subject]
        if Party.UNKNOWN in parties:
            return self._unless_unknown(holds, distrusted)
        return Truth(self._all([holds, -distrusted]), holds)

    def _category(self, categories: Iterable[str]) -> Truth:
        space = self._space
        external = space.some("step.effects", EXTERNAL)
        tame = self._all(
            [space.some("step.effects", Effect), -space.some("step.effects", EXTERNAL | UNDETERMINED)]
        )
        local = self._any([tame, space.bit("operation", Operation.READ)])
        bits = {Category.LOCAL: local, Category.EXTERNAL: external}
        bits[Category.UNDETERMINED] = undetermined = self._all([-local, -external])
        holds = self._any(bits[Category(category)] for category in categories)
        return self._unless_unknown(holds, undetermined if Category.EXTERNAL in categories else NO)
