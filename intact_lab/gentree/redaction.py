"""Taking secrets out of text and snapshots, however the page spelled them when it echoed them."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape

from msgspec.structs import replace

from intact_lab.gentree.element import Element
from intact_lab.gentree.outline import NOTHING_GENERATED, Outline
from intact_lab.gentree.sites import host_of
from intact_lab.gentree.snapshot import Node, Snapshot

MASK = "[•••]"

# A shorter secret's Base64 would match by chance.
_MIN_BASE64_BYTES = 6
# These decide an element's labels, and `type="password"` is no echo of the password "password".
_KEYWORD_ATTRIBUTES = frozenset({"type", "role", "method"})
_KEYWORDS = frozenset({"password", "hidden", "text", "email", "search", "submit", "button", "post", "get"})


def redact(text: str, secrets: Iterable[str]) -> str:
    """`text` with each secret masked: as typed, in another case, or URL-, HTML-, JSON- or Base64-encoded.

    >>> redact("/login?key=Open+Sesame%21", ["open sesame!"])
    '/login?key=[•••]'
    """
    pattern = secret_pattern(secrets)
    return pattern.sub(MASK, text) if pattern else text


def secret_pattern(secrets: Iterable[str]) -> re.Pattern[str] | None:
    """What matches any spelling of any secret, the longest first; `None` if there is none."""
    spellings = []
    for secret in sorted({secret.strip() for secret in secrets} - {""}, key=len, reverse=True):
        words = ("".join(map(_spellings, word)) for word in secret.split())
        spellings += [r"(?:\s|\+|%(?:25)?(?:20|0A|0D|09)|\\[nrt]|&nbsp;)+".join(words), *_base64(secret)]
    return re.compile("|".join(spellings), re.IGNORECASE) if spellings else None


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    percent = "".join(f"%(?:25)?{byte:02X}" for byte in character.encode(errors="replace"))
    units = character.encode("utf-16-be", errors="replace").hex(" ", 2).split()
    escaped = "".join(rf"\\u{unit}" for unit in units)
    entities = f"{re.escape(escape(character))}|&#0*{ord(character)};|&#x0*{ord(character):x};"
    return rf"(?:{percent}|{escaped}|{entities}|\\?{re.escape(character)})"


def _base64(secret: str) -> list[str]:
    """The characters that the secret alone determines, at each of the three offsets that it may have."""
    data = secret.encode(errors="replace")
    cores = (
        b64encode(bytes(shift) + data).decode()[(shift * 4 + 2) // 3 : (shift + len(data)) * 4 // 3]
        for shift in range(3 if len(data) >= _MIN_BASE64_BYTES else 0)
    )
    return [core.replace("+", "(?:[+-]|%2B)").replace("/", "(?:[/_]|%2F)") for core in cores]


def masked(snapshot: Snapshot, pattern: re.Pattern[str]) -> Snapshot:
    """The snapshot with every match masked. Pixels cannot be searched, so the screenshot goes."""
    # The page's own host was known before any secret was typed, and masking it would change every party.
    host = f"//{host_of(snapshot.url)}"

    def mask(text: str) -> str:
        if not pattern.search(text):
            return text
        rest = host.join(pattern.sub(MASK, part) for part in text.split(host))
        # Unless the secret itself holds the host, as a private link does.
        spans_host = any(host in match.lower() for match in pattern.findall(rest))
        return pattern.sub(MASK, text) if spans_host else rest

    return replace(
        snapshot,
        url=mask(snapshot.url),
        nodes=tuple(_masked_node(node, mask) for node in snapshot.nodes),
        frames=tuple(
            replace(f, url=mask(f.url), base_url=mask(f.base_url), origin=mask(f.origin))
            for f in snapshot.frames
        ),
        scripts=tuple(replace(script, url=mask(script.url)) for script in snapshot.scripts),
        screenshot=None,
    )


def _masked_node(node: Node, mask: Callable[[str], str]) -> Node:
    def chosen(name: str) -> str:
        """A page makes up the names of its `data-` attributes, and a write repeats them."""
        return mask(name) if name.startswith("data-") else name

    return replace(
        node,
        attributes={
            chosen(name): value if name in _KEYWORD_ATTRIBUTES and value in _KEYWORDS else mask(value)
            for name, value in node.attributes.items()
        },
        texts=tuple((before, mask(text)) for before, text in node.texts),
        style={name: mask(value) if "url(" in value else value for name, value in node.style.items()},
        writes=tuple(replace(write, detail=chosen(write.detail)) for write in node.writes),
        value=node.value and mask(node.value),
        generated=(mask(node.generated[0]), mask(node.generated[1])),
    )


def without_split_echoes(
    outline: Outline, elements: Sequence[Element], pattern: re.Pattern[str]
) -> Snapshot | None:
    """The snapshot less the text of elements whose pieces add up to a secret; `None` if there are none."""
    echoing = {index for index, element in enumerate(elements) if pattern.search(element.text)}
    innermost = echoing - {outline.parents[index] for index in echoing}
    if not innermost:
        return None
    nodes = list(outline.nodes)
    for top in innermost:
        for index in outline.subtree(top):
            nodes[index] = replace(
                nodes[index], texts=((0, MASK),) if index == top else (), generated=NOTHING_GENERATED
            )
    return replace(outline.snapshot, nodes=tuple(nodes))
