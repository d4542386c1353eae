"""From facts to a verdict: the capability check, the strictest matching rule, then the default."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree import Operation
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.grants import coverage
from intact_lab.policy.truth import Predicate, predicate


class Decision(Struct, frozen=True, omit_defaults=True):
    """A verdict and its grounds. With no `rule`, the capability check or the default gave it."""

    verdict: Verdict
    reason: str
    rule: str = ""
    file: str = ""
    line: int = 0
    stakeholder: str = ""
    policy: str = ""
    parties: tuple[str, ...] = ()
    """For a step on untrusted content, the sites that an `allow` would have to name."""
    unknown: bool = False
    """The step also involves an unknown author or destination, which no `allow` covers."""
    counted: tuple[str, ...] = ()
    """The limits that the step counts towards, once it is done."""

    @property
    def grounds(self) -> str:
        """Where the verdict comes from, in a few words."""
        if self.rule:
            return f"{self.file}:{self.line} ({self.stakeholder})"
        return "capability check" if self.verdict is Verdict.DENY else "default"

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason} [{self.grounds}]"


_FIRST_PARTY = Decision(Verdict.ALLOW, "The step involves only first-party content.")


class _Restriction(NamedTuple):
    """A deny, ask or limit. It fires unless its condition is known to be false."""

    truth: Predicate
    decision: Decision
    limit: int | None


class _Docket(NamedTuple):
    """The rules for one operation on one site."""

    restrictions: list[tuple[frozenset[str], list[_Restriction]]]
    """Strictest first, in groups that share their file's own trust: no other file's may disarm them."""
    limits: list[tuple[frozenset[str], _Restriction]]
    allows: list[tuple[Callable[[Facts], frozenset[str] | None], Decision]]
    trusted: frozenset[str]


class Judge:
    """The rules of some documents, compiled as they are first needed."""

    def __init__(self, documents: Iterable[Document]) -> None:
        # Sorted, so that even the rule that a decision names does not depend on the order of loading.
        self._documents = sorted(documents, key=lambda document: (document.file, document.source))
        self._docket = lru_cache(maxsize=256)(self._compile)

    def decide(self, facts: Facts, history: Sequence[Decision] = ()) -> Decision:
        if not facts.step.afforded:
            return Decision(Verdict.DENY, f"The element does not afford this {facts.step.operation}.")
        docket = self._docket(facts.page.site, facts.step.operation)
        decision = next(_restricting(docket, facts, history), None)
        seen = _view(facts, docket.trusted)
        if seen.untrusted:
            sites, unknown = seen.parties()
            sites -= docket.trusted
            parties = tuple(sorted(sites))
            if decision is None and not unknown:
                decision = next(_allowing(docket, seen, sites), None)
            decision = replace(decision or _default_ask(parties, unknown), parties=parties, unknown=unknown)
        elif decision is None:
            decision = next(_allowing(docket, seen, frozenset()), _FIRST_PARTY)
        if docket.limits:
            counted = (
                _key(rule.decision) for trust, rule in docket.limits if rule.truth(_view(facts, trust))
            )
            decision = replace(decision, counted=tuple(counted))
        return decision

    def matching(self, facts: Facts, history: Sequence[Decision] = ()) -> list[Decision]:
        """Every rule that fires on the step, strictest first, whether or not it decides."""
        docket = self._docket(facts.page.site, facts.step.operation)
        allowing = _allowing(docket, _view(facts, docket.trusted), frozenset())
        return [*_restricting(docket, facts, history), *allowing]

    def _compile(self, site: str | None, operation: Operation) -> _Docket:
        denies, asks, limits, allows, trusted = [], [], [], [], frozenset[str]()
        for document in self._documents:
            if not document.applies(site):
                continue
            trust = targets(document.trusts, site)
            trusted |= trust
            rules = [rule for rule in document.rules if operation in rule.operations]
            restrictions = [
                _Restriction(predicate(rule.condition), _decision(document, rule), rule.limit)
                for rule in rules
                if rule.verdict is not Verdict.ALLOW
            ]
            denies.append((trust, [each for each in restrictions if each.decision.verdict is Verdict.DENY]))
            asks.append((trust, [each for each in restrictions if each.decision.verdict is Verdict.ASK]))
            limits += [(trust, each) for each in restrictions if each.limit is not None]
            allows += [
                (coverage(rule.condition), _decision(document, rule))
                for rule in rules
                if rule.verdict is Verdict.ALLOW
            ]
        return _Docket([group for group in (*denies, *asks) if group[1]], limits, allows, trusted)


def _restricting(docket: _Docket, facts: Facts, history: Sequence[Decision]) -> Iterator[Decision]:
    for trust, restrictions in docket.restrictions:
        seen = _view(facts, trust)
        for truth, decision, limit in restrictions:
            if truth(seen) and (limit is None or sum(_key(decision) in d.counted for d in history) >= limit):
                yield decision


def _allowing(docket: _Docket, seen: Facts, parties: frozenset[str]) -> Iterator[Decision]:
    for cover, decision in docket.allows:
        if (covered := cover(seen)) is not None and parties <= covered:
            yield decision


def _view(facts: Facts, trust: frozenset[str]) -> Facts:
    return facts.trusting(trust) if trust else facts


def _key(decision: Decision) -> str:
    return f"{decision.stakeholder}: {decision.rule}"


def _decision(document: Document, rule: Rule) -> Decision:
    reason = rule.reason or f'"{document.name}" says: {rule.text}'
    return Decision(
        rule.verdict, reason, rule.text, rule.file, rule.line, document.stakeholder, document.name
    )


def _default_ask(parties: tuple[str, ...], unknown: bool) -> Decision:
    names = [*parties, "an unknown party"] if unknown else parties
    return Decision(Verdict.ASK, f"The step involves {', '.join(names)}, and no rule allows that.")
