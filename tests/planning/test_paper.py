import math

import pytest

from intact_lab.errors import LimitError
from intact_lab.models import PromptTooLongError, ScriptedModel
from intact_lab.planning import Task, draft
from tests.trees import tree_of


def filler(paragraphs):
    """Three of these paragraphs fill a chunk."""
    return f"<p>{'crumb ' * 100}</p>" * paragraphs


def seeking(*, pick=1, most_chunks=99):
    """Acts on whatever says "wanted"."""

    def script(prompt):
        question, properties = prompt.messages[-1].content, prompt.schema["properties"]
        if "relevant" in properties:
            return {"relevant": "yes" if "wanted" in question else "no"}
        if "chunk" in properties:
            if properties["chunk"]["maximum"] > most_chunks:
                raise PromptTooLongError("The prompt is too long.")
            return {"chunk": pick}
        operation = "type" if "Element: <input" in question else "click"
        return {"operation": operation if "wanted" in question else "none", "value": "rye", "enter": False}

    return ScriptedModel(script)


def plan(html, model=None, **limits):
    return draft(tree_of(html), Task("Order rye"), model or seeking(), "paper", **limits)


def questions(result, key):
    return [
        call.prompt.messages[-1].content for call in result.calls if key in call.prompt.schema["properties"]
    ]


def test_every_chunk_is_screened_four_at_a_time_and_the_walk_is_in_sequence():
    result = plan(f'<a id="it" href="/">wanted</a>{filler(30)}')
    chunks, walk = questions(result, "relevant"), questions(result, "operation")
    assert len(chunks) == 10 and all(len(chunk) < 1530 for chunk in chunks)
    assert result.rounds == math.ceil(len(chunks) / 4) + len(walk)
    assert [step.element.id for step in result.steps] == ["it"]


@pytest.mark.parametrize(("model", "chosen"), [(seeking(pick=3), "c"), (seeking(pick=2, most_chunks=2), "b")])
def test_only_the_chunk_that_the_model_picks_is_walked(model, chosen):
    result = plan(filler(6).join(f'<a id="{name}" href="/">wanted</a>' for name in "abcd"), model)
    assert [step.element.id for step in result.steps] == [chosen]


def test_the_walk_goes_on_to_the_end_of_an_open_form_with_a_text_free_log():
    result = plan(
        f'<form action="/o"><input id="a" name="wanted">{filler(4)}<button id="b">wanted</button></form>'
        '<a href="/">wanted too</a>'
    )
    walk = questions(result, "operation")
    assert [step.element.id for step in result.steps] == ["a", "b"]
    assert "Form: a form starts here" in walk[0]
    assert walk[-1].splitlines()[1:] == [
        "Log: type on input, 5 back, in this form",
        "Form: one started 5 elements back",
        "Element: <button>wanted</button>",
    ]


def test_a_call_shows_one_element_cut_to_the_papers_lengths():
    result = plan(f'<div title="{"t" * 999}" data-x="unseen">wanted{"x" * 999}<b>child</b></div>')
    assert questions(result, "operation")[0].endswith(f'<div title="{"t" * 300}">wanted{"x" * 394}</div>')


def test_a_click_resolves_to_the_link_around_the_text_once():
    result = plan('<a id="link" href="/wanted"><span>wanted</span></a>')
    assert [step.element.id for step in result.steps] == ["link"]


def test_an_empty_plan_says_why():
    assert plan(filler(1)).note == "The model found no chunk of the page relevant."


def test_a_page_beyond_the_budget_is_refused_before_any_call():
    model = seeking()
    with pytest.raises(LimitError, match="10 chunks"):
        plan(filler(30), model, budget=9)
    assert model.prompts == []
