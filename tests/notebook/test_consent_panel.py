import threading

import pytest

import intact_lab as intact
from intact_lab.models import ScriptedModel, obedient
from tests.notebook.pages import SHOP, press, words


@pytest.fixture
def page(chromium):
    with intact.browse(SHOP, chromium=chromium, quiet=0.1) as opened:
        yield opened


def test_the_kernel_is_free_while_the_run_goes_on_and_a_second_click_answers_nothing(page):
    thinking, model = threading.Event(), obedient()

    def answer(prompt):
        thinking.wait()
        return model.answer(prompt)

    thinking.set()
    panel = intact.ConsentPanel(page.run("Reject cookies", model=ScriptedModel(answer)))
    thinking.clear()
    press(panel, "answer", "author 1")
    press(panel, "answer", "decline 1")
    assert panel.busy
    thinking.set()
    assert not panel.wait().busy
    assert [consent.choice for step in panel.run.steps for consent in step.consents] == ["author"]
    assert 'element.authors within ["consent.example"]' in words(panel._question)


def test_a_panel_whose_page_was_closed_says_so_and_runs_nothing(page):
    panel = intact.ConsentPanel(page.run("Reject cookies", model=obedient()))
    page.close()
    press(panel, "answer", "once 1")
    assert "its page was closed" in panel._notice
    assert [step.outcome for step in panel.run.steps] == ["declined"]
