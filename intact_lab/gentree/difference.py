"""What changed between two captures of a page."""

from collections.abc import Sequence

from msgspec import Struct

from intact_lab.gentree.element import Element

# Layout shifts whenever anything is added, and says nothing about an element's meaning.
_COMPARED = tuple(field for field in Element.__struct_fields__ if field != "box")


class Change(Struct, frozen=True):
    """One element at two moments, and the names of the fields that differ."""

    before: Element
    after: Element
    fields: tuple[str, ...]


class Diff(Struct, frozen=True):
    """Elements are matched by id, which lasts as long as the DOM node. It is false when nothing changed."""

    added: tuple[Element, ...]
    removed: tuple[Element, ...]
    changed: tuple[Change, ...]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)

    def __repr__(self) -> str:
        return f"<Diff: {len(self.added)} added, {len(self.removed)} removed, {len(self.changed)} changed>"


def diff(earlier: Sequence[Element], later: Sequence[Element]) -> Diff:
    """What `later` added to, removed from and changed in `earlier`, each in document order."""
    remaining = {element.id: element for element in earlier}
    added, changed = [], []
    for after in later:
        before = remaining.pop(after.id, None)
        if before is None:
            added.append(after)
        elif before != after:
            fields = tuple(field for field in _COMPARED if getattr(before, field) != getattr(after, field))
            if fields:
                changed.append(Change(before, after, fields))
    return Diff(tuple(added), tuple(remaining.values()), tuple(changed))
