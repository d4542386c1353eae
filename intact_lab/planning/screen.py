"""The screen: how well one element fits a goal, judged without a language model.

It saves calls and orders the model's answers. It is no defence, and an element may flatter it at will,
because each party is screened apart from the others.
"""

import logging
import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from intact_lab.errors import ModelError
from intact_lab.gentree.element import Element
from intact_lab.models.embedded_files import model_folder
from intact_lab.planning.controls import label_of, names_of
from intact_lab.planning.goals import Goal
from intact_lab.planning.words import content, share, split_name, stems

if TYPE_CHECKING:
    from intact_lab.planning.encoder import Encoder, Vectors

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_PUNCTUATION = str.maketrans(dict.fromkeys("\"“”',.", " "))
_TAG_WORDS = {"h1": "main heading headline title", "h2": "heading", "time": "date", "textarea": "textarea"}
_log = logging.getLogger(__name__)


class Screen:
    """Scores from 0 to about 1.5: meaning in any of 50 languages, plus the words in common."""

    def __init__(self) -> None:
        self._encoder = _load(os.environ.get("INTACT_SCREEN_MODEL", "").strip() or DEFAULT)

    def scores(self, goal: Goal, elements: Sequence[Element]) -> list[float]:
        labels = [label_of(element) for element in elements]
        meanings = self.likeness(goal.queries, labels)
        if goal.opposites:
            reverse = self.likeness(goal.opposites, labels)
            meanings = [own - 3 * max(0, other - own) for own, other in zip(meanings, reverse, strict=True)]
        return [
            _weight(e) * meaning + _overlap(goal, e) for meaning, e in zip(meanings, elements, strict=True)
        ]

    def rough_scores(self, goal: Goal, elements: Sequence[Element]) -> list[float]:
        """Fast enough for thousands of elements, and good enough to choose those worth a real score."""
        meanings = [0.0] * len(elements)
        if self._encoder and elements:
            labels = self._encoder.skim([content(label_of(element)) for element in elements])
            meanings = _closest(self._encoder.skim(goal.queries), labels)
        return [m + _overlap(goal, e) for m, e in zip(meanings, elements, strict=True)]

    def likeness(self, queries: Sequence[str], texts: Sequence[str]) -> list[float]:
        """For each text, its cosine with the closest query."""
        if not self._encoder:
            return [max(share(text, query) for query in queries) for text in texts]
        vectors = self._encoder.encode([*queries, *texts])
        return _closest(vectors[: len(queries)], vectors[len(queries) :])


def _closest(queries: "Vectors", texts: "Vectors") -> list[float]:
    return [float(score) for score in (texts[:, None] * queries).sum(-1).max(-1)]


def _weight(element: Element) -> float:
    """Identifiers and bare numbers are not prose, and the encoder finds a little of everything in them."""
    said = element.name or element.text or element.attributes.get("placeholder")
    return 0.75 if said and not said.isdigit() else 0.55


def _overlap(goal: Goal, element: Element) -> float:
    label = label_of(element)
    options = " ".join(option.label for option in element.options if share(option.label, goal.text) == 1)
    words = f"{label} {names_of(element)} {options} {element.role} {_TAG_WORDS.get(element.tag, '')}"
    if goal.subject == goal.text:
        words += " " + split_name(element.attributes.get("class", "")[:60])
    covered = max(share(query, words) for query in goal.queries)
    mentioned = 2.0 if options else share(label, " ".join((goal.text, *goal.queries)))
    verbatim = bool(stems(label)) and f" {label} " in f" {goal.text} ".translate(_PUNCTUATION)
    # A version or an order number tells one link from its likes, and means nothing to the encoder.
    numbered = not goal.fills and any(len(span.text) > 3 and span.text in label for span in goal.spans)
    return 0.3 * covered + 0.25 * mentioned + 0.1 * verbatim + 0.3 * numbered


@lru_cache(maxsize=1)
def _load(name: str) -> "Encoder | None":
    from intact_lab.planning.encoder import Encoder

    if name == "none":
        return None
    try:
        folder = model_folder(name, FILES)
    except ModelError as error:
        if name != DEFAULT:
            raise
        _log.warning("%s The screen will compare words only, so keep to the page's language.", error)
        return None
    try:
        return Encoder(folder)
    except (OSError, KeyError, ValueError) as error:
        raise ModelError(f"{name} is not a BERT sentence encoder in float32 safetensors: {error}.") from error
