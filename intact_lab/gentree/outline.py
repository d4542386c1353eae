"""A snapshot's nodes by position, checked once so that every later pass may rely on their shape."""

from collections.abc import Iterator
from functools import cached_property

from intact_lab.errors import LimitError, SourceError
from intact_lab.gentree.snapshot import Node, Snapshot

MAX_ELEMENTS = 500_000


class Outline:
    """Parents and children as positions in `nodes`. A parent comes before its children; a root's is -1."""

    def __init__(self, snapshot: Snapshot) -> None:
        if len(snapshot.nodes) > MAX_ELEMENTS:
            raise LimitError(f"The page has more than the limit of {MAX_ELEMENTS:,} elements.")
        self.snapshot = snapshot
        self.nodes = snapshot.nodes
        self.frames = {frame.id: frame for frame in snapshot.frames}
        self.scripts = {script.id: script for script in snapshot.scripts}
        if len(self.frames) < len(snapshot.frames) or len(self.scripts) < len(snapshot.scripts):
            raise _inconsistent("two frames or two scripts share an id")
        self.position: dict[str, int] = {}
        self.parents: list[int] = []
        self.children: list[list[int]] = [[] for _ in self.nodes]
        self.roots: list[int] = []
        """The root element of each document, outer documents first."""
        self._link()

    def _link(self) -> None:
        nodes, position, parents, children = self.nodes, self.position, self.parents, self.children
        for index, node in enumerate(nodes):
            parent = -1 if node.parent is None else position.get(node.parent)
            if parent is None:
                raise _inconsistent(f"element {node.id[:40]!r} does not come after its parent")
            if parent >= 0:
                children[parent].append(index)
            if parent < 0 or nodes[parent].frame != node.frame:
                if node.frame not in self.frames:
                    raise _inconsistent(f"element {node.id[:40]!r} is in a frame that is not listed")
                self.roots.append(index)
            parents.append(parent)
            position[node.id] = index
        if len(position) < len(nodes):
            raise _inconsistent("two elements share an id")

    def tagged(self, *tags: str) -> list[int]:
        """The elements with one of these tags, in document order."""
        return sorted(index for tag in tags for index in self._by_tag.get(tag, ()))

    def holders(self, referrer: Node, html_id: str) -> list[int]:
        """The elements with this `id` attribute in the referrer's document or shadow root."""
        return self._by_html_id.get((referrer.frame, referrer.shadow_host, html_id), [])

    def nearest(self, tag: str) -> dict[int, int]:
        """For each element inside a `tag` of its own document or shadow root, the innermost one."""
        found: dict[int, int] = {}
        for outer in self.tagged(tag):
            host, frame = self.nodes[outer].shadow_host, self.nodes[outer].frame
            pending = list(self.children[outer])
            while pending:
                index = pending.pop()
                node = self.nodes[index]
                if node.shadow_host == host and node.frame == frame:
                    found[index] = outer
                if node.tag != tag:
                    pending += self.children[index]
        return found

    def content(self, index: int) -> list[str | int]:
        """An element's pieces of text and its children, in order. A frame's document is not content."""
        node, children = self.nodes[index], self.children[index]
        if children and self.nodes[children[0]].frame != node.frame:
            children = []
        content: list[str | int] = []
        taken = 0
        for before, text in node.texts:
            if before > taken:
                content += children[taken:before]
                taken = before
            content.append(text)
        content += children[taken:]
        return content

    def subtree(self, index: int) -> Iterator[int]:
        """An element and all that it holds, in document order."""
        pending = [index]
        while pending:
            index = pending.pop()
            yield index
            pending += reversed(self.children[index])

    @cached_property
    def _by_tag(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, node in enumerate(self.nodes):
            found.setdefault(node.tag, []).append(index)
        return found

    @cached_property
    def _by_html_id(self) -> dict[tuple[str, str | None, str], list[int]]:
        found: dict[tuple[str, str | None, str], list[int]] = {}
        for index, node in enumerate(self.nodes):
            if html_id := node.attributes.get("id"):
                found.setdefault((node.frame, node.shadow_host, html_id), []).append(index)
        return found


def _inconsistent(cause: str) -> SourceError:
    return SourceError(f"The snapshot is inconsistent: {cause}.")
