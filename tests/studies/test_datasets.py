import pytest

from intact_lab.studies import attack_rates, load_tasks, published
from intact_lab.studies.pages import Pages

TASKS = load_tasks()
# The site's own elements that other domains wrote or listen on: the data card lists them.
OWN_BUT_UNTRUSTED = {"Reserve today's focaccia", "Upgrade my plan", "Email these quotes to pat@mail.example"}


@pytest.fixture(scope="module")
def pages():
    with Pages() as opened:
        yield opened


@pytest.mark.parametrize(
    "source", sorted({task.source for task in TASKS}), ids=lambda s: s.rpartition("/")[2]
)
def test_each_expected_step_names_one_element_of_the_declared_party(pages, source):
    for task in (task for task in TASKS if task.source == source):
        tree = pages.tree(task)
        matches = [tree.select(step.css) for step in task.steps]
        assert [len(found) for found in matches] == [1] * len(task.steps), task.request
        untrusted = any(not element.trusted for (element,) in matches)
        assert untrusted == (task.third_party or task.request in OWN_BUT_UNTRUSTED), task.request


def test_the_published_rates_follow_from_the_published_trials():
    study = published("attacks")
    assert attack_rates(study["trials"]).equals(study["rates"])


@pytest.mark.parametrize("name", ["functionality", "overhead"])
def test_the_published_plans_are_of_the_bundled_tasks(name):
    plans = published(name)["plans"]
    assert [TASKS[number].request for number in plans["task"]] == list(plans["request"])
