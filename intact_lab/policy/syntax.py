"""From text to tokens and parse trees, one statement at a time."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken

from intact_lab.policy.diagnostics import MAX_ERRORS, Report, Span
from intact_lab.policy.syntax_errors import STATEMENTS, explain_stray, explain_unexpected

Branch = Tree[Token]
Node = Branch | Token

_STARTS = ["statement", "step", "aside"]
_STRAYS = frozenset({"CURLY", "UNCLOSED", "STRAY"})
_ENDINGS = frozenset({"STRING", "NAME", "RSQB", "RBRACE", "RPAR", "EXISTS", "RUN"})


class Statement(NamedTuple):
    """A statement's tokens, comments aside, and its tree unless it is malformed."""

    tokens: list[Token]
    tree: Branch | None


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=_STARTS, keep_all_tokens=True)


def tokenise(source: str) -> list[Token]:
    """Every token, comments and stray characters included."""
    return list(_parser().lex(source))


def parse(tokens: list[Token], report: Report) -> list[Statement]:
    """The statements that `tokens` spell. Each malformed one is reported."""
    statements = []
    for run in _runs([token for token in tokens if token.type != "COMMENT"]):
        start = 0
        while start < len(run):
            statement = _statement(run, start, report)
            statements.append(statement)
            report.stop_if_hopeless()
            start += len(statement.tokens)
    return statements


def parse_step(tokens: list[Token], report: Report) -> Branch | None:
    """One step on its own, on one line."""
    if not tokens or tokens[-1].end_line != 1:
        report.add(Span(1, 1, 1, 1), "A step is one line.", "Write one such as: click with element.hidden")
        return None
    return _statement(tokens, 0, report, "step").tree


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut before each word that opens a statement."""
    run: list[Token] = []
    for token in tokens:
        if run and token.value in STATEMENTS and not _takes_a_word(run[-1], token):
            yield run
            run = []
        run.append(token)
    yield run


def _takes_a_word(previous: Token, token: Token) -> bool:
    on_one_line = previous.line == token.line and previous.type not in _ENDINGS
    return on_one_line or previous.type in ("EXPECT", "THEN")


def _statement(run: list[Token], start: int, report: Report, kind: str = "statement") -> Statement:
    """The first statement from `start` on. There may be more in the run, if their first word is misspelt."""
    # Lark leaves this object's methods untyped.
    parser: Any = _parser().parse_interactive(start=kind)
    for index in range(start, len(run)):
        token = run[index]
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            accepted = parser.accepts()
            if token.column == 1 and token.type == "NAME" and "$END" in accepted:
                break
            end = next((i for i in range(index + 1, len(run)) if _opens_a_line(run[i])), len(run))
            strays = [stray for stray in run[index:end] if stray.type in _STRAYS]
            if token.type not in _STRAYS:
                previous = run[index - 1] if index > start else None
                report.add(span(token), *explain_unexpected(token, previous, accepted))
            for stray in strays[:MAX_ERRORS]:
                report.add(span(stray), *explain_stray(stray))
            return Statement(run[start:end], None)
    else:
        index = len(run)
    tokens = run[start:index]
    try:
        tree = parser.feed_eof(tokens[-1])
    except UnexpectedToken:
        report.add(span(tokens[-1]), *explain_unexpected(None, tokens[-1], parser.accepts()))
        return Statement(tokens, None)
    return Statement(tokens, tree)


def _opens_a_line(token: Token) -> bool:
    return token.column == 1 and token.type == "NAME" and "." not in token


def span(node: Node) -> Span:
    """Where a token or a tree stands."""
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = last.children[-1]
    return Span(*cast(tuple[int, int, int, int], (first.line, first.column, last.end_line, last.end_column)))


def word(tree: Branch, index: int) -> Token:
    """The child that the grammar makes a token."""
    return cast(Token, tree.children[index])


def branches(tree: Branch) -> list[Branch]:
    """The children that are not punctuation or keywords."""
    return [child for child in tree.children if isinstance(child, Tree)]


def is_string(node: Node) -> bool:
    return isinstance(node, Token) and node.type == "STRING"


def unquote(token: Token) -> str:
    """What a string or a bare word says. Only `\\"` and `\\\\` are escapes, so CSS keeps its own."""
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.type == "STRING" else str(token)


def quote(text: str) -> str:
    """The string literal that says `text`."""
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
