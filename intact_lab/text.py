"""Text for a person to read, which may be hostile."""

import json


def printable(text: str, limit: int | None = None) -> str:
    r"""`text` on one line, with terminal escapes, bidi overrides and other unprintables spelled out.

    >>> printable("Pay\x1b[2J\n now")
    'Pay\\x1b[2J now'
    """
    line = " ".join(text.split())
    if limit is not None and len(line) > limit:
        line = line[: limit - 1] + "…"
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)


def quoted(text: str, limit: int) -> str:
    """`text` in quotation marks that it cannot close, on one line that it cannot leave."""
    return json.dumps(printable(text, limit), ensure_ascii=False)


def counted(number: int, noun: str) -> str:
    """As in "1 rule" and "1,200 rules"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
