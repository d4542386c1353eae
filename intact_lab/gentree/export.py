"""A tree as plain data, a DataFrame or GraphML."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from intact_lab.gentree.element import Element
from intact_lab.gentree.snapshot import Snapshot


def element_dict(element: Element) -> dict[str, Any]:
    """An element as plain JSON data, with every key present and its labels sorted."""
    return asdict(element) | {
        "attributes": dict(element.attributes),
        "party": element.party.value,
        "browser_party": element.browser_party.value,
        "authors": list(element.authors),
        "interactions": sorted(label.value for label in element.interactions),
        "effects": sorted(label.value for label in element.effects),
        "options": [asdict(option) for option in element.options],
        "box": element.box and list(element.box),
    }


def to_dict(snapshot: Snapshot, site: str | None, elements: Sequence[Element]) -> dict[str, Any]:
    """A page as plain JSON data."""
    return {
        "url": snapshot.url,
        "site": site,
        "elements": [element_dict(element) for element in elements],
        "frames": [
            {"id": frame.id, "url": frame.url, "owner": frame.owner, "missed": frame.missed}
            for frame in snapshot.frames
        ],
        "scripts": [
            {
                "id": script.id,
                "url": script.url,
                "sites": list(script.sites),
                "digest": script.digest,
                "loaded_by": list(script.loaded_by),
            }
            for script in snapshot.scripts
        ],
    }
