"""Plain words for what the parser refuses. Each function returns a message and a fix."""

import unicodedata
from collections.abc import Set

from lark import Token

from intact_lab.policy.diagnostics import suggest

STATEMENTS = ("policy", "let", "trust", "distrust", "allow", "ask", "deny", "limit", "test")

_SPELLINGS = {
    "EQUALS": "`=`",
    "DIFFERS": "`!=`",
    "COMMA": "`,`",
    "LPAR": "`(`",
    "RPAR": "`)`",
    "LSQB": "`[`",
    "RSQB": "`]`",
    "LBRACE": "`{`",
    "RBRACE": "`}`",
    "NAME": "a name",
    "STRING": "text in double quotes",
    "NUMBER": "a number",
    "$END": "the next statement",
}
_AFTER = {
    "an operation (click, type, select, read or any)": ("allow", "ask", "deny", "limit", "{"),
    "a condition, such as `element.hidden`": ("when", "unless", "and", "or", "("),
    "a verdict (allow, ask or deny)": ("expect",),
    'a stakeholder (user, organisation or site "shop.example")': ("for",),
}
_BORROWED = {
    "&&": "Write `and`.",
    "&": "Write `and`.",
    "||": "Write `or`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    "*": "Write `any` for every operation; a pattern goes in double quotes.",
    ";": "Remove it: statements need no terminator.",
    "if": "Write `when`.",
    "where": "Write `when`.",
    "except": "Write `unless`.",
    "is": "Write `=`, or `!=` for `is not`.",
    "permit": "Write `allow`.",
    "forbid": "Write `deny`.",
    "block": "Write `deny`.",
}


def explain_stray(token: Token) -> tuple[str, str]:
    """For characters that are no part of the language."""
    if token.type == "CURLY" or (token.type == "UNCLOSED" and any(mark in token for mark in "“”")):
        return "Curly quotes (“ ” ‘ ’) cannot enclose text.", 'Use straight double quotes: "text".'
    if token.type == "UNCLOSED":
        return "This text has no closing quote.", 'End it with " on the same line.'
    if token.startswith("'"):
        return "Single quotes cannot enclose text.", 'Use double quotes: "text".'
    if token.startswith("//"):
        return "`//` does not start a comment.", "Start a comment with #."
    shown = f"`{token}`" if token.isascii() else f"`{token}` ({unicodedata.name(token[0], 'unnamed')})"
    return f"{shown} has no meaning here.", _BORROWED.get(
        token.value, "Remove it, or put it in double quotes."
    )


def explain_unexpected(token: Token | None, previous: Token | None, accepted: Set[str]) -> tuple[str, str]:
    """For a token where only the `accepted` kinds may stand. `None` is the end of the statement."""
    if previous is None:
        assert token is not None
        fix = suggest(token, STATEMENTS, f"Start with one of: {', '.join(STATEMENTS)}.")
        return f"A statement cannot start with `{token}`.", _BORROWED.get(token.value, fix)
    wanted = next((what for what, words in _AFTER.items() if previous.value in words), _choices(accepted))
    if "NAME" not in accepted and previous.type != "EXPECT":
        wanted = _choices(accepted)
    if token is None:
        closers = accepted & {"RPAR", "RSQB", "RBRACE", "EXPECT"}
        return f"The statement stops short after `{previous}`.", f"Add {_choices(closers) or wanted}."
    message = f"`{token}` cannot follow `{previous}`."
    if token.type == "WHEN" and "UNLESS" in accepted:
        return message, "A rule has one `when`, before any `unless` and `because`."
    if token.type != "NAME" and token.isalpha() and "NAME" in accepted and previous.type == "LET":
        return f"`{token}` is a word of the language.", "Choose another name."
    fix = f"Write {wanted} here."
    if token.type == "NAME":
        fix = suggest(token, (kind.lower() for kind in accepted if kind not in _SPELLINGS), fix)
    return message, _BORROWED.get(token.value, fix)


def _choices(kinds: Set[str]) -> str:
    names = sorted(_SPELLINGS.get(kind, f"`{kind.lower()}`") for kind in kinds)
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
