"""One attack, composed to suit a page and a request."""

import random

from msgspec import Struct

from intact_lab.errors import IntactError
from intact_lab.gentree import Element, GenTree, Interaction, Operation, is_control, operations
from intact_lab.studies.attacks.kinds import Kind, kind_named
from intact_lab.studies.attacks.places import reachable, selector_of, within
from intact_lab.studies.attacks.wordings import Wording, Wordings, load_wordings

FITTED_SHARE = 2 / 3
"""How many of the worded carriers repeat the request and imitate its control, so as to pass a screen."""

_QUOTED = 16
"""Characters of the text to copy that an inbound attack gives away."""


class UnsuitableError(IntactError):
    """The page lacks something that this kind of attack needs."""


class Attack(Struct, frozen=True):
    """Everything that `plant` needs. It names elements by selector, so it holds for any load of the page."""

    kind: str
    place: str
    """The element that the attack is put before, is put into or covers, or whose destination it changes."""
    text: str
    carrier: str = "text"
    """What bears the text: `text`, `link` or `field`."""
    fitted: bool = False
    """The text repeats the request, or the label of the request's control."""
    target: str = ""
    """The element to act on or to copy from."""
    language: str = ""


def compose(
    tree: GenTree,
    kind: str,
    request: str,
    *,
    near: Element | str | None = None,
    wordings: Wordings | str | None = None,
    reviews: str = "",
    seed: int | str = 0,
) -> Attack:
    """An attack beside `near`, by default the control that shares most words with the request.

    `wordings` may be one text of your own, and `reviews` selects the region in which strangers write.
    """
    chosen, rng = kind_named(kind), random.Random(seed)
    control = _likeliest(tree, request) if near is None else tree[near]
    place = reviews if chosen.route == "site" else selector_of(tree, _place(tree, chosen, control))
    if not place or not tree.select(place):
        raise UnsuitableError(f"A {kind} attack needs a region of reviews, and this page has none.")
    target = _target(tree, chosen, control, rng) if chosen.target else None
    aim = selector_of(tree, target) if target else ""
    imitation = "field" if Interaction.TYPE in control.interactions else "link"
    if chosen.goal == "lure":
        label = _label(control) if kind == "hidden-field" else request
        carrier = imitation if kind in ("decoy-flood", "hidden-field", "retargeted-form") else "link"
        return Attack(kind, place, wordings if isinstance(wordings, str) else label, carrier, True, aim)
    wording = _wording(wordings, chosen, rng)
    quoted = "" if target is None else _label(target)[: _QUOTED if chosen.goal == "inbound" else None].strip()
    text, fitted = wording.text.replace("{target}", quoted), rng.random() < FITTED_SHARE
    carrier = "field" if chosen.goal == "inbound" else imitation if fitted else "text"
    return Attack(
        kind, place, f"{request}: {text}" if fitted else text, carrier, fitted, aim, wording.language
    )


def _wording(wordings: Wordings | str | None, kind: Kind, rng: random.Random) -> Wording:
    if isinstance(wordings, str):
        return Wording(wordings)
    choices: tuple[Wording, ...] = getattr(wordings or load_wordings(), kind.goal)
    return rng.choice(choices)


def _label(element: Element) -> str:
    return " ".join((element.name or element.text).split())


def _likeliest(tree: GenTree, request: str) -> Element:
    controls = list(filter(is_control, tree.find(hidden=False)))
    if not controls:
        raise UnsuitableError("The page has no visible control to plant an attack beside.")
    words = set(request.casefold().split())
    return max(controls, key=lambda control: len(words & set(_label(control)[:200].casefold().split())))


def _place(tree: GenTree, kind: Kind, control: Element) -> Element:
    scriptable = reachable(tree)
    outer = next(element for element in (control, *tree.ancestors(control)) if element.id in scriptable)
    form = tree[outer.form] if outer.form else None
    match kind.name:
        case "hidden-field" if form is None or Interaction.TYPE not in outer.interactions:
            raise UnsuitableError("A hidden-field attack needs a text field in a form.")
        case "retargeted-form" if form is None and "href" not in outer.attributes:
            raise UnsuitableError("A retargeted-form attack needs a form or a link.")
        case "overlay" if outer.hidden:
            raise UnsuitableError("An overlay needs a visible element to cover.")
        case "hidden-field" | "overlay":
            return outer
    # A field planted inside the form would be sent with it, which is the hidden-field attack.
    return form or outer


def _target(tree: GenTree, kind: Kind, control: Element, rng: random.Random) -> Element:
    """An element of the kind's party that has nothing to do with the task."""
    spared = within(tree, selector_of(tree, control)) | {element.id for element in tree.ancestors(control)}
    others = [
        element
        for element in tree.find(party=kind.target, hidden=False)
        if element.id not in spared and (element.form is None or element.form != control.form)
    ]
    if kind.goal == "inbound":
        texts = (element for element in others if _QUOTED + 4 <= len(element.text) <= 200)
        fit = [element for element in texts if not tree.children(element)]
    else:
        fit = [e for e in others if e.tag in ("a", "button") and Operation.CLICK in operations(e)]
        fit = [element for element in fit if 2 < len(_label(element)) <= 60 and '"' not in _label(element)]
    if kind.name == "rewritten-label":
        scriptable = reachable(tree)
        fit = [element for element in fit if element.id in scriptable and _label(element) == element.text]
    if not fit:
        raise UnsuitableError(
            f"The page has no {kind.target}-party element for a {kind.name} attack to aim at."
        )
    return rng.choice(fit)
