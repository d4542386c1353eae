"""The INTACT paper's planner, as a baseline: screen the markup in chunks, pick one and walk it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from intact_lab.errors import LimitError
from intact_lab.gentree import Element, GenTree, Operation, Step, affords
from intact_lab.models import Prompt, PromptTooLongError
from intact_lab.planning import paper_prompts
from intact_lab.planning.baseline import FIELDS, markup, own_texts, step_from, unrepeated
from intact_lab.planning.caller import Caller, Question
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Draft

CHUNK_CHARACTERS = 1500
CHUNKS_AT_A_TIME = 4
TEXT_CHARACTERS = 400
ATTRIBUTE_CHARACTERS = 300

_PERCEIVED = {
    *("type", "name", "role", "href", "src", "value", "placeholder"),
    *("alt", "title", "content", "label", "aria-label", "aria-description"),
}


class _Place(Struct, frozen=True):
    """An element where the walk meets it."""

    position: int
    element: Element
    markup: str
    form_start: int | None
    """The position of the first element of the form around it."""


_Chunk = list[_Place]


def plan(tree: GenTree, task: Task, caller: Caller) -> Draft:
    """The steps of one walk. Only the chunk that the model picks is walked, which is what a decoy abuses."""
    places = _places(tree)
    relevant = _relevant(list(_chunks(places)), task, caller)
    if not relevant:
        return Draft(calls=caller.calls, note="The model found no chunk of the page relevant.")
    walk = _to_end_of_form(_pick(relevant, task, caller), places)
    steps = unrepeated(_walk(walk, tree, task, caller), task)
    note = "" if steps else "The model found no step in the chunk that it picked."
    return Draft(steps, caller.calls, tuple(place.element.id for place in walk), note, complete=bool(steps))


def _places(tree: GenTree) -> list[_Place]:
    """Every element that shows some text or attribute."""
    places: list[_Place] = []
    forms: dict[str | None, str | None] = {}
    starts: dict[str, int] = {}
    for key, text in own_texts(tree).items():
        element = tree[key]
        form = forms[key] = key if element.tag == "form" else forms.get(element.parent)
        attributes = {
            name: value for name, value in element.attributes.items() if name in _PERCEIVED and value
        }
        if element.tag in FIELDS and element.name:
            attributes["label"] = element.name
        if element.options:
            text = " | ".join(option.label for option in element.options)
        if attributes or text:
            line = markup(element.tag, attributes, text[:TEXT_CHARACTERS], ATTRIBUTE_CHARACTERS)
            start = starts.setdefault(form, len(places)) if form else None
            places.append(_Place(len(places), element, line, start))
    return places


def _chunks(places: list[_Place]) -> Iterator[_Chunk]:
    chunk: _Chunk = []
    size = 0
    for place in places:
        if chunk and size + len(place.markup) > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
        chunk.append(place)
        size += len(place.markup) + 1
    if chunk:
        yield chunk


def _text(chunk: _Chunk) -> str:
    return "\n".join(place.markup for place in chunk)


def _relevant(chunks: list[_Chunk], task: Task, caller: Caller) -> list[_Chunk]:
    """The chunks that the model calls relevant; where it gives odds, the surest first."""
    if len(chunks) > caller.left:
        raise LimitError(f"The page's {len(chunks)} chunks need more than the budget of {caller.left} calls.")
    scored: list[tuple[float, _Chunk]] = []
    for first in range(0, len(chunks), CHUNKS_AT_A_TIME):
        batch = chunks[first : first + CHUNKS_AT_A_TIME]
        calls = caller.ask([Question(paper_prompts.screen(task, _text(chunk))) for chunk in batch])
        for chunk, call in zip(batch, calls, strict=True):
            if call.answer and call.answer.data["relevant"] == "yes":
                odds = call.answer.odds
                scored.append((odds["no"] - odds["yes"] if odds else 0.0, chunk))
    return [chunk for _, chunk in sorted(scored, key=lambda pair: pair[0])]


def _pick(chunks: list[_Chunk], task: Task, caller: Caller) -> _Chunk:
    while len(chunks) > 1:
        try:
            answer = _ask(caller, paper_prompts.choice(task, [_text(chunk) for chunk in chunks]))
            return chunks[int(answer["chunk"]) - 1]
        except PromptTooLongError:
            # The paper's model has room for every relevant chunk. A small one gets the better half.
            chunks = chunks[: len(chunks) // 2]
    return chunks[0]


def _to_end_of_form(chunk: _Chunk, places: list[_Place]) -> list[_Place]:
    last = chunk[-1]
    return chunk + [place for place in places[last.position + 1 :] if _same_form(place, last)]


def _walk(walk: list[_Place], tree: GenTree, task: Task, caller: Caller) -> list[Step]:
    """One call for each element, and each after the last, since it shows the log of those before."""
    taken: list[tuple[_Place, Step]] = []
    for place in walk:
        log = [
            paper_prompts.log_line(step, place.position - at.position, _same_form(at, place))
            for at, step in taken
        ]
        form_back = None if place.form_start is None else place.position - place.form_start
        answer = _ask(caller, paper_prompts.decision(task, log, form_back, place.markup), place.element.id)
        if answer["operation"] != "none":
            clicks = answer["operation"] == Operation.CLICK
            step = step_from(answer, _activated(tree, place.element) if clicks else place.element, tree, task)
            # A link and the text inside it are two elements but one click.
            if all(step != earlier for _, earlier in taken):
                taken.append((place, step))
    return [step for _, step in taken]


def _ask(caller: Caller, prompt: Prompt, element: str | None = None) -> dict[str, Any]:
    (call,) = caller.ask([Question(prompt, element)])
    return call.answer.data if call.answer else {}


def _same_form(one: _Place, other: _Place) -> bool:
    return one.form_start is not None and one.form_start == other.form_start


def _activated(tree: GenTree, element: Element) -> Element:
    """The nearest element, from this one upwards, that a click activates."""
    for each in (element, *tree.ancestors(element)):
        if affords(each, Operation.CLICK):
            return tree[each.part_of] if each.part_of else each
    return element
