"""Showing hostile text to a person."""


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
