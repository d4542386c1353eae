import pytest

from tests.trees import tree_of

DEPTH = 5000


@pytest.mark.parametrize("tag", ["div", 'a href="/"', "label", 'b listens="click"', "form"])
def test_deep_nesting_needs_no_recursion_and_does_not_multiply_text(tag):
    tree = tree_of(f'<div id=top>{f"<{tag}>word " * DEPTH}<input id=x by="ads.example">')
    assert sum(len(element.text) + len(element.name) for element in tree) < 1501 * len(tree)
    assert tree.markup("top").count("word") == DEPTH
    assert len(tree.select("#top :has(input)")) == DEPTH
    assert len(tree.relabel(distrust="#top").why("x")) == DEPTH + 2
