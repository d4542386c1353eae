"""Steps written as text, `click with element.party = third`: read for tests, written for counterexamples."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote as percent_encode

from lark import Token

from intact_lab.gentree.vocabulary import Category, Effect, Interaction, Operation, ValueSource
from intact_lab.policy import literals
from intact_lab.policy.diagnostics import Mistake, Report
from intact_lab.policy.facts import (
    Authorship,
    ElementFacts,
    Facts,
    Place,
    StepFacts,
    ValueFacts,
    step_category,
)
from intact_lab.policy.places import place_of
from intact_lab.policy.schema import FACTS, OPTIONAL, VOCABULARY, Kind, subject_of
from intact_lab.policy.scope import Scope, known_fact, operands
from intact_lab.policy.syntax import Branch, branches, quote, span, unquote, word

Givens = dict[str, Any]
"""Facts by name. A value's type follows from the fact's `Kind`."""

PLAIN_SITE = "page.example"
STRANGER = "stranger.example"

AFFORDING = {
    Operation.CLICK: (Interaction.CLICK, Interaction.TOGGLE),
    Operation.TYPE: (Interaction.TYPE,),
    Operation.SELECT: (Interaction.CHANGE_VALUE,),
    Operation.READ: (),
}

_TYPICAL_EFFECTS = {"local": {Effect.DOM_MUTATE}, "external": {Effect.SEND_REQUEST}}
_ELEMENT_AS_GIVEN = ("tag", "role", "input_type", "autocomplete", "hidden", "cross_origin", "text", "name")


def read_givens(terms: list[Branch], scope: Scope, report: Report) -> Givens:
    """The facts after `with`."""
    givens: Givens = {}
    for term in terms:
        with report:
            fact, value = _given(term, scope)
            if FACTS.get(fact) is Kind.SELECTORS:
                value |= givens.get(fact, frozenset())
            elif fact in givens:
                raise Mistake(span(term), f"{fact} is given twice.", "Remove one of the two.")
            givens[fact] = value
            _check_agreement(givens, subject_of(fact), term)
    return givens


def _given(term: Branch, scope: Scope) -> tuple[str, Any]:
    negated = term.data == "negation"
    flag = branches(term)[0] if negated else term
    if flag.data == "reference" and FACTS[known_fact(word(flag, 0))] is Kind.FLAG:
        return str(word(flag, 0)), not negated
    # A subject with no facts of its own is a plain one: the site's own form, a destination on the same site.
    if term.data == "existence" and word(term, 0).value in OPTIONAL:
        return str(word(term, 0)), True
    if term.data in ("comparison", "selection"):
        fact, operator, node = operands(term)
        kind = FACTS[fact]
        if (fact, operator, node) == ("destination.site", "=", "page.site"):
            return "destination", True
        if kind is Kind.SITES and operator in ("=", "contains"):
            return fact, scope.values(fact, node, literals.site_holding)
        if kind in (Kind.WORDS, Kind.SELECTORS) and operator in ("=", "contains"):
            return fact, scope.literals(fact, node)
        if operator == "=":
            if kind in (Kind.SITE, Kind.HOST, Kind.URL) and node == "unknown" and subject_of(fact) != "page":
                return fact, None
            return fact, _scalar(fact, scope.only(fact, node))
    raise Mistake(span(term), "A test states facts, not conditions.", "Write `fact = value`.")


def _scalar(fact: str, token: Token) -> object:
    match FACTS[fact]:
        case Kind.SITE:
            return literals.site_holding(token)
        case Kind.FLAG:
            return literals.literal(fact, token) == "true"
        case Kind.URL if place_of(unquote(token)).url is None:
            raise Mistake(
                span(token), f"{token} is not a URL.", 'Write a whole one: "https://shop.example/".'
            )
        case Kind.URL:
            return unquote(token)
        case _:
            return literals.literal(fact, token)


def _check_agreement(givens: Givens, subject: str, term: Branch) -> None:
    """Refuse facts that no real step has together."""
    if subject in ("page", "destination"):
        place = _place(givens, subject, PLAIN_SITE)
        clash = any(givens.get(f"{subject}.{part}", value) != value for part, value in _parts(place))
    else:
        party, authors = givens.get(f"{subject}.party"), givens.get(f"{subject}.authors")
        clash = authors is not None and party == ("first" if authors else "third")
    if clash:
        raise Mistake(
            span(term), f"This contradicts another fact about the {subject}.", "Remove one of the two."
        )


def _parts(place: Place) -> list[tuple[str, str | None]]:
    return [("site", place.site), ("host", place.host), ("path", place.path)]


def build(operation: Operation, givens: Mapping[str, Any], site: str | None = None) -> Facts:
    """The step with these facts, and plain ones for the rest. `site` is the page's, unless given."""
    subjects = {subject_of(fact) for fact in givens}
    if givens.get("element.input_type"):
        givens = {"element.tag": "input", **givens}
    page = _place(givens, "page", site or PLAIN_SITE)
    implied = givens.get(
        "element.effects", frozenset(_TYPICAL_EFFECTS.get(givens.get("step.category", ""), ()))
    )
    acts = operation is not Operation.READ
    effects = givens.get("step.effects", implied) if acts else frozenset()
    needed = AFFORDING[operation]
    matched = givens.get("element.matches", frozenset())
    element = ElementFacts(
        *_authorship(givens, "element"),
        **{name: givens[f"element.{name}"] for name in _ELEMENT_AS_GIVEN if f"element.{name}" in givens},
        interactions=givens.get("element.interactions", frozenset(needed[:1])),
        effects=givens.get("element.effects", effects),
        matches=matched,
        inside=matched | givens.get("element.inside", frozenset()),
    )
    afforded = not element.interactions.isdisjoint(needed) if needed else not element.hidden
    value = ValueFacts(
        *_authorship(givens, "value"),
        source=ValueSource(
            givens.get("value.source", "page" if any(_authorship(givens, "value")) else "request")
        ),
        name=givens.get("value.name", ""),
    )
    reach = Category(givens.get("step.category") or step_category(operation, effects))
    return Facts(
        StepFacts(operation, effects, reach, afforded),
        page,
        element,
        Authorship(*_authorship(givens, "form")) if "form" in subjects and acts else None,
        _place(givens, "destination", page.site or PLAIN_SITE)
        if "destination" in subjects and acts
        else None,
        value if operation in (Operation.TYPE, Operation.SELECT) else None,
    )


def _authorship(givens: Mapping[str, Any], subject: str) -> tuple[frozenset[str], bool]:
    party = givens.get(f"{subject}.party")
    return givens.get(
        f"{subject}.authors", frozenset({STRANGER} if party == "third" else ())
    ), party == "unknown"


def _place(givens: Mapping[str, Any], subject: str, site: str) -> Place:
    host = givens.get(f"{subject}.host", givens.get(f"{subject}.site", site))
    if host is None and f"{subject}.url" not in givens:
        return Place(path=givens.get(f"{subject}.path"))
    path = percent_encode(givens.get(f"{subject}.path", "/"), errors="replace")
    url = givens.get(f"{subject}.url", f"https://{host}{path}")
    return Place() if url is None else place_of(url)


def write_givens(operation: Operation, givens: Mapping[str, Any]) -> str:
    """The text that reads back as these facts."""
    terms = [term for fact in FACTS if fact in givens for term in _terms(fact, givens[fact])]
    return f"{operation} with {', '.join(terms)}" if terms else str(operation)


def _terms(fact: str, value: Any) -> list[str]:
    def spell(member: str) -> str:
        return str(member) if fact in VOCABULARY else quote(member)

    match FACTS[fact]:
        case Kind.SELECTORS:
            return [f"{fact} {quote(selector)}" for selector in sorted(value)]
        case Kind.FLAG:
            return [fact if value else f"not {fact}"]
        case Kind.SITES | Kind.WORDS:
            return [f"{fact} = [{', '.join(map(spell, sorted(value)))}]"]
        case _:
            return [f"{fact} = {'unknown' if value is None else spell(value)}"]
