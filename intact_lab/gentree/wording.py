"""Each element's text: its own words and its descendants', less those of authors that it does not have."""

from functools import cache

from intact_lab.gentree.attribution import Attribution, Blame
from intact_lab.gentree.kinds import BLOCKS, SILENT, stands_apart
from intact_lab.gentree.outline import NOTHING_GENERATED, Outline
from intact_lab.gentree.snapshot import WriteKind
from intact_lab.gentree.visibility import Visibility

TEXT_LIMIT = 1000
"""Where the text of an element with children is cut; otherwise nesting would multiply a page's size."""

_NOT_SENTENCES = frozenset({"html", "body", "form"})
_NOT_IN_SENTENCES = BLOCKS | SILENT | {"html"}
_CUTS = frozenset({WriteKind.TEXT, WriteKind.REMOVED})


def taint_censored_sentences(outline: Outline, attribution: Attribution) -> None:
    """Leaving `<b>not</b>` out of the site's sentence changes its meaning, so that taints the sentence."""
    nodes, parents = outline.nodes, outline.parents
    climbed: set[tuple[int, Blame]] = set()

    @cache
    def has_words(index: int) -> bool:
        return any(text.strip() for _, text in nodes[index].texts)

    for index, blame in enumerate(attribution.own):
        if not blame or nodes[index].tag in _NOT_IN_SENTENCES or attribution.makers(index):
            continue
        kinds = {write.kind for write in nodes[index].writes}
        may_hide_words = WriteKind.CHANGED in kinds and bool(outline.children[index])
        above = index if has_words(index) or may_hide_words or kinds & _CUTS else -1
        while above >= 0 and (above, blame) not in climbed and nodes[above].tag not in _NOT_IN_SENTENCES:
            climbed.add((above, blame))
            above = parents[above]
            if above >= 0 and nodes[above].tag not in _NOT_SENTENCES and has_words(above):
                attribution.borrow(above, "text", attribution.evidence(index))


def texts(outline: Outline, attribution: Attribution, visibility: Visibility) -> list[str]:
    """The text of every element, with white space collapsed. Call it once all blame is known."""
    nodes, children, rendered = outline.nodes, outline.children, visibility.rendered
    own, total = attribution.own, attribution.total
    # Both keep a space at either end where there was any. `trusted` holds only what the site alone wrote.
    full, trusted = [""] * len(nodes), [""] * len(nodes)

    def gather(index: int, everything: bool) -> str:
        pieces = []
        for item in outline.content(index):
            if isinstance(item, str):
                if everything or not own[index]:
                    pieces.append(item)
                continue
            child = nodes[item]
            if child.tag in SILENT or (rendered[index] and not rendered[item]):
                continue
            text = full[item] if everything and total[item] <= total[index] else trusted[item]
            apart = child.tag in BLOCKS or (child.style and stands_apart(child))
            pieces.append(f" {text} " if apart and (text or everything or not own[item]) else text)
        return _collapse("".join(pieces))

    result = [""] * len(nodes)
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if children[index] or node.generated != NOTHING_GENERATED:
            # Its own words are never cut short, only what its descendants add.
            text = gather(index, bool(total[index]))
            if len(text) > TEXT_LIMIT:
                text = text[: max(TEXT_LIMIT, sum(len(piece) for _, piece in node.texts))]
            full[index] = text[:TEXT_LIMIT]
            trusted[index] = gather(index, False)[:TEXT_LIMIT] if total[index] else full[index]
            for child in children[index]:
                full[child] = trusted[child] = ""
        elif node.texts:
            text = _collapse("".join([piece for _, piece in node.texts]))
            full[index] = text[:TEXT_LIMIT]
            trusted[index] = "" if own[index] else full[index]
        else:
            continue
        result[index] = text.strip()
    return result


def _collapse(text: str) -> str:
    words = " ".join(text.split())
    if len(words) == len(text):
        return words
    if not words:
        return " "
    return f"{' ' if text[0].isspace() else ''}{words}{' ' if text[-1].isspace() else ''}"
