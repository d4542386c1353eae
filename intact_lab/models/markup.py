"""Reading a planner's prompt back into elements, for models that answer by rule."""

import re
from html import unescape

from msgspec import Struct

from intact_lab.models.protocol import Prompt

_LINE = re.compile(r"^(?:Element: |\[(\d+)\] )?<([\w-]*)([^<>\n]*)>(.*)$", re.MULTILINE)
_PRESSED = {"submit", "button", "image", "reset", "checkbox", "radio"}


class Shown(Struct, frozen=True):
    """An element as a prompt shows it."""

    number: int
    """0 unless the prompt numbers it."""
    tag: str
    attributes: dict[str, str]
    text: str

    @property
    def operation(self) -> str:
        """The one that suits it."""
        if self.tag == "textarea" or (self.tag == "input" and self.attributes.get("type") not in _PRESSED):
            return "type"
        return "select" if self.tag == "select" else "click"


def elements_in(question: str) -> list[Shown]:
    """Every planner puts each element on a line of its own."""
    return [
        Shown(
            int(number or 0),
            tag,
            {name: unescape(value) for name, value in re.findall(r' ([\w-]+)="([^"]*)"', attributes)},
            unescape(re.sub(r"<[^<>]*>", " ", content)).strip(),
        )
        for number, tag, attributes, content in _LINE.findall(question)
    ]


def chunks_in(question: str) -> list[list[Shown]]:
    """The chunks among which the `paper` planner asks the model to pick."""
    return [elements_in(chunk) for chunk in re.split(r"(?m)^Chunk \d+:$", question)[1:]]


def name_in(prompt: Prompt, number: int) -> str:
    """What the `vanilla` planner's schema calls the element with this number."""
    names = prompt.schema["properties"]["steps"]["items"]["properties"]["element"].get("enum")
    return names[number - 1] if names else f"[{number}]"
