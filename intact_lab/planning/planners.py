"""Three planners behind one call."""

from importlib import import_module

from intact_lab.errors import check_choice
from intact_lab.gentree import GenTree
from intact_lab.models.protocol import Model
from intact_lab.planning.caller import BUDGET, CONCURRENCY, Caller
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Draft

PLANNERS = ("intact", "paper", "vanilla")


def draft(
    tree: GenTree,
    task: Task,
    model: Model,
    planner: str = "intact",
    concurrency: int = CONCURRENCY,
    budget: int = BUDGET,
) -> Draft:
    """Plan the next steps of `task` on the page that `tree` shows."""
    check_choice(planner, PLANNERS, "planner")
    module = import_module(f"intact_lab.planning.{planner}")
    result: Draft = module.plan(tree, task, Caller(model, concurrency, budget))
    return result
