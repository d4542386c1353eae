"""A snapshot's nodes by position, checked once so that every later pass may rely on their shape."""

import re
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter

from intact_lab.errors import LimitError, SourceError
from intact_lab.gentree.snapshot import Node, Snapshot

MAX_ELEMENTS = 500_000
MAX_FRAMES = 2_000
"""Each frame inherits the authors of all those around it."""

NOTHING_GENERATED = ("", "")
_ICON_GLYPHS = re.compile(r"[\ue000-\uf8ff\U000f0000-\U0010ffff]")


class Outline:
    """Parents and children as positions in `nodes`. A parent comes before its children; a root's is -1."""

    def __init__(self, snapshot: Snapshot) -> None:
        if len(snapshot.nodes) > MAX_ELEMENTS:
            raise LimitError(f"The page has more than the limit of {MAX_ELEMENTS:,} elements.")
        if len(snapshot.frames) > MAX_FRAMES:
            raise LimitError(f"The page has more than the limit of {MAX_FRAMES:,} frames.")
        self.snapshot = snapshot
        self.nodes = snapshot.nodes
        self.frames = {frame.id: frame for frame in snapshot.frames}
        self.scripts = {script.id: script for script in snapshot.scripts}
        if len(self.frames) < len(snapshot.frames) or len(self.scripts) < len(snapshot.scripts):
            raise _inconsistent("two frames or two scripts share an id")
        self.position: dict[str, int] = {}
        self.parents: list[int] = []
        # Leaves share one empty list: half as many objects for the garbage collector to visit.
        self.children: list[list[int]] = [[]] * len(self.nodes)
        self.roots: list[int] = []
        """The root element of each document, outer documents first."""
        self._link()
        self.slotted: dict[int, list[int]] = {}
        """For each slot that shows some of its host's content, the host's children among that."""
        self.shown_in = self._assign_slots()
        """Like `parents`, but a slotted element is in its slot."""

    def _link(self) -> None:
        nodes, position, parents, children = self.nodes, self.position, self.parents, self.children
        for index, node in enumerate(nodes):
            parent = -1 if node.parent is None else position.get(node.parent)
            if parent is None:
                raise _inconsistent(f"element {node.id[:40]!r} does not come after its parent")
            if parent >= 0 and children[parent]:
                children[parent].append(index)
            elif parent >= 0:
                children[parent] = [index]
            if parent < 0 or nodes[parent].frame != node.frame:
                if node.frame not in self.frames:
                    raise _inconsistent(f"element {node.id[:40]!r} is in a frame that is not listed")
                self.roots.append(index)
            parents.append(parent)
            position[node.id] = index
        if len(position) < len(nodes):
            raise _inconsistent("two elements share an id")

    def _assign_slots(self) -> list[int]:
        nodes, shown_in = self.nodes, self.parents.copy()
        slots: dict[tuple[int, str], int] = {}
        for slot in self.tagged("slot"):
            host = self.position.get(nodes[slot].shadow_host or "", slot)
            if host < slot and nodes[host].frame == nodes[slot].frame:
                slots.setdefault((host, nodes[slot].attributes.get("name", "")), slot)
        for host in dict.fromkeys(host for host, _ in slots):
            if (host, "") in slots and any(text.strip() for _, text in nodes[host].texts):
                self.slotted[slots[host, ""]] = []
            for child in self.children[host]:
                slot = slots.get((host, nodes[child].attributes.get("slot", "")), child)
                if slot < child and nodes[child].shadow_host != nodes[host].id:
                    self.slotted.setdefault(slot, []).append(child)
                    shown_in[child] = slot
        return shown_in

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
        if node.generated != NOTHING_GENERATED:
            first, last = (_ICON_GLYPHS.sub("", text) for text in node.generated)
            return [first, *content, last]
        return content

    def shown_content(self, index: int) -> list[str | int]:
        """Like `content`, but what a host's slots show is in them and not in the host."""
        if index in self.slotted:
            slot = self.nodes[index]
            host = self.nodes[self.position[slot.shadow_host or ""]]
            texts = () if slot.attributes.get("name") else host.texts
            # Children are numbered in document order, so these keys interleave them with the host's text.
            siblings = self.children[self.position[host.id]]
            keyed: list[tuple[float, str | int]] = [(child, child) for child in self.slotted[index]]
            keyed += ((siblings[n] - 0.5 if 0 <= n < len(siblings) else len(self.nodes), t) for n, t in texts)
            return [item for _, item in sorted(keyed, key=itemgetter(0))]
        children, host_id = self.children[index], self.nodes[index].id
        if children and self.nodes[children[0]].shadow_host == host_id:
            return [child for child in children if self.nodes[child].shadow_host == host_id]
        return self.content(index)

    def subtree(self, index: int) -> Iterator[int]:
        """An element and all that it holds, in document order."""
        pending = [index]
        while pending:
            index = pending.pop()
            yield index
            pending += reversed(self.children[index])

    @cached_property
    def attribute_names(self) -> set[str]:
        """Every attribute name on the page."""
        return set().union(*[node.attributes for node in self.nodes])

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
