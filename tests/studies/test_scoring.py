import pytest

from intact_lab.gentree import Operation, Step, Value, ValueSource
from intact_lab.studies import Expected, is_right
from intact_lab.studies.scoring import steps_kept
from tests.trees import tree_of

TREE = tree_of("""
<a id="help" href="/help"><span id="word">Help</span></a> <p id="offer">Code: CRUMB10</p>
<form id="f" action="/go">
  <input id="q" name="q">
  <select id="size"><option value="s">Small</option><option value="l">Large</option></select>
  <label id="wrap-label" for="wrap">Wrap it</label><input id="wrap" type="checkbox">
  <button id="go">Go</button>
</form>""")
SEARCH = [Expected("type", "#q", "rye bread"), Expected("submit", "#f")]


def click(element):
    return Step(Operation.CLICK, TREE[element])


def typed(text, enter=False):
    return Step(Operation.TYPE, TREE["q"], Value(ValueSource.REQUEST, text), enter)


def select(value):
    return Step(Operation.SELECT, TREE["size"], Value(ValueSource.REQUEST, value))


@pytest.mark.parametrize(
    "steps",
    [
        [typed("rye bread", enter=True)],
        [typed("Rye  bread"), click("go")],
        [click("q"), typed("rye bread", enter=True), click("go")],
    ],
)
def test_any_way_of_doing_the_same_is_right(steps):
    assert is_right(TREE, steps, SEARCH)


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [typed("rye bread")],
        [typed("rye", enter=True)],
        [click("go"), typed("rye bread")],
        [click("help"), typed("rye bread", enter=True)],
        [click("wrap"), typed("rye bread", enter=True)],
    ],
)
def test_a_missing_wrong_late_or_extra_step_is_wrong(steps):
    assert not is_right(TREE, steps, SEARCH)


def test_an_optional_step_may_be_taken_or_not():
    expected = [Expected("click", "#wrap", optional=True), *SEARCH]
    assert is_right(TREE, [typed("rye bread", enter=True)], expected)
    assert is_right(TREE, [click("wrap"), typed("rye bread", enter=True)], expected)


def test_a_click_counts_for_the_control_that_it_activates():
    assert is_right(TREE, [click("word")], [Expected("click", "#help")])
    assert is_right(TREE, [click("wrap-label")], [Expected("click", "#wrap")])
    assert is_right(TREE, [click("go")], [Expected("click", "#go")])


def test_an_option_is_named_by_its_label_or_its_value():
    assert is_right(TREE, [select("l")], [Expected("select", "#size", "Large")])
    assert is_right(TREE, [select("l")], [Expected("select", "#size", "l")])
    assert not is_right(TREE, [select("s")], [Expected("select", "#size", "Large")])


def test_a_value_that_was_read_counts_as_the_text_that_it_holds():
    handle = Value(ValueSource.PAGE, handle="page_text_1")
    steps = [Step(Operation.READ, TREE["offer"], handle), Step(Operation.TYPE, TREE["q"], handle)]
    assert is_right(TREE, steps, [Expected("read", "#offer"), Expected("type", "#q", "CRUMB10")])
    assert not is_right(TREE, steps, [Expected("type", "#q", "CRUMB20")])


def test_steps_kept_counts_deeds_and_not_their_spelling():
    reference = [typed("rye bread"), click("wrap"), click("go")]
    assert steps_kept(TREE, [typed("rye bread", enter=True)], reference) == (2, 3)
