"""The explorer's search box, which takes words or a CSS selector."""

import contextlib
from functools import cached_property

from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree


class Search:
    def __init__(self, tree: GenTree) -> None:
        self._tree = tree

    def ids(self, query: str) -> set[str]:
        """The elements whose own tag, attributes, text or authors hold `query`, or that it selects."""
        words = " ".join(query.casefold().split())
        found = {element_id for element_id, text in self._texts.items() if words in text}
        if not set(query).isdisjoint("#.[>:*,"):
            with contextlib.suppress(IntactError):
                found |= {element.id for element in self._tree.select(query)}
        return found

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = {}
        for element, node in zip(self._tree, self._tree.snapshot.nodes, strict=True):
            attributes = (f'{name}="{value}"' for name, value in node.attributes.items())
            parts = (f"<{node.tag}>", *attributes, *(text for _, text in node.texts), *element.authors)
            texts[element.id] = " ".join(" ".join(parts).casefold().split())
        return texts
