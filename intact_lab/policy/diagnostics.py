"""What is wrong with a policy, where, and how to mend it."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum
from itertools import islice
from unicodedata import combining, east_asian_width

from msgspec import Struct

from intact_lab.errors import IntactError
from intact_lab.text import printable

MAX_ERRORS = 1000
"""Reading stops after this many errors in one file, which is then hardly a policy."""
_CONTEXT = 80
"""Characters shown on either side of the place, so that one huge line cannot flood a terminal."""


class Span(Struct, frozen=True):
    """A stretch of source. Lines and columns count from 1, and the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class Severity(StrEnum):
    """An error fails `intact policy check`; a warning does not."""

    ERROR = "error"
    WARNING = "warning"


class Diagnostic(Struct, frozen=True):
    """One finding. Its `str` shows the place, the underlined text and the fix."""

    severity: Severity
    message: str
    fix: str
    file: str
    line: int
    column: int
    text: str
    """The underlined text, which ends with its line at the latest."""
    before: str = ""
    after: str = ""
    """With `before`, the source around `text` on that line."""

    def __str__(self) -> str:
        before, text, after = map(_shown, (self.before, self.text[: 2 * _CONTEXT], self.after))
        margin = " " * len(str(self.line))
        return (
            f"{printable(self.file)}:{self.line}:{self.column}: {self.severity}: {self.message}\n"
            f" {self.line} | {before}{text}{after}\n"
            f" {margin} | {' ' * _width(before)}{'^' * max(_width(text), 1)}\n"
            f" {margin} = fix: {self.fix}"
        )


class PolicyError(IntactError):
    """A policy cannot be used. `diagnostics` holds every error that was found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Mistake(Exception):
    """Abandons the piece of a policy that is being read; a `Report` records it and reading goes on."""

    def __init__(self, span: Span, message: str, fix: str) -> None:
        super().__init__(message)
        self.span, self.message, self.fix = span, message, fix


class Report:
    """The findings about one file. As a context manager it records a `Mistake` and carries on."""

    def __init__(self, file: str, source: str) -> None:
        self.file = file
        self.lines = source.split("\n")
        self.count = 0
        """How often something was reported, repeats included."""
        self._found: dict[Diagnostic, None] = {}

    def add(self, span: Span, message: str, fix: str, severity: Severity = Severity.ERROR) -> None:
        line, start = self.lines[span.line - 1], span.column - 1
        end = span.end_column - 1 if span.end_line == span.line else len(line)
        found = Diagnostic(
            severity,
            printable(message, 300),
            printable(fix, 400),
            self.file,
            span.line,
            span.column,
            text=line[start:end],
            before=line[max(start - _CONTEXT, 0) : start],
            after=line[end : end + _CONTEXT],
        )
        self._found[found] = None
        self.count += 1

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found, key=lambda found: (found.line, found.column)))

    def raise_any(self) -> None:
        if self._found:
            raise PolicyError(self.diagnostics)

    def stop_if_hopeless(self) -> None:
        if self.count >= MAX_ERRORS:
            self.raise_any()

    def __enter__(self) -> None:
        return None

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, Mistake):
            self.add(error.span, error.message, error.fix)
        self.stop_if_hopeless()
        return isinstance(error, Mistake)


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A fix for an unknown word: the nearest known one, or else `otherwise`, or else all of them."""
    choices = sorted(islice(known, 200))
    close = get_close_matches(word[:100].lower(), choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else otherwise or f"Use one of: {', '.join(choices)}."


def _shown(text: str) -> str:
    return "".join(" " if character.isspace() else printable(character) for character in text)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(c) in "WF" else 0 if combining(c) else 1 for c in text)
