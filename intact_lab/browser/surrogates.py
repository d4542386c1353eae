"""JSON from a browser, whose strings may hold half a surrogate pair, which no UTF-8 file or prompt can."""

import re
from typing import TypeVar

import msgspec

T = TypeVar("T")

_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


def decode_json(data: bytes | msgspec.Raw, kind: type[T]) -> T:
    """`data` as a `kind`, with a replacement character for each half pair. A number may be quoted."""
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        whole = bytearray(data)
        for match in _ESCAPES.finditer(data):
            if match[1]:
                whole[match.start() : match.end()] = rb"\ufffd"
        return msgspec.json.decode(whole, type=kind, strict=False)
