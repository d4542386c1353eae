import pytest

import intact_lab as intact
from intact_lab.models import obedient
from intact_lab.notebook.stops import stops_of
from intact_lab.planning import PLANNERS
from tests.notebook.pages import words


@pytest.mark.parametrize("planner", PLANNERS)
def test_every_call_and_step_has_one_stop_that_shows_the_whole_prompt(market, planner, tmp_path):
    intact.plan(market, "Search for rye bread", planner=planner, model=obedient()).save(tmp_path / "p.plan")
    plan = intact.Plan.load(tmp_path / "p.plan")
    stepper, stops = intact.Stepper(plan), stops_of(plan)
    assert sum(stop.call is not None for stop in stops) == plan.calls
    assert [step for stop in stops for step in stop.steps] == plan.steps != []
    for stepper.index, stop in enumerate(stops):
        for message in stop.call.prompt.messages if stop.call else ():
            assert " ".join(message.content.split()) in words(stepper._detail)


def test_the_index_stays_within_the_plan(market):
    stepper = intact.Stepper(intact.plan(market, "Search for rye bread", model=obedient()))
    stepper.index = 999
    assert stepper.index == len(stops_of(stepper.plan)) - 1


def test_a_plan_with_no_calls_says_why(market):
    plan = intact.Plan(request="Do it", planner="intact", model="m", tree=market, note="Nothing fits.")
    assert "Nothing fits." in intact.Stepper(plan)._detail
