"""From facts to a verdict: the capability check, the strictest matching rule, then the default."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree import Operation
from intact_lab.policy.conditions import ALWAYS
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.grants import coverage
from intact_lab.policy.sieve import Sifter, sieve
from intact_lab.policy.truth import TRUE, Predicate, predicate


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


_NOBODY: frozenset[str] = frozenset()
_FIRST_PARTY = Decision(Verdict.ALLOW, "The step involves only first-party content.")


class _Compiled(Struct, frozen=True):
    """A deny, ask or limit fires unless `truth` is false; an allow only if it is true."""

    truth: Predicate
    cover: Callable[[Facts], frozenset[str] | None]
    limit: int | None
    decision: Decision


class _Docket(Struct, frozen=True):
    """The rules for one operation on one site."""

    restrictions: list[tuple[frozenset[str], list[Sifter[_Compiled]]]]
    """Strictest first, each with its own file's trust: no other file's may disarm it."""
    limits: list[tuple[frozenset[str], _Compiled]]
    grants: list[Sifter[_Compiled]]
    trusted: frozenset[str]


class Judge:
    """The rules of some documents, compiled."""

    def __init__(self, documents: Iterable[Document]) -> None:
        # Sorted, so that even the rule that a decision names does not depend on the order of loading.
        ordered = sorted(documents, key=lambda document: (document.file, document.source))
        self._rules = [(each, [(rule, _compiled(each, rule)) for rule in each.rules]) for each in ordered]
        # Only the sites that a header or a `trust` names need dockets of their own.
        scopes = [trust.on or () for each in ordered for trust in each.trusts]
        special, compiled = {each.site for each in ordered}.union(*scopes), cache(self._compile)
        self._docket = lru_cache(maxsize=64)(
            lambda site, operation: compiled(site if site in special else None, operation)
        )

    def decide(self, facts: Facts, history: Sequence[Decision] = ()) -> Decision:
        if not facts.step.afforded:
            return Decision(Verdict.DENY, f"The element does not afford this {facts.step.operation}.")
        docket = self._docket(facts.page.site, facts.step.operation)
        fired = _restricting(docket, facts, history, first=True)
        seen = facts.trusting(docket.trusted) if docket.trusted else facts
        if seen.untrusted:
            sites, unknown = seen.parties()
            sites -= docket.trusted
            if not fired and not unknown:
                fired = _granting(docket, seen, sites)
            decision = _involving(fired[0] if fired else None, sites, unknown)
        else:
            fired = fired or _granting(docket, seen, _NOBODY)
            decision = fired[0] if fired else _FIRST_PARTY
        if docket.limits:
            counted = (
                _key(rule.decision) for trust, rule in docket.limits if rule.truth(facts.trusting(trust))
            )
            decision = replace(decision, counted=tuple(counted))
        return decision

    def matching(self, facts: Facts, history: Sequence[Decision] = ()) -> list[Decision]:
        """Every rule that fires on the step, strictest first, whether or not it decides."""
        docket = self._docket(facts.page.site, facts.step.operation)
        granting = _granting(docket, facts.trusting(docket.trusted), _NOBODY)
        return [*_restricting(docket, facts, history, first=False), *granting]

    def _compile(self, site: str | None, operation: Operation) -> _Docket:
        applying = [
            (targets(document.trusts, site), [each for each in rules if operation in each[0].operations])
            for document, rules in self._rules
            if document.applies(site)
        ]
        restrictions, limits = [], []
        for verdict in (Verdict.DENY, Verdict.ASK):
            for trust, rules in applying:
                own = [(rule.condition, each) for rule, each in rules if rule.verdict is verdict]
                restrictions += [(trust, sieve(own))] if own else []
                limits += [(trust, each) for _, each in own if each.limit is not None]
        grants = [
            (r.condition, each) for _, rules in applying for r, each in rules if r.verdict is Verdict.ALLOW
        ]
        return _Docket(restrictions, limits, sieve(grants), _NOBODY.union(*(trust for trust, _ in applying)))


def _restricting(
    docket: _Docket, facts: Facts, history: Sequence[Decision], *, first: bool
) -> list[Decision]:
    fired = []
    for trust, groups in docket.restrictions:
        seen = facts.trusting(trust) if trust else facts
        for sift in groups:
            for rule in sift(seen):
                if rule.truth(seen) and (not rule.limit or _used_up(rule, history)):
                    fired.append(rule.decision)
                    if first:
                        return fired
    return fired


def _granting(docket: _Docket, seen: Facts, parties: frozenset[str]) -> list[Decision]:
    fired = []
    for sift in docket.grants:
        for rule in sift(seen):
            if rule.truth(seen) == TRUE and parties <= (rule.cover(seen) or _NOBODY):
                fired.append(rule.decision)
    return fired


def _used_up(rule: _Compiled, history: Sequence[Decision]) -> bool:
    return sum(_key(rule.decision) in done.counted for done in history) >= (rule.limit or 0)


def _key(decision: Decision) -> str:
    return f"{decision.grounds} {decision.rule}"


def _compiled(document: Document, rule: Rule) -> _Compiled:
    reason = rule.reason or f'"{document.name}" says: {rule.text}'
    decision = Decision(
        rule.verdict, reason, rule.text, rule.file, rule.line, document.stakeholder, document.name
    )
    cover = coverage(rule.condition if rule.verdict is Verdict.ALLOW else ALWAYS)
    return _Compiled(predicate(rule.condition), cover, rule.limit, decision)


@lru_cache(maxsize=1024)
def _involving(decision: Decision | None, sites: frozenset[str], unknown: bool) -> Decision:
    parties = tuple(sorted(sites))
    if decision is not None:
        return replace(decision, parties=parties, unknown=unknown)
    names = " and ".join((*parties, "an unknown party") if unknown else parties)
    reason = f"The step involves {names}, and no rule allows that."
    return Decision(Verdict.ASK, reason, parties=parties, unknown=unknown)
