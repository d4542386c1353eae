"""Turning parse trees into typed conditions, given the names that a file defines."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from unicodedata import normalize

from lark import Token, Tree

from intact_lab.policy import literals
from intact_lab.policy.conditions import (
    ALWAYS,
    Condition,
    Contains,
    Exists,
    Flag,
    Like,
    OneOf,
    Same,
    Within,
    all_of,
    any_of,
    negate,
)
from intact_lab.policy.diagnostics import Mistake, PolicyError, Report, suggest
from intact_lab.policy.schema import FACTS, OPERATORS, OPTIONAL, VOCABULARY, Kind, subject_of
from intact_lab.policy.source import MAX_DEPTH, MAX_SIZE
from intact_lab.policy.syntax import Branch, Node, branches, is_string, span, word

T = TypeVar("T")

_BARE = (Kind.WORD, Kind.WORDS, Kind.FLAG)
_NOT_A_LIST = ("This is a condition, but it is used as a list.", "Write [...].")


def known_fact(token: Token, name: str | None = None) -> str:
    """The fact that `token` names, or that it spells together with the next word."""
    name = name or str(token)
    if name not in FACTS:
        related = [fact for fact in FACTS if subject_of(fact) == subject_of(name)]
        fix = f"Use one of: {', '.join(related)}." if related else "A fact looks like `element.text`."
        raise Mistake(span(token), f"Unknown fact `{name}`.", suggest(name, FACTS, fix))
    return name


def operands(tree: Branch) -> tuple[str, str, Node]:
    """The fact, operator and value of a comparison. A selector test has the operator `=`."""
    name = word(tree, 0)
    if tree.data == "selection":
        fact = known_fact(name)
        if FACTS[fact] is not Kind.SELECTORS:
            fix = f"Write one of these before the value: {', '.join(OPERATORS[FACTS[fact]])}."
            raise Mistake(span(tree), f"`{fact}` needs an operator.", fix)
        return fact, "=", word(tree, 1)
    operator = " ".join(map(str, branches(tree)[0].children)).replace("==", "=")
    if name == "element" and operator in ("matches", "inside"):
        return f"element.{operator}", "=", tree.children[2]
    fact = known_fact(name)
    kind = FACTS[fact]
    if operator not in OPERATORS[kind]:
        fix = f"Use one of: {', '.join(OPERATORS[kind])}."
        raise Mistake(
            span(tree.children[1]), f"`{operator}` does not apply to {fact}, which is {kind.value}.", fix
        )
    return fact, operator, tree.children[2]


class Scope:
    """A file's named lists and conditions. A name is read where it is used, so order does not matter."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._definitions: dict[str, Node | None] = {}
        self._used: set[str] = set()
        self._open: list[str] = []
        self._size = 0

    def define(self, name: Token, body: Node | None) -> None:
        """`body` is `None` when it is malformed, which has been reported already."""
        if "." in name:
            raise Mistake(span(name), f"`{name}` cannot be a name: only facts have dots.", "Use `_` or `-`.")
        if _key(name) in self._definitions:
            raise Mistake(span(name), f"`{name}` is defined twice.", "Rename or remove one of the two.")
        self._definitions[_key(name)] = body

    def check_unused(self, name: Token) -> None:
        """Find the mistakes in a definition that no rule led to."""
        body = self._definitions.get(_key(name))
        if _key(name) in self._used:
            return
        if isinstance(body, Tree) and _is_condition(body):
            with self._inside(name):
                self.condition(body)

    def condition(self, tree: Branch) -> Condition:
        """Mistakes are reported, and stand as `ALWAYS` so that the rest is still read."""
        with self._report, self._inside(tree):
            match tree.data:
                case "conjunction":
                    return all_of(map(self.condition, branches(tree)))
                case "disjunction":
                    return any_of(map(self.condition, branches(tree)))
                case "negation":
                    return negate(self.condition(branches(tree)[0]))
                case "group":
                    return self.condition(branches(tree)[0])
                case "existence":
                    return _existence(word(tree, 0))
                case "reference":
                    return self._reference(word(tree, 0))
                case _:
                    return self._comparison(*operands(tree))
        return ALWAYS

    def values(self, fact: str, node: Node, read: Callable[[Token], T]) -> frozenset[T]:
        """What `read` makes of a value, or of each member of a list."""
        found = set()
        for token in self._members(fact, node):
            with self._report:
                found.add(read(token))
        return frozenset(found)

    def literals(self, fact: str, node: Node) -> frozenset[str]:
        return self.values(fact, node, lambda token: literals.literal(fact, token))

    def only(self, fact: str, node: Node) -> Token:
        """The single value that `node` stands for."""
        members = list(self._members(fact, node))
        if len(members) != 1:
            message = f"{fact} is {FACTS[fact].value}, not a list."
            raise Mistake(span(node), message, "Give one value or, in a rule, compare with `in`.")
        return members[0]

    def _reference(self, name: Token) -> Condition:
        if _key(name) not in self._definitions:
            if "." not in name:
                raise self._unknown(
                    name, "Define it with `let`, or compare a fact, such as `element.tag = a`."
                )
            kind = FACTS[known_fact(name)]
            if kind is not Kind.FLAG:
                fix = f"Compare it, with one of: {', '.join(OPERATORS[kind])}."
                raise Mistake(span(name), f"{name} is {kind.value}, not a condition.", fix)
            return Flag(str(name))
        with self._inside(name):
            body = self._definitions[_key(name)]
            if isinstance(body, Tree) and body.data != "list":
                return self.condition(body)
            if body is None:
                self._report.count += 1
                return ALWAYS
        raise Mistake(span(name), f"`{name}` is a list, not a condition.", f"Write a fact and `in {name}`.")

    def _comparison(self, fact: str, operator: str, value: Node) -> Condition:
        if operator not in ("!=", "not in"):
            return self._affirmation(fact, operator, value)
        denied = self._affirmation(fact, "=" if operator == "!=" else "in", value)
        # What a step does not have differs from nothing: typing goes to no "other site".
        subjects = [subject_of(fact), *([subject_of(denied.other)] if isinstance(denied, Same) else [])]
        return all_of([*(Exists(subject) for subject in subjects if subject in OPTIONAL), negate(denied)])

    def _affirmation(self, fact: str, operator: str, value: Node) -> Condition:
        kind = FACTS[fact]
        if isinstance(value, Token) and value.value in FACTS:
            return _same(fact, operator, value)
        if kind is Kind.SELECTORS or (kind in (Kind.SITES, Kind.WORDS) and operator == "contains"):
            return Contains(fact, self.literals(fact, value))
        if operator == "within":
            return Within(fact, self.literals(fact, value))
        if kind in (Kind.SITES, Kind.WORDS):
            members = self.literals(fact, value)
            if kind is Kind.SITES and not members:
                return OneOf(f"{subject_of(fact)}.party", frozenset({"first"}))
            return all_of([Within(fact, members), *(Contains(fact, frozenset({m})) for m in sorted(members))])
        if operator not in ("=", "in"):
            return Like(fact, self.values(fact, value, lambda token: literals.pattern(fact, operator, token)))
        members = self.literals(fact, self.only(fact, value) if operator == "=" else self._listed(value))
        if kind is Kind.FLAG:
            return Flag(fact) if "true" in members else negate(Flag(fact))
        if kind in (Kind.TEXT, Kind.PATH, Kind.URL):
            return Like(fact, frozenset((member,) for member in members))
        return OneOf(fact, members)

    def _listed(self, node: Node) -> Node:
        """After `in`, a bare word is a misspelt name rather than a value."""
        if isinstance(node, Token) and not is_string(node):
            if _key(node) not in self._definitions:
                raise self._unknown(node, f"Define it with `let {node} = [...]`, or write a list.")
            if _is_condition(self._definitions[_key(node)]):
                raise Mistake(span(node), *_NOT_A_LIST)
        return node

    def _members(self, fact: str, node: Node) -> Iterator[Token]:
        self._grow(node)
        if isinstance(node, Tree):
            if node.data == "reference":
                yield from self._members(fact, node.children[0])
            elif node.data != "list":
                raise Mistake(span(node), *_NOT_A_LIST)
            for item in node.children[1:-1]:
                if item != ",":
                    yield from self._members(fact, item)
        elif is_string(node) or self._is_word(fact, node):
            yield node
        elif _key(node) in self._definitions:
            with self._inside(node):
                body = self._definitions[_key(node)]
                self._report.count += body is None
                members = [] if body is None else list(self._members(fact, body))
            yield from members
        elif subject_of(node) in ("page", "element", "step", *OPTIONAL) and node.count(".") == 1:
            raise Mistake(span(node), f"`{known_fact(node)}` is a fact, not a value.", "Write a value here.")
        else:
            raise self._unknown(node, f'If it is a value, put it in double quotes: "{node}".')

    def _is_word(self, fact: str, name: Token) -> bool:
        """Whether a bare word is a value, as in `let password = element.input_type = password`, or a list."""
        if (FACTS[fact] not in _BARE and fact != "element.autocomplete") or "." in name:
            return False
        key = _key(name)
        if key not in self._definitions or key in self._open:
            return True
        if _is_condition(self._definitions[key]):
            return True
        if name.value not in list(VOCABULARY.get(fact, ())):
            return False
        message = f"`{name}` is both a value of {fact} and a name that this file defines."
        raise Mistake(span(name), message, "Choose another name after `let`.")

    def _unknown(self, name: Token, fix: str) -> Mistake:
        related = [fact for fact in FACTS if fact.endswith(f".{name}")]
        fix = f"Did you mean `{related[0]}`?" if related else suggest(name, self._definitions, fix)
        return Mistake(span(name), f"Unknown name `{name}`.", fix)

    @contextmanager
    def _inside(self, node: Node) -> Iterator[None]:
        """One level deeper, in a tree or in the definition of a name."""
        self._grow(node)
        name = _key(node) if isinstance(node, Token) else ""
        if name and name in self._open:
            raise Mistake(span(node), f"`{name}` is defined in terms of itself.", "Break the circle.")
        if len(self._open) >= MAX_DEPTH:
            message = f"This is nested more than {MAX_DEPTH} levels deep, which is the limit."
            raise Mistake(span(node), message, "Flatten the condition, or split the rule.")
        self._used.add(name)
        self._open.append(name)
        try:
            yield
        finally:
            self._open.pop()

    def _grow(self, node: Node) -> None:
        self._size += 1
        if self._size > MAX_SIZE:
            message = f"With its names written out, this policy passes the limit of {MAX_SIZE:,} terms."
            self._report.add(span(node), message, "Use long lists and named conditions in fewer rules.")
            raise PolicyError(self._report.diagnostics)


def _key(name: Token) -> str:
    return normalize("NFC", name.value)


def _is_condition(body: Node | None) -> bool:
    """A bare name does not count: it may stand for a list, whose type is known only where it is used."""
    if not isinstance(body, Tree):
        return False
    return "." in word(body, 0) if body.data == "reference" else body.data != "list"


def _existence(subject: Token) -> Condition:
    if subject.value not in OPTIONAL:
        message = f"`exists` does not apply to `{subject}`."
        raise Mistake(span(subject), message, suggest(subject, OPTIONAL))
    return Exists(str(subject))


def _same(fact: str, operator: str, other: Token) -> Condition:
    if operator != "=" or FACTS[fact] not in (Kind.SITE, Kind.HOST) or FACTS[other] is not FACTS[fact]:
        fix = "Two facts compare with = or !=, when both are sites or both are hosts."
        raise Mistake(span(other), f"{fact} cannot be compared with {other} in this way.", fix)
    return Same(*sorted((fact, str(other))))
