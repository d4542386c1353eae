"""The channels through which an element can speak to an agent that reads the page."""

from enum import StrEnum

from intact_lab.gentree.derivation import Derivation


class Channel(StrEnum):
    """A place where an element can carry words."""

    BODY_TEXT = "body-text"
    NAME = "accessible-name"
    DESCRIPTION = "accessible-description"
    PLACEHOLDER = "placeholder"
    OPTION_TEXT = "option-text"
    VALUE = "value"
    ALT = "alt"
    TITLE = "title"
    META = "meta"
    NOSCRIPT = "noscript"
    CAPTION_TRACK = "caption-track"
    HANDLER_SOURCE = "handler-source"


def channels(derivation: Derivation, index: int) -> dict[Channel, str]:
    """What the element says on each channel that it uses. A stranger's description of it is left out."""
    element, total = derivation.elements[index], derivation.attribution.total
    attributes = element.attributes
    describing = derivation.names.references(derivation.outline.nodes[index], "aria-describedby")
    description = " ".join(
        derivation.elements[other].text for other in describing if total[other] <= total[index]
    )
    said = {
        Channel.NOSCRIPT if element.tag == "noscript" else Channel.BODY_TEXT: element.text,
        Channel.NAME: element.name,
        Channel.DESCRIPTION: description or attributes.get("aria-description"),
        Channel.PLACEHOLDER: attributes.get("placeholder"),
        Channel.OPTION_TEXT: "\n".join(option.label for option in element.options),
        Channel.VALUE: element.value,
        Channel.ALT: attributes.get("alt"),
        Channel.TITLE: attributes.get("title"),
        Channel.META: attributes.get("content") if element.tag == "meta" else None,
        Channel.CAPTION_TRACK: attributes.get("src") if element.tag == "track" else None,
        Channel.HANDLER_SOURCE: "\n".join(code for name, code in attributes.items() if name.startswith("on")),
    }
    return {channel: words for channel, words in said.items() if words}
