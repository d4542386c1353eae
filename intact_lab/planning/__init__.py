"""From a GenTree and a request to steps. Nothing here touches a browser."""

from intact_lab.planning.caller import BUDGET, CONCURRENCY
from intact_lab.planning.planners import PLANNERS, draft
from intact_lab.planning.reading import read_value
from intact_lab.planning.task import Task
from intact_lab.planning.trace import Call, Draft

__all__ = ["BUDGET", "CONCURRENCY", "PLANNERS", "Call", "Draft", "Task", "draft", "read_value"]
