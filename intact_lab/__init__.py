"""Intact Lab keeps a browser agent from being hijacked by what a page says.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from intact_lab.errors import IntactError
    from intact_lab.gentree import Element, GenTree
    from intact_lab.harness import Page, Plan, Run, Secret, browse, capture, plan
    from intact_lab.policy import Policy

__all__ = [
    "Element",
    "GenTree",
    "IntactError",
    "Page",
    "Plan",
    "Policy",
    "Run",
    "Secret",
    "browse",
    "capture",
    "plan",
]

_HOMES = ("errors", "gentree", "policy", "harness")
"""Lightest first: a name comes from the first that has it."""


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"{__name__}.{home}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
