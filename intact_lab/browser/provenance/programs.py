"""The two programs that run in every frame, joined from their files."""

import json
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_PAGE = """natives tell shared stack origins calls svg surface listeners callbacks evaluation relays delegates
start"""
_LEDGER = "dom traces history code labels written changes documents fields generated scene reader start"


@cache
def _joined(folder: str, names: str) -> str:
    files = [_FOLDER / "channel.js", *(_FOLDER / folder / f"{name}.js" for name in names.split())]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _program(folder: str, names: str, secret: str) -> str:
    # One scope, so that the files share their names with each other and not with the page.
    return f'(SECRET => {{"use strict";\n{_joined(folder, names)}}})({json.dumps(secret)})'


def wrappers(secret: str) -> str:
    """For the page's own world."""
    return _program("page", _PAGE, secret)


def ledger(secret: str) -> str:
    """For the isolated world. It must run first."""
    return _program("ledger", _LEDGER, secret)
