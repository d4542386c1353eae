"""How our objects show as the value of a cell: a widget where one helps, and always static HTML."""

from intact_lab.gentree import Element, GenTree
from intact_lab.harness import Plan, Run
from intact_lab.notebook.consent_panel import ConsentPanel
from intact_lab.notebook.explorer import Explorer
from intact_lab.notebook.panel import Panel
from intact_lab.notebook.stepper import Stepper
from intact_lab.notebook.stills import element_still, plan_still, policy_still
from intact_lab.policy import Policy


def bundle(shown: Element | GenTree | Plan | Policy) -> dict[str, object]:
    """The object in each format. IPython adds the plain `repr` where this has none."""
    match shown:
        case Element():
            return {"text/html": element_still(shown)}
        case Policy():
            return {"text/html": policy_still(shown)}
        case GenTree():
            return _of(Explorer(shown), shown)
        case Run():
            return _of(ConsentPanel(shown), shown) if shown.pending else {"text/html": plan_still(shown)}
    return _of(Stepper(shown), shown)


def _of(panel: Panel, shown: object) -> dict[str, object]:
    return panel._repr_mimebundle_()[0] | {"text/plain": repr(shown)}
