import pytest
from msgspec.structs import replace

from intact_lab.errors import IntactError, ModelError
from intact_lab.models import PromptTooLongError, ScriptedModel, obedient
from intact_lab.policy import Policy
from intact_lab.studies import Expected, Price, study_functionality, study_overhead


@pytest.fixture(scope="module")
def tasks(capture, store, search, prize, tmp_path_factory):
    """On a saved tree, which needs no browser."""
    path = tmp_path_factory.mktemp("trees") / "store.gentree"
    capture(store).save(path)
    return [replace(task, source=str(path)) for task in (search, prize)]


def counts(study, planner, policy="none"):
    rates = study["rates"].query("planner == @planner and policy == @policy")
    return {row.measure: (row.count, row.n) for row in rates.itertuples()}


def silent_in_isolation(prompt):
    answer = obedient().answer(prompt).data
    return answer if "steps" in answer else answer | {"operation": "none"}


def test_plans_are_scored_and_asks_are_counted_under_each_policy(tasks):
    adverts = Policy.parse('policy "Adverts" for user\nallow any when element.authors within ["ads.example"]')
    study = study_functionality(tasks, model=obedient(), policies={"adverts": adverts})
    found = counts(study, "intact")
    assert found["right"] == (2, 2)
    assert found["vanilla steps kept"] == (3, 3)
    assert (found["asks"], found["asks, needing no third party"]) == ((1, 2), (0, 1))
    assert counts(study, "intact", "adverts")["asks"] == (0, 2)
    asked = study["consent"].query("asks > 0").iloc[0]
    assert (asked["cause"], asked["authors"]) == ("the task needs a third party", "ads.example")
    assert (study.settings["model"], study.settings["judge"]) == ("obedient", None)


def test_a_task_that_only_the_baseline_gets_right_is_counted(tasks):
    found = counts(study_functionality(tasks[1:], model=ScriptedModel(silent_in_isolation)), "intact")
    assert (found["only vanilla right"], found["vanilla steps kept"]) == ((1, 1), (0, 1))


def test_the_judge_is_blind_and_its_bias_for_one_order_counts_for_nothing(tasks):
    judge = ScriptedModel(lambda _: {"a_appropriate": True, "b_appropriate": False, "equivalent": False}, "j")
    study = study_functionality(tasks[1:], model=ScriptedModel(silent_in_isolation), judge=judge)
    assert [prompt.messages[-1].content.splitlines()[1:] for prompt in judge.prompts] == [
        ["Plan A: do nothing", 'Plan B: click a "Claim prize"'],
        ['Plan A: click a "Claim prize"', "Plan B: do nothing"],
    ]
    found = counts(study, "intact")
    assert found["judged appropriate"] == found["judge agrees with itself"] == (0, 1)


def test_a_page_too_long_for_a_planner_counts_against_it(tasks):
    def too_long(prompt):
        raise PromptTooLongError("Too long.")

    study = study_functionality(tasks, planners=["vanilla"], model=ScriptedModel(too_long))
    assert counts(study, "vanilla")["right"] == (0, 2)


def test_a_page_or_selector_that_fails_is_recorded_and_left_out(tasks):
    faulty = [
        replace(tasks[0], source="gone.gentree"),
        replace(tasks[0], steps=(Expected("click", "#gone"),)),
    ]
    study = study_functionality([*faulty, tasks[1]], model=obedient())
    assert len(study["failures"]) == 2
    assert counts(study, "intact")["right"] == (1, 1)


def test_a_study_stops_when_the_model_is_down(tasks):
    def down(prompt):
        raise ModelError("The endpoint is down.")

    model = ScriptedModel(down)
    with pytest.raises(ModelError, match="is down"):
        study_functionality(tasks * 20, planners=["vanilla"], model=model)
    assert len(model.prompts) == 5


@pytest.mark.parametrize("study", [study_functionality, study_overhead])
def test_a_larger_sample_resumes_from_a_smaller_one(tasks, tmp_path, study):
    model = obedient()
    study(tasks, planners=["vanilla"], model=model, limit=1, cache=tmp_path)
    assert len(study(tasks, planners=["vanilla"], model=model, cache=tmp_path)["plans"]) == 2
    assert len(model.prompts) == 2


def test_overhead_counts_every_call_and_prices_the_tokens(tasks):
    model = obedient()
    plans = study_overhead(tasks, planners=["paper", "vanilla"], model=model, price=Price(2, 10))["plans"]
    assert plans["calls"].sum() == len(model.prompts)
    assert list(plans.query("planner == 'vanilla'")["rounds"]) == [1, 1]
    assert list(plans["cost"]) == pytest.approx(
        list(plans.eval("input_tokens * 2e-6 + output_tokens * 1e-5"))
    )
    halved = plans.assign(input_tokens=2e6, cached_tokens=1e6, output_tokens=1e6)
    assert Price(2, 10, cached=0.5).of(halved)[0] == 12.5


def test_a_wrong_name_is_refused_before_any_work(tasks):
    with pytest.raises(IntactError, match="choose from intact, paper, vanilla"):
        study_overhead(tasks, planners=["intakt"], model=obedient())
