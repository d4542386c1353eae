"""How large a page may be."""

import re

from intact_lab.errors import LimitError

LIMITS = {"elements": 250_000, "nesting": 1_000, "frames": 500}

_WORDS = {"elements": "elements", "nesting": "levels of nested elements", "frames": "frames"}
# A stretch in which what looks like a tag makes no element, or a start tag: a frame's name or a first letter.
_MARKUP = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea|template|noscript)\b.*?(?:</\1|\Z)"
    rb"|<(i?frame(?![^\s/>])|[a-z])[^>]*",
    re.DOTALL | re.IGNORECASE,
)


def past_limit(limit: str) -> LimitError:
    return LimitError(f"The page has more than {LIMITS[limit]:,} {_WORDS[limit]}, which is the limit.")


def check_tags(html: bytes) -> None:
    """Refuse markup with too many elements or frames before the browser spends half a minute on it."""
    if html.count(b"<") <= LIMITS["elements"] and html.lower().count(b"frame") <= LIMITS["frames"]:
        return
    starts = [found[2] for found in _MARKUP.finditer(html) if found[2]]
    if len(starts) > LIMITS["elements"]:
        raise past_limit("elements")
    if sum(len(start) > 1 for start in starts) > LIMITS["frames"]:
        raise past_limit("frames")
