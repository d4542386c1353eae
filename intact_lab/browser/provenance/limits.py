"""How large a page may be."""

import re

from intact_lab.errors import LimitError

LIMITS = {"elements": 250_000, "nesting": 1_000, "frames": 500}

_WORDS = {"elements": "elements", "nesting": "levels of nested elements", "frames": "frames"}
# A start tag, or a stretch in which what looks like one makes no element.
_MARKUP = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea|template|noscript)\b.*?(?:</\1|\Z)|<([a-z])[^>]*",
    re.DOTALL | re.IGNORECASE,
)


def past_limit(limit: str) -> LimitError:
    return LimitError(f"The page has more than {LIMITS[limit]:,} {_WORDS[limit]}, which is the limit.")


def check_tags(html: bytes) -> None:
    """Refuse markup with too many elements before the browser spends half a minute laying it out."""
    limit = LIMITS["elements"]
    if html.count(b"<") > limit and sum(bool(found[2]) for found in _MARKUP.finditer(html)) > limit:
        raise past_limit("elements")
