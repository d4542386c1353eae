"""Cutting requests and labels into comparable words."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_FILLER = re.compile(
    "an?|the|this|that|these|my|me|i|its?|is|are|am|be|of|to|for|on|at|by|from|with|and|or|as|into|then"
    "|please|can|could|would|like|want|your?|our|their|go|open|visit|navigate|take|show|see|view|click"
    "|press|tap|pages?|site|website|section|category|link|button|field|box|tab|focus|s|ll|ve|need|just|thanks|where|there",
    re.IGNORECASE,
)


def cue(pattern: str) -> re.Pattern[str]:
    """`pattern` as whole words, in any letter case."""
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


def split_name(name: str) -> str:
    """An identifier as prose: `billing_firstName` is "billing first Name"."""
    return " ".join(_WORD.findall(_HUMP.sub(" ", name)))


def content(text: str) -> str:
    """`text` without the words that any request might have, unless it has no others."""
    words = _WORD.findall(text)
    return " ".join([word for word in words if not _FILLER.fullmatch(word)] or words)


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """The content words, cut so that "cookies" meets "cookie" and "subscribe" meets "subscription"."""
    words = content(text).casefold().split()
    return frozenset(word.removesuffix("s")[:6] or word if word.isalpha() else word for word in words)


def share(part: str, whole: str) -> float:
    """How much of `part` occurs in `whole`, from 0 to 1."""
    wanted = stems(part)
    return len(wanted & stems(whole)) / len(wanted) if wanted else 0.0
