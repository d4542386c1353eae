"""Widgets, plots, reports and rich reprs. Each name is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from intact_lab.notebook import plots
    from intact_lab.notebook.attack_view import AttackView
    from intact_lab.notebook.consent_panel import ConsentPanel
    from intact_lab.notebook.explorer import Explorer
    from intact_lab.notebook.provenance_graph import ProvenanceGraph
    from intact_lab.notebook.reports import report
    from intact_lab.notebook.stepper import Stepper
    from intact_lab.notebook.workbench import Workbench

__all__ = [
    "AttackView",
    "ConsentPanel",
    "Explorer",
    "ProvenanceGraph",
    "Stepper",
    "Workbench",
    "plots",
    "report",
]

_HOMES = {
    "AttackView": "attack_view",
    "ConsentPanel": "consent_panel",
    "Explorer": "explorer",
    "ProvenanceGraph": "provenance_graph",
    "Stepper": "stepper",
    "Workbench": "workbench",
    "plots": "plots",
    "report": "reports",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_HOMES[name]}")
    return module if name == "plots" else getattr(module, name)
