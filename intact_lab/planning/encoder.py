"""A multilingual sentence encoder (a small BERT) in NumPy, since the base install has no torch."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from intact_lab.planning.tokens import tokenizer

Vectors = NDArray[np.float32]

_BATCH = 24
_KEPT = 20_000


class Encoder:
    """Turns texts into unit vectors. A text's vector is the same, bit for bit, in any batch."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._weights = _mapped(folder / "model.safetensors")
        self._words = self._weights["embeddings.word_embeddings.weight"]
        self._matrices = {
            name: _whole(weights)
            for name, weights in self._weights.items()
            if name.startswith("encoder") and weights.ndim == 2
        }
        self._known: dict[str, Vectors] = {}
        self._lock = threading.Lock()
        self._blas = ThreadpoolController().select(user_api="blas")
        self._tokenize = tokenizer(folder / "tokenizer.json")

    def skim(self, texts: Sequence[str]) -> Vectors:
        """Rough vectors from the word table alone, hundreds of times faster than `encode`."""
        return _unit(np.stack([self._words[ids[1:-1] or ids].sum(0) for ids in self._tokens(texts)]))

    def encode(self, texts: Sequence[str]) -> Vectors:
        """The mean of the last layer's states. They are kept, since a run sees much the same page again."""
        with self._lock:
            if len(self._known) > _KEPT:
                self._known.clear()
            if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
                tokens = self._tokens(new)
                batches = [tokens[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
                # BLAS's own threads spin while they wait for each other, which is ruinous on shared cores.
                with self._blas.limit(limits=1), ThreadPoolExecutor(os.cpu_count()) as pool:
                    self._known.update(zip(new, chain(*pool.map(self._encode, batches)), strict=True))
            return np.stack([self._known[text] for text in texts])

    def _encode(self, tokens: list[list[int]]) -> Vectors:
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index]))
        lengths = [len(tokens[index]) for index in order]
        positions = self._weights["embeddings.position_embeddings.weight"]
        states = np.concatenate([self._words[tokens[i]] + positions[: len(tokens[i])] for i in order])
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._norm(states, "embeddings")
        for number in range(self._layers):
            states = self._layer(states, lengths, f"encoder.layer.{number}")
        means = np.stack([rows.mean(0) for rows in np.split(states, np.cumsum(lengths)[:-1])])
        return _unit(means[np.argsort(order)])

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        # A script can write half a surrogate pair, which the tokenizer refuses.
        return self._tokenize([text.encode(errors="replace").decode() for text in texts])

    def _layer(self, states: Vectors, lengths: list[int], name: str) -> Vectors:
        attended = self._attend(states, lengths, f"{name}.attention.self")
        states = states + self._dense(attended, f"{name}.attention.output.dense")
        states = self._norm(states, f"{name}.attention.output")
        inner = self._dense(states, f"{name}.intermediate.dense")
        inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner))  # GELU
        return self._norm(states + self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _attend(self, states: Vectors, lengths: list[int], name: str) -> Vectors:
        """Texts of one length are stacked, so nothing is padded or masked."""
        parts = [self._dense(states, f"{name}.{part}") for part in ("query", "key", "value")]
        results, start = [], 0
        for length, same in groupby(lengths):
            count = len(list(same))
            rows = slice(start, start := start + count * length)
            query, key, value = (
                p[rows].reshape(count, length, self._heads, -1).swapaxes(1, 2) for p in parts
            )
            scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
            weights = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = weights / weights.sum(-1, keepdims=True) @ value
            results.append(mixed.swapaxes(1, 2).reshape(count * length, -1))
        return np.concatenate(results)

    def _dense(self, rows: Vectors, name: str) -> Vectors:
        weights, weight_steps = self._matrices[f"{name}.weight"]
        whole, steps = _whole(rows)
        product: Vectors = whole @ weights.T
        product *= steps
        product *= weight_steps.T
        product += self._weights[f"{name}.bias"]
        return product

    def _norm(self, rows: Vectors, name: str) -> Vectors:
        centred = rows - rows.mean(-1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-12)
        scaled: Vectors = centred * self._weights[f"{name}.LayerNorm.weight"]
        return scaled + self._weights[f"{name}.LayerNorm.bias"]


def _whole(rows: Vectors) -> tuple[Vectors, Vectors]:
    """Rows as whole multiples of a step, small enough that float32 sums their products exactly.

    BLAS adds in an order that depends on a row's place in the batch, which exact sums do not show.
    """
    steps = np.abs(rows).max(-1, keepdims=True) / int((2**24 / rows.shape[1]) ** 0.5) + 1e-20
    whole = rows / steps
    return np.rint(whole, out=whole), steps


def _unit(rows: Vectors) -> Vectors:
    return np.asarray(rows / np.sqrt((rows * rows).sum(-1, keepdims=True)), dtype=np.float32)


def _mapped(path: Path) -> dict[str, Vectors]:
    """The file's tensors, mapped and not read: a page touches few of the word table's 250,000 rows."""
    content = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name: content[start:][slice(*entry["data_offsets"])].view(np.float32).reshape(entry["shape"])
        for name, entry in json.loads(content[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }
