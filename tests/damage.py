"""Seeded ways to damage a file: in its bytes, or in its JSON so that it still parses."""

import copy
import gzip
import json

AWKWARD_TEXTS = [
    "",
    " ",
    "\x00",
    "\x1b[2J",
    "\u202e",
    "\ud800",
    "é" * 300,
    "../x",
    "/",
    "https://[",
    "about:blank",
]
AWKWARD_NUMBERS = [0, -1, 2**31, 2**64, 10**400, 1e-320, 1e308, -1e308, -0.5]
_ANYTHING = [None, True, [], {}, [[]], "a", 1]
_BYTES = [
    b"\x00",
    b"\xff",
    b'"',
    b"\n",
    b"\r",
    b",",
    b"[" * 3000,
    b"9" * 5000,
    b"\xef\xbb\xbf",
    b"\\u0000",
    b"#",
]


def in_bytes(chance, content):
    content = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at, donor = chance.randint(0, len(content)), chance.randint(0, len(content))
        pieces = [chance.randbytes(1), chance.choice(_BYTES), content[donor : donor + chance.randint(0, 30)]]
        length = chance.choices([0, 1, 8, len(content)], [3, 10, 3, 1])[0]
        content[at : at + length] = chance.choice(pieces)
    return bytes(content)


def in_json(chance, content):
    if chance.random() < 0.1:
        return in_bytes(chance, content)
    root = json.loads(content)
    places = list(_places(root))
    for holder, key in chance.sample(places, chance.randint(1, 3)):
        old = holder[key]
        # A value of the same field or type gets past the decoder, to the code that relies on it.
        kin = [other[at] for other, at in places if at == key]
        alike = {str: AWKWARD_TEXTS, int: AWKWARD_NUMBERS, float: AWKWARD_NUMBERS, bool: [not old]}
        if isinstance(old, list | dict):
            parts = list(old.items() if isinstance(old, dict) else old)
            alike[type(old)] = [type(old)(each) for each in ([], parts[1:], parts[::-1], parts * 2)]
        choices = chance.choices([kin, alike.get(type(old), AWKWARD_TEXTS), _ANYTHING], [4, 5, 1])[0]
        holder[key] = copy.deepcopy(chance.choice(choices))
    return json.dumps(root).encode()


def in_saved_record(chance, content):
    if chance.random() < 0.1:
        return in_bytes(chance, content)
    return gzip.compress(in_json(chance, gzip.decompress(content)))


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
