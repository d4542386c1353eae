"""The standard layout. It changes only the space between tokens, so meaning and comments stay."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from math import inf

from lark import Token

from intact_lab.policy.diagnostics import Report
from intact_lab.policy.document import OPERATIONS
from intact_lab.policy.source import normalised
from intact_lab.policy.syntax import Statement, branches, parse, span, tokenise

WIDTH = 100


class _Joint(IntEnum):
    """From the loosest to the tightest."""

    CLAUSE = auto()
    OR = auto()
    AND = auto()
    COMMA = auto()
    MEMBER = auto()


def format_source(text: str, name: str = "<policy>") -> str:
    """`text` in the standard layout. Raises `PolicyError` if its syntax is wrong."""
    source = normalised(text, name)
    report, tokens = Report(name, source), tokenise(source)
    statements = parse(tokens, report)
    report.raise_any()
    breaks: dict[int, int] = {}
    for statement in statements:
        breaks |= _breaks(statement)
    apart = {id(s.tokens[0]) for pair in pairwise(statements) if _stand_apart(*pair) for s in pair[1:]}
    return "".join(f"{line}\n" for line in _lines(tokens, breaks, apart))


def one_line(tokens: Sequence[Token]) -> str:
    return tokens[0] + "".join(_gap(left, right) + right for left, right in pairwise(tokens))


def _gap(left: Token, right: Token) -> str:
    return "" if left.type in ("LPAR", "LSQB") or right.type in ("RPAR", "RSQB", "COMMA") else " "


def _stand_apart(first: Statement, second: Statement) -> bool:
    return bool({first.tokens[0].type, second.tokens[0].type} & {"POLICY", "TEST"})


def _breaks(statement: Statement) -> dict[int, int]:
    """The indent of each token that starts a line, by the token's identity."""
    tokens, tree = statement
    assert tree is not None
    indents = {0: 0}
    if tree.data == "test":
        cases = {id(branches(case)[0].children[0]) for case in branches(tree)}
        indents |= {i: 2 for i, token in enumerate(tokens) if id(token) in cases or token.type == "EXPECT"}
        indents[len(tokens) - 1] = 0
    else:
        own_line = ("UNLESS", "BECAUSE") if "when" in tokens else ("BECAUSE",)
        indents |= {i: 2 for i, token in enumerate(tokens) if token.type in own_line}
    indents |= _open_lists(tokens, 0 if tree.data in ("definition", "relabelling") else 4)
    breaks: dict[int, int] = {}
    for start, end in pairwise([*sorted(indents), len(tokens)]):
        breaks |= dict(_wrap(tokens[start:end], indents[start]))
    return breaks


def _open_lists(tokens: list[Token], indent: int) -> dict[int, int]:
    """A list that ends with a comma gets a line for each member."""
    indents, opening = dict[int, int](), 0
    for index, token in enumerate(tokens):
        if token.type == "LSQB":
            opening = index
        elif token.type == "RSQB" and tokens[index - 1].type == "COMMA":
            indents |= {**dict.fromkeys(range(opening + 1, index, 2), indent + 2), index: indent}
    return indents


def _wrap(tokens: list[Token], indent: int, levels: int = 10) -> Iterator[tuple[int, int]]:
    """Break a long line at its loosest joints, and then each piece that is still too long."""
    yield id(tokens[0]), indent
    joints = list(_joints(tokens)) if levels and indent + len(one_line(tokens)) > WIDTH else []
    if not joints:
        return
    depth, kind, _ = min(joints)
    starts = [0, *(index for *rank, index in joints if rank == [depth, kind]), len(tokens)]
    deeper = max(indent + 2, 4) if kind in (_Joint.OR, _Joint.AND) else indent + 2
    width = 0
    for start, end in pairwise(starts):
        piece, margin = tokens[start:end], deeper if start else indent
        width += 1 + len(one_line(piece))
        # The members of a list fill their lines; all else gets a line each.
        if not start or kind is not _Joint.MEMBER or width > WIDTH:
            yield from _wrap(piece, margin, levels - 1)
            width = margin + len(one_line(piece))


def _joints(tokens: list[Token]) -> Iterator[tuple[float, _Joint, int]]:
    """Each place where a line may break: its depth in parentheses, its kind, and the token after it."""
    depth, listing = 0, False
    for index, (previous, token) in enumerate(pairwise(tokens), start=1):
        depth += (previous.type == "LPAR") - (previous.type == "RPAR")
        listing = previous.type == "LSQB" or (listing and previous.type != "RSQB")
        if token.type in ("OR", "AND"):
            yield depth, _Joint[token.type], index
        elif previous.type == "COMMA" and listing:
            yield inf, _Joint.MEMBER, index
        elif previous.type == "COMMA" and token.value not in OPERATIONS:
            yield depth, _Joint.COMMA, index
        elif token.type in ("WHEN", "UNLESS") and len(one_line(tokens[:index])) > WIDTH // 4:
            yield depth, _Joint.CLAUSE, index


def _lines(tokens: list[Token], breaks: dict[int, int], apart: set[int]) -> list[str]:
    lines: list[str] = []
    waiting: list[tuple[Token, bool]] = []
    for previous, token in pairwise([None, *tokens]):
        assert token is not None
        skipped = span(token).line - span(previous).line if previous else 1
        if token.type == "COMMENT" and previous and not skipped:
            # The author's own gap stays, since it often lines up a column of comments.
            lines[-1] += " " * max(span(token).column - span(previous).end_column, 2) + token.rstrip()
        elif token.type == "COMMENT":
            waiting.append((token, skipped > 1))
        elif previous and previous.type != "COMMENT" and id(token) not in breaks:
            lines[-1] += _gap(previous, token) + token
        else:
            indent = breaks.get(id(token), 4)
            closes = token.type in ("RBRACE", "RSQB")
            opens = indent == 0 and not closes
            block = [*waiting, (token, skipped > 1)]
            if id(token) in apart and not any(blank for _, blank in block):
                block[0] = block[0][0], True
            for each, blank in block:
                margin = indent + 2 if closes and each is not token else indent
                lines += [""] * (blank and opens and bool(lines)) + [" " * margin + each.rstrip()]
            waiting = []
    for comment, blank in waiting:
        lines += [""] * (blank and bool(lines)) + [comment.rstrip()]
    return lines
