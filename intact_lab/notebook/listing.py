"""A policy's text as highlighted lines of HTML, with its findings underlined."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from intact_lab.policy import Diagnostic, Severity, Verdict
from intact_lab.policy.highlight import IntactLexer

TONES = {Severity.ERROR: "deny", Severity.WARNING: "ask"}

_STYLES = (
    (Comment, "comment"),
    (String, "string"),
    (Number, "number"),
    (Keyword.Constant, "number"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Builtin, "name"),
)
_VERDICTS = {str(verdict): f"verdict is-{verdict}" for verdict in Verdict}


def highlighted(source: str, diagnostics: Sequence[Diagnostic] = ()) -> Markup:
    """One `div` for each line, holding exactly that line's text, so that an editor can lie over it."""
    found = {
        each.line: each for each in sorted(diagnostics, key=lambda each: each.severity is Severity.ERROR)
    }
    return Markup().join(_line(text, found.get(number)) for number, text in enumerate(source.split("\n"), 1))


# An edit changes few lines.
@lru_cache(maxsize=8192)
def _line(text: str, finding: Diagnostic | None) -> Markup:
    underlined = range(finding.column - 1, finding.column - 1 + len(finding.text)) if finding else range(0)
    styled = groupby(enumerate(_styles(text)), lambda each: (each[1], each[0] in underlined))
    spans = (
        Markup('<{0} class="{1}">{2}</{0}>').format(
            "u" if flawed else "span", style, "".join(text[column] for column, _ in run)
        )
        for (style, flawed), run in styled
    )
    flag = f"flawed is-{TONES[finding.severity]}" if finding else ""
    return Markup('<div class="{}">{}</div>').format(flag, Markup().join(spans))


def _styles(line: str) -> Iterator[str]:
    """The class of each character."""
    for _, token, text in IntactLexer().get_tokens_unprocessed(line):
        style = _VERDICTS.get(text) or next(
            (name for kind, name in _STYLES if is_token_subtype(token, kind)), ""
        )
        yield from [style] * len(text)
