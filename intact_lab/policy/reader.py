"""From a policy's text to a checked `Document`, or to every error in it."""

from lark import Token, Tree

from intact_lab.gentree.vocabulary import Operation
from intact_lab.policy import literals
from intact_lab.policy.conditions import all_of, negate
from intact_lab.policy.diagnostics import Mistake, Report, Span, suggest
from intact_lab.policy.document import OPERATIONS, Case, Document, Relabelling, Rule, Test, Verdict
from intact_lab.policy.facts import Facts
from intact_lab.policy.givens import build, read_givens
from intact_lab.policy.grants import admits_strangers
from intact_lab.policy.layout import one_line
from intact_lab.policy.scope import Scope
from intact_lab.policy.source import normalised
from intact_lab.policy.syntax import (
    Branch,
    Statement,
    branches,
    parse,
    parse_step,
    span,
    tokenise,
    unquote,
    word,
)

_HEADER = 'Start the file with: policy "A name" for user'
_OPEN_ALLOW = (
    "An attacker can satisfy this `allow`: it does not say whose element it is, and a third party chooses "
    "its own text, attributes and place.",
    'Name the authors in every alternative: `element.authors within ["site.example"]`. '
    "First-party steps need no `allow`.",
)
_ONLY_TIGHTEN = "A site's policy can only tighten, so it cannot `{}`."


def read(text: str, file: str) -> Document:
    """Raises a `PolicyError` that holds all the errors."""
    document, report = read_leniently(text, file)
    report.raise_any()
    return document


def read_leniently(text: str, file: str) -> tuple[Document, Report]:
    """The errors, and a document of the rules that have none. It is for checking, never for deciding."""
    source = normalised(text, file)
    report = Report(file, source)
    return _Reader(source, report).document(parse(tokenise(source), report)), report


def read_step(text: str, site: str | None = None) -> Facts:
    """One step as a test gives it, such as `click with element.hidden`."""
    source = normalised(text, "<step>")
    report = Report("<step>", source)
    tree = parse_step(tokenise(source), report)
    facts = tree and _Reader(source, report).step(tree, site)
    report.raise_any()
    assert facts
    return facts


class _Reader:
    def __init__(self, source: str, report: Report) -> None:
        self.source, self.report, self.scope = source, report, Scope(report)
        self.name = self.stakeholder = ""
        self.site: str | None = None

    def document(self, statements: list[Statement]) -> Document:
        self.declarations(statements)
        rules, trusts, distrusts, tests = [], [], [], []
        for tokens, tree in statements:
            with self.report:
                if tree is None:
                    continue
                if tree.data in ("rule", "limit"):
                    reported, rule = self.report.count, self.rule(tree, tokens)
                    rules += [rule] * (self.report.count == reported)
                elif tokens[0] == "trust":
                    trusts.append(self.relabelling(tree, "page.site"))
                elif tokens[0] == "distrust":
                    distrusts.append(self.relabelling(tree, "element.inside"))
                elif tree.data == "test":
                    cases = tuple(map(self.case, branches(tree)))
                    tests.append(Test(unquote(tokens[1]), span(tree).line, cases))
        for tokens, tree in statements:
            if tree is not None and tree.data == "definition":
                self.scope.check_unused(tokens[1])
        return Document(
            self.name,
            self.stakeholder,
            self.site,
            self.report.file,
            self.source,
            tuple(rules),
            tuple(trusts),
            tuple(distrusts),
            tuple(tests),
        )

    def declarations(self, statements: list[Statement]) -> None:
        """The header and the names, which rules may use wherever they stand."""
        headers = [statement for statement in statements if statement.tokens[0] == "policy"]
        if not headers and (not statements or statements[0].tree):
            where = span(statements[0].tokens[0]) if statements else Span(1, 1, 1, 1)
            self.report.add(where, "This file has no `policy` line to say whose policy it is.", _HEADER)
        for extra in headers[1:]:
            self.report.add(
                span(extra.tokens[0]), "A file holds one policy.", "Move this one to its own file."
            )
        if headers and headers[0].tree:
            with self.report:
                self.header(headers[0].tokens)
        for tokens, tree in statements:
            if tokens[0] == "let" and len(tokens) > 1:
                with self.report:
                    self.scope.define(tokens[1], tree and tree.children[3])

    def header(self, tokens: list[Token]) -> None:
        _, name, _, kind, *site = tokens
        self.name, self.stakeholder = unquote(name), str(kind).replace("organization", "organisation")
        if self.stakeholder not in ("user", "organisation", "site"):
            fix = suggest(kind, ("user", "organisation", "site"))
            raise Mistake(span(kind), f"Unknown stakeholder `{kind}`.", fix)
        if kind == "site" and not site:
            raise Mistake(span(kind), "A site's policy must name the site.", 'Write: for site "shop.example"')
        if kind != "site" and site:
            raise Mistake(
                span(site[0]), "Only a site's policy names a site.", f"End the line after `{kind}`."
            )
        if site:
            self.site = literals.site(site[0])
            self.stakeholder = f"site {self.site}"

    def rule(self, tree: Branch, tokens: list[Token]) -> Rule:
        clauses = {str(clause.data): clause for clause in branches(tree)}
        reported = self.report.count
        when, unless = (
            [self.scope.condition(branches(clause)[0]) for clause in branches(tree) if clause.data == name]
            for name in ("when", "unless")
        )
        condition = all_of([*when, *map(negate, unless)])
        limit = None
        if tree.data == "limit":
            limit = _count(word(tree, 3))
            verdict = Verdict(word(clauses["then"], 1).value) if "then" in clauses else Verdict.DENY
        else:
            verdict = Verdict(tokens[0].value)
        if verdict is Verdict.ALLOW and self.stakeholder.startswith("site"):
            self.report.add(
                span(tokens[0]), _ONLY_TIGHTEN.format("allow"), "Remove it, or write `ask` or `deny`."
            )
        elif verdict is Verdict.ALLOW and self.report.count == reported and admits_strangers(condition):
            self.report.add(span(branches(clauses["when"])[0] if when else tree), *_OPEN_ALLOW)
        reasons = [clause for clause in branches(tree) if clause.data == "because"]
        for extra in reasons[1:]:
            self.report.add(span(extra), "A rule has one reason.", "Join the two, or remove one.")
        reason = unquote(word(reasons[0], 1)) if reasons else ""
        operations = self.operations(clauses["operations"])
        explaining = {id(token) for clause in reasons for token in clause.children}
        text = one_line([token for token in tokens if id(token) not in explaining])
        return Rule(verdict, operations, condition, reason, text, self.report.file, span(tree), limit)

    def operations(self, tree: Branch) -> frozenset[Operation]:
        found: frozenset[Operation] = frozenset()
        for index in range(0, len(tree.children), 2):
            name = word(tree, index)
            if name not in OPERATIONS:
                self.report.add(span(name), f"Unknown operation `{name}`.", suggest(name, OPERATIONS))
            found |= OPERATIONS.get(name, frozenset())
        return found

    def relabelling(self, tree: Branch, fact: str) -> Relabelling:
        """`fact` is one that takes the same kind of value as the statement."""
        keyword, what, *where = tree.children
        on = None
        if where and isinstance(where[0], Tree):
            on = self.scope.literals("page.site", where[0].children[1])
        targets = self.scope.literals(fact, what)
        if keyword == "trust" and self.stakeholder.startswith("site"):
            raise Mistake(
                span(keyword),
                _ONLY_TIGHTEN.format("trust"),
                "Move it to a user's or an organisation's policy.",
            )
        if self.site is None:
            return Relabelling(targets, on)
        if on is not None and on - {self.site}:
            message = f'The policy of "{self.site}" applies to that site alone.'
            raise Mistake(span(where[0]), message, "Remove the `on` clause.")
        return Relabelling(targets, frozenset({self.site}))

    def case(self, tree: Branch) -> Case:
        return Case(self.step(branches(tree)[0], self.site), Verdict(word(tree, -1).value), span(tree).line)

    def step(self, tree: Branch, site: str | None) -> Facts:
        name = word(tree, 0)
        operation = Operation.CLICK
        if name.value in list(Operation):
            operation = Operation(name.value)
        else:
            self.report.add(span(name), f"`{name}` is not one operation.", suggest(name, Operation))
        return build(operation, read_givens(branches(tree), self.scope, self.report), site)


def _count(number: Token) -> int:
    if len(number) > 6:
        raise Mistake(span(number), "This limit is too large.", "Use a number under a million.")
    return int(number)
