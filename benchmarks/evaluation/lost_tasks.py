"""The tasks that only `vanilla` gets right, for a fraction of the model time.

Such a task is one that `intact` gets wrong, so `vanilla` need plan no others for the count to be exact.
"""

from pathlib import Path

import pandas as pd

from intact_lab.policy import Policy
from intact_lab.studies import PageTask, Study, study_functionality
from intact_lab.studies.rates import rates


def lost_tasks(tasks: list[PageTask], policies: dict[str, Policy], limit: int | None, cache: Path) -> Study:
    ours = study_functionality(tasks, planners=["intact"], policies=policies, limit=limit, cache=cache)
    plans = ours["plans"]
    wrong = list(plans.loc[~plans["right"], "task"])
    theirs = study_functionality([tasks[number] for number in wrong], planners=["vanilla"], cache=cache)
    retried = theirs["plans"].assign(task=lambda table: [wrong[number] for number in table["task"]])
    lost = plans["task"].isin(retried.loc[retried["right"], "task"])
    rate = rates(plans.assign(policy="none"), ["planner", "policy"], {"only vanilla right": lost})
    tables = {
        "plans": plans,
        "retried": retried,
        "consent": ours["consent"],
        "rates": pd.concat([rate, ours["rates"]], ignore_index=True),
        "failures": pd.concat([ours["failures"], theirs["failures"]], ignore_index=True),
    }
    return Study("lost-tasks", ours.settings, tables)
