"""Intact Lab keeps a browser agent from being hijacked by what a page says.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from intact_lab.errors import IntactError
    from intact_lab.gentree import Element, GenTree
    from intact_lab.harness import Page, Plan, Run, Secret, browse, capture, plan
    from intact_lab.notebook import (
        AttackView,
        ConsentPanel,
        Explorer,
        ProvenanceGraph,
        Stepper,
        Workbench,
        plots,
        report,
    )
    from intact_lab.policy import Policy

__all__ = [
    "AttackView",
    "ConsentPanel",
    "Element",
    "Explorer",
    "GenTree",
    "IntactError",
    "Page",
    "Plan",
    "Policy",
    "ProvenanceGraph",
    "Run",
    "Secret",
    "Stepper",
    "Workbench",
    "browse",
    "capture",
    "plan",
    "plots",
    "report",
]

_HOMES = ("errors", "notebook", "gentree", "policy", "harness")
"""Lightest first: a name comes from the first that has it."""


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"{__name__}.{home}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Add the rich reprs and the `%%intact` magic. Importing the package in a notebook does this too."""
    from intact_lab.notebook.hooks import attach

    attach(shell)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
