import random
from xml.etree import ElementTree

import cssselect2
import pytest

from intact_lab.errors import IntactError
from intact_lab.gentree import check_selector
from tests.trees import tree_of

PAGE = (
    '<div id=box><a id=link href="/">a</a><button id=ad by="ads.example" hidden>b</button></div>'
    '<iframe id=frame src="//pay.example"><html id=inner><input id=card type=TEXT></html></iframe>'
    "<x-y id=host><template shadowrootmode=closed><input id=deep></template></x-y>"
)


def ids(elements):
    return [element.id for element in elements]


def test_finding_and_walking():
    tree = tree_of(PAGE)
    assert ids(tree.find(party="third", hidden=False, interaction="type")) == ["card"]
    assert ids(tree.find(author="www.ads.example")) == ["ad"]
    assert ids(tree.find(effect="navigate", css="#box *")) == ["link"]
    assert ids(tree.select("#frame [type=text], #host input")) == ["card", "deep"]
    assert ids(tree.children("box")) == ["link", "ad"]
    assert ids(tree.ancestors("card"))[:2] == ["inner", "frame"]
    assert ("card" in tree, "gone" in tree, tree.matches(tree["ad"], "div > [hidden]")) == (True, False, True)


def test_a_wrong_question_gets_a_clear_answer():
    tree = tree_of(PAGE)
    with pytest.raises(IntactError, match="'thrid' is no party: use first, third, unknown"):
        tree.find(party="thrid")
    with pytest.raises(KeyError, match=r"^This tree has no element 'gone'"):
        tree["gone"]


BROKEN = ["", "#", "a >", "a,,b", "[a=", ":nth-child(x)", ":not()", ":is(a >)", ":has()"]
UNSUPPORTED = ["a::before", ":hover", ":lang(en)", "a|b", ":is(:hover)", "a " * 2000, ":not(" * 2000]


@pytest.mark.parametrize("css", BROKEN + UNSUPPORTED, ids=lambda css: css[:20])
def test_a_bad_selector_is_refused_even_where_nothing_would_match(css):
    with pytest.raises(IntactError, match="CSS selector"):
        check_selector(css)


SIMPLE = [
    "p", "b", "*", ".k", "p.k", "[class]", "[class^=k]", "[class~=j]", '[class*=" "]', "[class$=K i]",
    "p:first-child", "p:last-child", "b:only-child", "p:last-of-type", "b:nth-child(2n+1)",
    "p:nth-last-child(-n+2)", "b:nth-of-type(2)", ":empty", ":not(.k, b)", ":is(p b, .j)", ":has(> b)",
    ":has(.k)", ":has(+ p)", ":has(~ .j)",
]  # fmt: skip


def test_selectors_agree_with_a_reference_matcher():
    rng, numbers = random.Random(7), iter(range(10_000))

    def markup(depth):
        tag, classes = rng.choice("pb"), rng.choice(["", ' class="k"', ' class="j k"'])
        inner = "".join(markup(depth - 1) for _ in range(rng.randrange(4) if depth else 0))
        return f'<{tag} id="n{next(numbers)}"{classes}>{inner}</{tag}>'

    html = f'<html id="root">{"".join(markup(3) for _ in range(8))}</html>'
    tree, reference = tree_of(html), cssselect2.ElementWrapper.from_html_root(ElementTree.fromstring(html))
    for _ in range(400):
        css = rng.choice(SIMPLE) + "".join(
            f" {rng.choice(' >+~')} {rng.choice(SIMPLE)}" for _ in range(rng.randrange(3))
        )
        assert ids(tree.select(css)) == [match.id for match in reference.query_all(css)], css


def test_a_diff_follows_ids_and_ignores_layout():
    before = tree_of('<html id=r><p id=a style="top:5px"></p><p id=b></p><input id=c></html>')
    after = tree_of(
        '<html id=r><p id=a></p><input id=c changed="ads.example value" value=1><p id=d></p></html>'
    )
    diff = before.diff(after)
    assert (ids(diff.added), ids(diff.removed)) == (["d"], ["b"])
    assert {change.after.id: change.fields for change in diff.changed} == {
        "a": ("attributes",),
        "c": ("attributes", "party", "authors", "value"),
    }
    assert not before.diff(before)


@pytest.mark.parametrize("css", ["a|", ":nth-child(+)", "p:has(:nth-child(2n +))"])
def test_a_selector_that_stops_short_is_refused(css):
    with pytest.raises(IntactError, match="not a valid CSS selector"):
        check_selector(css)


def test_a_jumbled_selector_selects_or_is_refused_in_one_line():
    pieces = [*'a*#.[]="():,>+~|\\ \0', "^=", "not(", "is(", "has(", "nth-child(", "2n", "-n", "9" * 5000]
    tree, chance, refusals = tree_of("<p id=a><a class=a>b</a></p>"), random.Random(0), []
    for _ in range(3000):
        try:
            tree.select("".join(chance.choices(pieces, k=chance.randint(1, 6))))
        except IntactError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 3000
    assert all(each.isprintable() and len(each) < 600 for each in refusals)
