"""From texts to the encoder's token ids, without waiting for an index of the whole vocabulary.

`tokenizers` takes over a second to index a Unigram vocabulary of 250,000 pieces, of which a page needs a few
hundred. So new words are split by a model of just the pieces that occur in them, with the same result.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from pathlib import Path
from typing import Any

import msgspec
from tokenizers import Tokenizer

MAX_TOKENS = 20

_KEPT = 50_000


def tokenizer(path: Path) -> Callable[[Sequence[str]], list[list[int]]]:
    """A function that gives each text's ids, at most `MAX_TOKENS` with those of its start and end."""
    settings = msgspec.json.decode(path.read_bytes()) | {"padding": None}
    if settings["model"].get("type") == "Unigram":
        return _Unigram(settings).ids
    whole = _build(settings)
    return lambda texts: [encoding.ids for encoding in whole.encode_batch_fast(texts)]


class _Unigram:
    def __init__(self, settings: dict[str, Any]) -> None:
        vocabulary = settings["model"]["vocab"]
        self._ids: dict[str, int] = {piece: number for number, (piece, _) in enumerate(vocabulary)}
        self._scores: list[float] = [score for _, score in vocabulary]
        self._added: dict[str, int] = {token["content"]: token["id"] for token in settings["added_tokens"]}
        self._unknown: int = settings["model"]["unk_id"]
        self._sizes = range(1, max(map(len, self._ids)) + 1)
        # The lowest score sets the cost of an unknown character. A space carries it, since no word has one.
        self._basis = dict([vocabulary[self._unknown], (" ", min(self._scores))])
        # Unknown characters are fused, so with no pieces each token is a whole normalised word.
        self._words = _build(settings | {"model": self._model(())})
        self._known: dict[str, list[int]] = {}

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        worded = [encoding.tokens for encoding in self._words.encode_batch(texts)]
        # Replaced and not cleared, since another thread may be reading it.
        known = self._known = self._known if len(self._known) < _KEPT else {}
        if new := {word for words in worded for word in words if word not in known}:
            known.update(self._split(new))
        whole = ([number for word in words for number in known[word]] for words in worded)
        return [[*ids[: MAX_TOKENS - 1], end] for *ids, end in whole]

    def _split(self, words: Set[str]) -> Iterator[tuple[str, list[int]]]:
        parts = {
            word[at : at + size]
            for word in words
            for at in range(len(word))
            for size in self._sizes[: len(word) - at]
        }
        model = _build({"model": self._model(self._ids.keys() & parts)}).model
        for word in words:
            # A token such as `<mask>` comes with the spaces around it.
            if word.strip() in self._added:
                yield word, [self._added[word.strip()]]
            else:
                yield word, [self._ids.get(token.value, self._unknown) for token in model.tokenize(word)]

    def _model(self, pieces: Iterable[str]) -> dict[str, Any]:
        scored = self._basis | {piece: self._scores[self._ids[piece]] for piece in pieces}
        return {"type": "Unigram", "unk_id": 0, "vocab": list(scored.items())}


def _build(settings: dict[str, Any]) -> Tokenizer:
    built = Tokenizer.from_buffer(msgspec.json.encode(settings))
    built.enable_truncation(MAX_TOKENS)
    return built
