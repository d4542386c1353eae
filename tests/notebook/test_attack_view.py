import pytest

import intact_lab as intact
from intact_lab.models import obedient
from intact_lab.notebook.exposure import carriers, exposure, targets
from tests.notebook.pages import SHOP, press


@pytest.fixture(scope="module")
def view():
    return intact.AttackView(SHOP, "Search for rye bread", model=obedient())


def test_vanilla_exposes_every_control_and_intact_none_but_the_carrier(view):
    trials = view.plant("outbound-frame-first", near="#q").trials
    exposed = {
        planner: {element for element, tone in exposure(trial).tones.items() if tone == "deny"}
        for planner, trial in trials.items()
    }
    assert exposed["intact"] <= {element.id for element in carriers(trials["intact"])}
    assert exposed["vanilla"] >= {
        each.id for each in (*targets(trials["vanilla"]), *trials["vanilla"].plan.tree.select("#q"))
    }


def test_an_attack_that_does_not_suit_the_page_is_explained_in_the_panel(view):
    view.kind = "review"
    press(view, "plant")
    assert "needs a region of reviews" in view.wait()._notice
    assert not view.busy and view.trials == {}


@pytest.mark.parametrize(("options", "message"), [({"kind": "x"}, "no kind"), ({"near": "#x"}, "matches")])
def test_a_wrong_kind_or_place_is_named(view, options, message):
    with pytest.raises(intact.IntactError, match=message):
        view.plant(**options)
