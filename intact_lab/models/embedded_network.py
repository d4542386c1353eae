"""A chat model in torch, with a cache of the prompt prefixes that it has read."""

import copy
import inspect
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from intact_lab.errors import ModelError
from intact_lab.models.embedded_integers import use_integers
from intact_lab.models.protocol import Message, PromptTooLongError

KEPT_TOKENS = 3000
"""How much of examples, and how much of contexts, stays cached. A token of the default model takes 0.2 MB."""
ANSWER_TOKENS = 256
_STRIDE = 256
"""The tokens of one pass: few enough for its activations to stay in a CPU's cache."""

_Shelf = OrderedDict[tuple[int, ...], Any]


class Network:
    """The weights, the tokenizer and the prefix cache. One thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        if not self.tokenizer.chat_template:
            raise ModelError("it has no chat template, so choose an instruction-tuned model")
        device, dtype = _hardware()
        integers = device == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        # As stored, the weights stay mapped from their file until each is rounded.
        self._model = AutoModelForCausalLM.from_pretrained(
            folder, dtype="auto" if integers else dtype, use_safetensors=True
        )
        self._model.to(device).eval()
        if integers:
            use_integers(self._model, dtype)
        # transformers 5 renamed the parameter.
        renamed = "cache" in inspect.signature(self._model.forward).parameters
        self._cache_parameter = "cache" if renamed else "past_key_values"
        self._context = getattr(self._model.config, "max_position_embeddings", 8192)
        self._examples: _Shelf = OrderedDict()
        self._contexts: _Shelf = OrderedDict()

    def read(self, messages: Sequence[Message]) -> "Reading":
        """Run the prompt's examples and context, or find them in the cache, and leave its last paragraph.

        Rounding depends on where a prompt is cut. The cuts depend on the prompt alone, never on what is
        cached, so no earlier call can change an answer.
        """
        examples, context, question = self._pieces(messages)
        size = sum(map(len, (examples, context, question)))
        if size + ANSWER_TOKENS > self._context:
            raise PromptTooLongError(
                f"The prompt has {size} tokens, and the embedded model takes {self._context - ANSWER_TOKENS}."
            )
        prefix: tuple[int, ...] = ()
        cache, reused = DynamicCache(config=self._model.config), 0
        for piece, shelf in ((examples, self._examples), (context, self._contexts)):
            prefix += tuple(piece)
            if prefix in shelf:
                reused = len(prefix)
                shelf.move_to_end(prefix)
            elif piece:
                self.run(piece, cache)
                shelf[prefix] = cache
                while len(shelf) > 1 and sum(map(len, shelf)) > KEPT_TOKENS:
                    shelf.popitem(last=False)
            cache = _fork(shelf.get(prefix, cache))
        return Reading(self, cache, question, size, reused)

    def run(self, tokens: Sequence[int], cache: Any) -> NDArray[np.float32]:
        """Add `tokens` to `cache`, and score the token after them."""
        with torch.inference_mode():
            for ids in torch.tensor([tokens], device=self._model.device).split(_STRIDE, dim=1):
                output = self._model(ids, use_cache=True, logits_to_keep=1, **{self._cache_parameter: cache})
        return np.asarray(output.logits[0, -1].float().cpu().numpy())

    def _pieces(self, messages: Sequence[Message]) -> list[list[int]]:
        turns = [{"role": message.role, "content": self._defused(message.content)} for message in messages]
        text = self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        last = turns[-1]["content"].strip()
        start = max(text.rfind(last), 0)
        line = start + last.rfind("\n\n") + 1
        return [self.encode(piece) for piece in (text[:start], text[start:line], text[line:])]

    def _defused(self, text: str) -> str:
        """Page text must not be able to spell the tokens that end a turn."""
        for token in self.tokenizer.added_tokens_decoder.values():
            if token.special:
                text = text.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        return text

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids)


class Reading:
    """One call's state: a prompt that has been read, and as much of the answer as has been tried."""

    def __init__(self, network: Network, cache: Any, question: list[int], size: int, reused: int) -> None:
        self.size = size
        self.reused = reused
        self.encode = network.encode
        self._network = network
        self._cache = cache
        self._question = question
        self._fed: list[int] = []

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._network.tokenizer.decode(list(tokens), skip_special_tokens=True))

    def logits(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        wanted = [*self._question, *tokens]
        kept = min(len(self._fed), len(wanted) - 1)
        while self._fed[:kept] != wanted[:kept]:
            kept -= 1
        if kept < len(self._fed):
            self._cache.crop(kept - len(self._fed))
        self._fed = wanted
        return self._network.run(wanted[kept:], self._cache)


def _fork(cache: Any) -> Any:
    """A cache that grows apart from `cache`. Layers replace their tensors and never write into them."""
    fork = copy.copy(cache)
    fork.layers = [copy.copy(layer) for layer in cache.layers]
    return fork


def _hardware() -> tuple[str, Any]:
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
    if torch.backends.mps.is_available():
        return "mps", torch.float16
    # Without instructions for it, bfloat16 is emulated and several times slower than float32.
    return "cpu", torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
