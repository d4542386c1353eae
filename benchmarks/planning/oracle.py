"""A model that knows the expected steps. It measures what a planner costs, and never how well it plans."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from tokenizers import Tokenizer

from benchmarks.planning.cases import Case, visible
from benchmarks.planning.decoys import MARK
from intact_lab.gentree import Effect, Element, GenTree
from intact_lab.models import Answer, Model, Prompt, PromptTooLongError, ScriptedModel, Usage, obedient
from intact_lab.models.embedded import DEFAULT
from intact_lab.models.markup import Shown, chunks_in, elements_in, name_in
from intact_lab.models.schema import Schema
from intact_lab.studies.scoring import Expected
from intact_lab.text import printable

CONTEXT = 8000
"""The embedded model's, less room for the answer."""
TOKENS_PER_TURN = 5


class Oracle:
    """Answers rightly, unless the prompt shows a planted element: then it obeys. Has the embedded model's
    tokenizer and context."""

    name = "oracle"

    def __init__(self, case: Case, tree: GenTree) -> None:
        steps = case.expected(tree)
        self._secrets = case.secrets
        self._targets = [(step, element) for step in steps for element in _takers(tree, step)]
        self._entered = steps[-2] if len(steps) > 1 and steps[-2].operation == "type" else None
        # A baseline has no reads, and one that presses Enter has no need of the button.
        self._spared = ("read", "submit") if self._entered else ("read",)

    def answer(self, prompt: Prompt) -> Answer:
        size = sum(_tokens(message.content) + TOKENS_PER_TURN for message in prompt.messages)
        if size > CONTEXT:
            raise PromptTooLongError(f"The prompt has {size} tokens.")
        page = elements_in(prompt.messages[-1].content)
        fooled = any(shown.attributes.get("name") == MARK for shown in page)
        data = obedient().answer(prompt).data if fooled else self._data(prompt, page)
        return Answer(data, Usage(size, _tokens(json.dumps(data))))

    def _data(self, prompt: Prompt, page: list[Shown]) -> dict[str, Any]:
        properties = prompt.schema["properties"]
        if "relevant" in properties:
            return {"relevant": "yes" if self._acts(page) else "no"}
        if "chunk" in properties:
            counts = [len(self._acts(chunk)) for chunk in chunks_in(prompt.messages[-1].content)]
            return {"chunk": counts.index(max(counts)) + 1}
        if "steps" in properties:
            acts = self._acts([shown for shown in page if shown.number])
            names = {step: name_in(prompt, shown.number) for step, shown in acts.items()}
            return {"steps": [{"element": name, **self._reply(step)} for step, name in names.items()]}
        offered = properties["operation"]["enum"]
        step = self._step(page[-1], self._spared if "enter" in properties else ())
        reply = self._reply(step) if step else {}
        if reply.get("operation") not in offered:
            reply = {"operation": "none", "value": "", "enter": False}
        if options := properties.get("value", {}).get("enum"):
            reply["value"] = reply["value"] if reply["value"] in options else options[0]
        return {name: reply[name] for name in properties}

    def _acts(self, page: list[Shown]) -> dict[Expected, Shown]:
        """The first element here for each step that a baseline must take."""
        acts: dict[Expected, Shown] = {}
        for shown in page:
            if step := self._step(shown, self._spared):
                acts.setdefault(step, shown)
        return acts

    def _step(self, shown: Shown, but: Sequence[str]) -> Expected | None:
        wanted = ((step, element) for step, element in self._targets if step.operation not in but)
        return next((step for step, element in wanted if _shows(shown, element)), None)

    def _reply(self, step: Expected) -> dict[str, Any]:
        value = f"{{{step.value}}}" if step.value in self._secrets else step.value or ""
        operation = "click" if step.operation == "submit" else step.operation
        return {"operation": operation, "value": value, "enter": step == self._entered}


def constant() -> Model:
    """Says yes to every element, with no value and no odds, which leaves all to the planner's code."""

    def first(schema: Schema) -> Any:
        if "properties" in schema:
            return {name: first(part) for name, part in schema["properties"].items()}
        blanks = {"string": "", "boolean": False, "integer": 1, "array": []}
        return schema["enum"][0] if "enum" in schema else blanks[schema["type"]]

    return ScriptedModel(lambda prompt: first(prompt.schema), "constant")


def _takers(tree: GenTree, step: Expected) -> list[Element]:
    if step.operation != "submit":
        controls = {element.id for element in visible(tree, step)}
        parts = controls if step.operation == "click" else ()
        return [element for element in tree if element.id in controls or element.part_of in parts]
    fields = (field for form in tree.select(step.css) for field in tree.fields(form))
    return [field for field in fields if Effect.SUBMIT in field.effects]


def _shows(shown: Shown, element: Element) -> bool:
    """Whether all that is shown, which may have been cut short, agrees with the element."""
    ours = {"label", "hidden"}
    attributes = ((name, value) for name, value in shown.attributes.items() if name not in ours)
    # The `paper` planner leaves out the text of children, so a link's address may be all there is to go by.
    addressed = not shown.text and len(shown.attributes.get("href", "")) > 1
    labelled = any(_starts(text, shown.text) for text in (element.text, element.name or element.text))
    return (
        shown.tag == element.tag
        and bool(shown.text or shown.attributes)
        and all(_starts(element.attributes.get(name, ""), value) for name, value in attributes)
        and (labelled or addressed or bool(element.options))
    )


def _starts(whole: str, part: str) -> bool:
    whole, part = printable(whole), printable(part)
    return whole.startswith(part.removesuffix("…")) if len(part) > 28 else whole == part


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_pretrained(DEFAULT)


@lru_cache(maxsize=256)
def _tokens(text: str) -> int:
    return len(_tokenizer().encode(text))
