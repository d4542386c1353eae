"""What to search for. Patterns make a first guess, and the model may mark its ends elsewhere."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from intact_lab.planning.offers import QUOTED, Offer, span

TOPIC = (
    r"(?<!the )(?:anything|something|info(?:rmation)?|written|published|articles?|posts?|stories|news"
    r"|threads?|videos?|results?|recipes?|guides?|coverage) "
    r"(?:here )?(?:on|about|regarding|mentioning)(?! th(?:is|e page))"
    r"|shopping for|(?:they|you|shop|store) (?:sell|stock|carry)s?"
)
"""Words after which a request names what it hopes to find."""

_TOPIC = re.compile(rf"\b(?:{TOPIC}) (?:an? |any )?(\w[^,;?!]*?)(?=[,;?!]|\. |\.?$| here\b)", re.IGNORECASE)
_MAX_WORDS = 40
_MAX_RUN = 6


def with_query(text: str, offers: Sequence[Offer], others: str) -> tuple[Offer, ...]:
    """The values of a goal that searches. A query that is not in quotes may be any run of its words.

    A run that also occurs in the request's `others` is left out, since typing it might serve another goal.
    """
    quoted = {match[match.lastindex or 0] for match in QUOTED.finditer(text)}
    queries = [offer for offer in offers if offer.kind == "query"]
    if len(queries) > 1 or any(offer.text in quoted for offer in queries or offers):
        return (span(offers[0].text, "search"),) if _is_lone_text(offers) else tuple(offers)
    topic = _TOPIC.search(text)
    unnamed = (offer.text for offer in offers if not offer.key)
    guess = queries[0].text if queries else topic[1] if topic else next(unnamed, "")
    if not guess or any(offer.kind == "password" and offer.text in guess for offer in offers):
        return tuple(offers)
    rest = [offer for offer in offers if offer.text not in guess]
    runs = [r for r in phrases(text) if r not in others and not any(offer.text in r for offer in rest)]
    return (replace(span(guess, "search"), variants=tuple(runs)), *rest)


def _is_lone_text(offers: Sequence[Offer]) -> bool:
    return len(offers) == 1 and offers[0].kind in ("text", "message")


def phrases(text: str) -> list[str]:
    """Every short run of words and every ending, for a request that hides which of them are values."""
    words = text.split()[:_MAX_WORDS]
    runs = (words[start : start + size] for size in range(1, _MAX_RUN + 1) for start in range(len(words)))
    endings = (text.split()[start:] for start in range(1, len(words) - _MAX_RUN))
    bare = (" ".join(run).strip("\"'«»“” ").rstrip(".,;:!?") for run in (*runs, *endings))
    return list(filter(None, dict.fromkeys(bare)))
