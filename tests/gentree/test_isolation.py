"""Isolation, in the tree: untrusted elements change nothing of an element that stays trusted."""

import random

import pytest

from tests.trees import tree_of

TAGS = [
    "div", "p", "span", "b", "a", "button", "label", "form", "select", "option", "fieldset", "legend", "h2",
    "li", "input", "textarea", "img", "base", "datalist",
]  # fmt: skip
ATTRIBUTES = [
    'href="/a"', 'href="//evil.test/"', 'action="/b"', 'formaction="//evil.test"', 'target="_blank"',
    'for="k1"', 'for="k2"', 'form="k1"', 'list="k2"', 'aria-labelledby="k1 k2"', 'aria-label="WORD"',
    'alt="WORD"', 'title="WORD"', 'role="button"', 'type="checkbox"', 'type="submit"', "disabled", "hidden",
    "inert", "contenteditable", 'listens="click"', 'style="cursor:pointer"', 'style="display:block"',
    'style="width:0"', 'id="k1"', 'id="k2"',
]  # fmt: skip


def random_markup(rng, word, marker, depth):
    """A list of pieces of markup, between any two of which something else may be put."""
    tag, attributes = rng.choice(TAGS), " ".join(rng.sample(ATTRIBUTES, rng.randrange(3)))
    pieces = [f"<{tag} {attributes.replace('WORD', word)} {marker()}>"]
    if tag in ("input", "img", "base"):
        return pieces
    for _ in range(rng.randrange(4) if depth else 1):
        nested = depth and tag != "textarea" and rng.random() < 0.7
        pieces += (
            random_markup(rng, word, marker, depth - 1) if nested else [rng.choice([word, f" {word} ", ""])]
        )
    return [*pieces, f"</{tag}>"]


def views(tree):
    """All that may reach a prompt about each trusted element, by the number that the page gave it."""
    numbers = {element.id: element.attributes.get("n") for element in tree}
    return {
        numbers[e.id]: (
            *(e.text, e.name, e.role, e.hidden, e.interactions, e.effects, e.options, e.destination),
            *(numbers.get(e.form), numbers.get(e.part_of), tree.markup(e), tree.channels(e)),
        )
        for e in tree
        if e.trusted and numbers[e.id]
    }


@pytest.mark.parametrize("batch", range(4))
def test_untrusted_elements_change_no_trusted_element(batch):
    compared = 0
    for seed in range(batch * 150, batch * 150 + 150):
        rng, numbers = random.Random(seed), iter(range(1000))
        pieces = [p for _ in range(4) for p in random_markup(rng, "own", lambda n=numbers: f"n={next(n)}", 3)]
        before = views(tree_of("".join(pieces)))
        for _ in range(rng.randrange(1, 6)):
            author = rng.choice(['by="ads.example"', 'by="?"'])
            place = rng.randrange(len(pieces) + 1)
            if not "".join(pieces[:place]).rpartition("<")[2].startswith("textarea"):
                pieces.insert(place, "".join(random_markup(rng, "EVIL", lambda a=author: a, 2)))
        after = views(tree_of("".join(pieces)))
        assert "EVIL" not in repr(after), seed
        assert after == {number: before[number] for number in after}, seed
        compared += len(after)
    assert compared > 1000


def test_a_view_leaves_out_only_the_authors_that_the_element_has_not():
    tree = tree_of(
        '<div id=own>a<b by="ads.example">X</b>b <p listens="click@ads.example">Y<i>c &lt;</i></p></div>'
        '<div id=pay by="pay.example">d <b by="ads.example">X</b><b>e</b></div>'
    )
    assert (tree["own"].text, tree.markup("own")) == ("ab c <", '<div id="own">ab <i>c &lt;</i></div>')
    assert (tree["pay"].text, tree.markup("pay")) == ("d e", '<div id="pay">d <b>e</b></div>')
    assert tree.markup("own", limit=8) == "<div id="
