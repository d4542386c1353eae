"""Text as policies compare it, and patterns in which `*` stands for any run of characters."""

import re
import unicodedata
from collections.abc import Callable, Set
from functools import partial

Glob = tuple[str, ...]
"""The literal pieces between the stars. A single piece is an exact match."""

# Soft hyphens, joiners, direction marks, variation selectors and tags change nothing that a person sees.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
# Unicode normalisation is quadratic in a run of combining marks, so it gets a bounded piece at a time.
_PIECE = re.compile(r"\S{1,200}")


def fold(text: str) -> str:
    """`text` without the differences that a reader ignores: case, width, spacing, invisible characters."""
    if not text.isascii():
        text = _PIECE.sub(lambda piece: unicodedata.normalize("NFKC", piece[0]), _INVISIBLE.sub("", text))
    return " ".join(text.casefold().split())


def matches(glob: Glob, text: str) -> bool:
    """Whether `glob` matches all of `text`. Each piece takes its first place, so nothing backtracks."""
    if len(glob) == 1:
        return text == glob[0]
    position, end = len(glob[0]), len(text) - len(glob[-1])
    if position > end or not text.startswith(glob[0]) or not text.endswith(glob[-1]):
        return False
    for piece in glob[1:-1]:
        position = text.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


def matcher(globs: Set[Glob]) -> Callable[[str], bool]:
    """Whether a text matches any of `globs`. One scan for their longest pieces rules out most texts."""
    if len(globs) == 1:
        return partial(matches, next(iter(globs)))
    exact = {glob[0] for glob in globs if len(glob) == 1}
    wild = [glob for glob in globs if len(glob) > 1]
    if not wild:
        return exact.__contains__
    # Short literal alternatives: the scan cannot backtrack further than their length.
    scan = re.compile("|".join(sorted({re.escape(max(glob, key=len)[:16]) for glob in wild}))).search
    return lambda text: text in exact or (scan(text) is not None and any(matches(g, text) for g in wild))
