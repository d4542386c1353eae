"""Which elements stand for a target under the pointer. Pure."""

from collections.abc import Iterator

from intact_lab.gentree import Element, GenTree, Party

_CONTROLS = frozenset({"a", "area", "button", "iframe", "input", "label", "select", "summary", "textarea"})


def same_hands(part: Element, whole: Element) -> bool:
    """Whether `part` has no untrusted author that `whole` has not."""
    unknown = part.party is Party.UNKNOWN and whole.party is not Party.UNKNOWN
    return not unknown and set(part.authors) <= set(whole.authors)


def surfaces(tree: GenTree, element: Element) -> Iterator[Element]:
    """The element, then its labels: a styled checkbox is often out of sight behind one."""
    yield element
    for label in tree.elements:
        if label.tag == "label" and label.frame == element.frame and same_hands(label, element):
            named = label.attributes.get("for")
            if named == element.attributes.get("id") if named else label in tree.ancestors(element):
                yield label


def reaches(tree: GenTree, hit: Element, target: Element) -> bool:
    """Whether a click on `hit` is one on `target`, and not on a stranger or a control of its own inside."""
    path = [hit, *tree.ancestors(hit)]
    # What a slot shows belongs to the shadow root's host. The guard in the page checks the exact path.
    hosts = (node.shadow_host for node in tree.snapshot.nodes if node.id == target.id)
    host = None if target in path else next(hosts, None)
    for element in path:
        if element.id == target.id:
            return True
        if not same_hands(element, target) or (element.tag in _CONTROLS and not _twin(tree, element, target)):
            return False
        if element.id == host:
            return True
    return False


def _twin(tree: GenTree, inner: Element, target: Element) -> bool:
    """A tab is often filled by its anchor, and a custom button by a real one: each says and does the same."""
    leads = {(element.destination or tree.url).partition("#")[0] for element in (inner, target)}
    return len(leads) == 1 and (inner.name or inner.text) == (target.name or target.text)
