"""Which of the values at hand suit a field, judged from that field alone."""

import re
from collections.abc import Sequence

from intact_lab.gentree.element import Element
from intact_lab.gentree.vocabulary import ValueSource
from intact_lab.planning.controls import expects, label_of, names_of, words_for
from intact_lab.planning.offers import Offer
from intact_lab.planning.screen import Screen
from intact_lab.planning.words import content, cue, share

_CLOSE = 0.2
_ASKS = 0.9
_CARD = re.compile(r"card|\bcc|karte|carte|tarjeta|kaart", re.IGNORECASE)
_CARD_NUMBER = re.compile(r"(?:\d[ -]?){13,19}")
_NAME_PARTS = (
    cue("(?:first|given|fore|f) ?name|vorname|prénom|voornaam|fornavn|förnamn"),
    cue("(?:last|family|sur|l) ?name|nachname|nom de famille|achternaam|efterna[vm]n|apellidos?|cognome"),
)


def suitability(offer: Offer, field: Element, screen: Screen) -> float:
    """By the kinds of the value and the field, and by what each is called."""
    kind, label = expects(field), label_of(field)
    score = (offer.kind == kind) * (0.3 if kind == "text" else 1.0)
    if key := content(offer.key):
        score += 0.5 * (share(key, f"{label} {names_of(field)}") + share(label, key))
        score += screen.likeness([key], [label])[0]
    return score


def suited(offers: Sequence[Offer], field: Element, screen: Screen, request: str) -> list[Offer]:
    """The best value for a field, and any that are nearly as good."""
    scores = {offer: suitability(offer, field, screen) for offer in offers if _admits(field, offer)}
    # A secret or a named value may have been given for another page, so it needs a field that asks for it.
    scores = {o: score for o, score in scores.items() if score > _ASKS or not _aside(o, request)}
    best = max(scores.values(), default=0)
    return sorted((offer for offer in scores if scores[offer] > best - _CLOSE), key=lambda o: -scores[o])


def wordings(offer: Offer, field: Element) -> tuple[str, ...]:
    """What a field may get for a value, the likeliest first: one for a part of a name gets that part."""
    if offer.kind == "query" or not offer.variants:
        return (offer.text, *offer.variants)
    called = words_for(field)
    parts = [part for part, sign in zip(offer.variants, _NAME_PARTS, strict=True) if sign.search(called)]
    return (parts[0] if len(parts) == 1 else offer.text,)


def _aside(offer: Offer, request: str) -> bool:
    """Whether the user passed it by name, and the request does not mention it."""
    return (
        bool(offer.value.handle and offer.value.source is not ValueSource.PAGE)
        and share(offer.key, request) < 1
    )


def _admits(field: Element, offer: Offer) -> bool:
    kind = expects(field)
    if _CARD.search(offer.key) and _CARD_NUMBER.fullmatch(offer.text):
        return bool(_CARD.search(words_for(field)))
    if kind == offer.kind or not offer.key:
        return True
    if offer.value.source is ValueSource.SECRET and offer.kind == "text":
        return kind != "query"  # Its name says too little, and its text is unknown.
    if "password" in (kind, offer.kind) or field.input_type in ("email", "tel", "url"):
        return False
    return kind == "text" or (offer.kind == "text" and kind in ("email", "message", "date"))
