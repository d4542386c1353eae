"""Every step that some policies can tell apart, as Boolean variables.

Each real step has an assignment, so what holds for all assignments is proved. The reverse can fail, for
text, URLs and selectors: an assignment counts only once the evaluator has confirmed it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import combinations

from intact_lab.gentree import Effect, Operation, ValueSource
from intact_lab.gentree.kinds import INPUT_TYPES
from intact_lab.policy.analysis.circuit import NO, YES, Bit, Circuit
from intact_lab.policy.analysis.hosts import fixed_host, stand_ins
from intact_lab.policy.analysis.patterns import excludes, implies
from intact_lab.policy.conditions import atoms
from intact_lab.policy.document import Document
from intact_lab.policy.givens import AFFORDING, STRANGER
from intact_lab.policy.globs import Glob
from intact_lab.policy.grants import named_sites
from intact_lab.policy.schema import FACTS, OPTIONAL, Kind, subject_of

PLACES = ("page", "destination")
AUTHORED = ("element", "form", "value")

MAX_RELATED = 400
"""The most patterns on one fact that are compared in pairs."""


def unlike(taken: Container[object], name: str = "other") -> str:
    """A name that no rule mentions."""
    while name in taken:
        name = f"an-{name}"
    return name


class Space:
    """A variable is named by a fact and a value. It is made when a rule first asks about it."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.circuit = Circuit()
        self.asked: dict[str, dict[object, Bit]] = defaultdict(dict)
        comparisons = {atom for each in documents for rule in each.rules for atom in atoms(rule.condition)}
        trusts = [trust for each in documents for trust in each.trusts]
        scopes = [each.on or () for document in documents for each in (*document.trusts, *document.distrusts)]
        named = {site for atom in comparisons for site in named_sites(atom)}.union(
            *(t.targets for t in trusts)
        )
        self.hosts = stand_ins(comparisons, named.union(*scopes, filter(None, (d.site for d in documents))))
        self.authors = [unlike(self.hosts, STRANGER), *sorted(named)]
        """One site that stands for all the others, then those that rules name as parties."""
        self.sites: dict[str, list[str]] = defaultdict(list)
        for host, site in self.hosts.items():
            self.sites[site].append(host)

    @cached_property
    def same_site(self) -> Bit:
        both = self.circuit.all
        return self.circuit.any(both(self.at_site(place, [site]) for place in PLACES) for site in self.sites)

    @cached_property
    def same_host(self) -> Bit:
        both = self.circuit.all
        return self.circuit.any(both(self.bit(f"{p}.host", host) for p in PLACES) for host in self.hosts)

    def afforded(self) -> Bit:
        """The step passes the capability check. Every policy alike denies one that does not."""
        return self.circuit.any(
            self.circuit.all(
                [
                    self.bit("operation", operation),
                    self.some("element.interactions", needed) if needed else -self.bit("element.hidden"),
                ]
            )
            for operation, needed in AFFORDING.items()
        )

    def bit(self, fact: str, value: object = True) -> Bit:
        """The fact has this value, holds this member, or matches this pattern."""
        asked = self.asked[fact]
        if value not in asked:
            asked[value] = self.circuit.variable()
        return asked[value]

    def some(self, fact: str, values: Iterable[object]) -> Bit:
        return self.circuit.any(self.bit(fact, value) for value in sorted(values, key=str))

    def exists(self, subject: str) -> Bit:
        return self.bit(subject) if subject in OPTIONAL else YES

    def at_site(self, place: str, sites: Iterable[str] | None) -> Bit:
        """`None` is every site."""
        if sites is None:
            return YES
        return self.some(f"{place}.host", (host for site in sites for host in self.sites.get(site, ())))

    def unknown(self, fact: str) -> Bit:
        """The fact cannot be established. A URL such as `mailto:` has a path but no host."""
        if subject_of(fact) != "destination":
            return NO
        return self.bit(
            "destination.hostless" if FACTS[fact] in (Kind.SITE, Kind.HOST) else "destination.unknown"
        )

    def known(self, fact: str) -> Bit:
        return self.circuit.all([self.exists(subject_of(fact)), -self.unknown(fact)])

    def close(self) -> None:
        """State what is true of every step. Call it once, after the last question has been encoded."""
        self._operation()
        self._places()
        for fact, asked in list(self.asked.items()):
            if FACTS.get(fact) in (Kind.TEXT, Kind.PATH, Kind.URL):
                self._patterns(fact)
            elif fact in ("element.authors", "form.authors"):
                # A value may have been read on another site's page, so any site can be its author.
                for site, bit in list(asked.items()):
                    self.circuit.require(-bit, -self.at_site("page", [str(site)]))
        for selector, bit in self.asked["element.matches"].items():
            self.circuit.require(-bit, self.bit("element.inside", selector))
        if self.asked["element.input_type"]:
            self.circuit.require(self.some("element.input_type", ("", *INPUT_TYPES)))
        for input_type, bit in self.asked["element.input_type"].items():
            self.circuit.require(-bit, self.bit("element.tag", "input") if input_type else YES)
        for subject in OPTIONAL:
            exists = self.exists(subject)
            for fact, asked in self.asked.items():
                for bit in asked.values() if subject_of(fact) == subject else ():
                    self.circuit.require(-bit, exists)
        for fact, asked in self.asked.items():
            if FACTS.get(fact) in (Kind.WORD, Kind.HOST) or fact == "operation":
                self.circuit.at_most_one(list(asked.values()))

    def _operation(self) -> None:
        require, read = self.circuit.require, self.bit("operation", Operation.READ)
        require(self.some("operation", Operation))
        for bit in (self.some("step.effects", Effect), self.exists("form"), self.exists("destination")):
            require(-read, -bit)
        enters = self.some("operation", (Operation.TYPE, Operation.SELECT))
        require(-enters, self.exists("value"))
        require(enters, -self.exists("value"))
        require(-enters, self.some("value.source", ValueSource))

    def _places(self) -> None:
        require, hostless = self.circuit.require, self.bit("destination.hostless")
        require(self.some("page.host", self.hosts))
        hosted = self.some("destination.host", self.hosts)
        require(-self.exists("destination"), hosted, hostless)
        require(-hosted, -hostless)
        require(-self.bit("destination.unknown"), hostless)

    def _patterns(self, fact: str) -> None:
        globs = self.globs(fact)
        for glob, bit in globs.items():
            self.circuit.require(-bit, self.known(fact))
            if FACTS[fact] is Kind.URL and (host := fixed_host(glob)):
                self.circuit.require(-bit, self.bit(f"{subject_of(fact)}.host", host))
        for first, second in combinations(globs if len(globs) <= MAX_RELATED else (), 2):
            if excludes(first, second):
                self.circuit.require(-globs[first], -globs[second])
                continue
            for narrow, wide in ((first, second), (second, first)):
                if implies(narrow, wide):
                    self.circuit.require(-globs[narrow], globs[wide])

    def globs(self, fact: str) -> dict[Glob, Bit]:
        return {glob: bit for glob, bit in self.asked[fact].items() if isinstance(glob, tuple)}
