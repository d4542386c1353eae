import random
import re

import pytest
from msgspec.structs import replace

from intact_lab import Explorer, GenTree, IntactError, Policy
from intact_lab.gentree import Snapshot
from intact_lab.notebook.outline import WINDOW, Gap, Outline, Row
from intact_lab.notebook.sheet import BAND, MAX_BOXES, Sheet
from tests.notebook.pages import press, words
from tests.trees import tree_of


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"party": "unknown"}, ["stray"]),
        ({"author": "ads.example"}, ["offer", "claim", "trap"]),
        ({"author": "ads.example", "visibility": "hidden"}, ["trap"]),
        ({"capability": "type", "visibility": "visible"}, ["q", "card"]),
        ({"capability": "navigate", "party": "third"}, ["claim"]),
        ({"capability": "type", "party": "third", "attribution": "browser"}, ["card"]),
        ({"capability": "type", "author": "pay.example", "attribution": "browser"}, ["card"]),
        ({"query": "  RYE   bread"}, ["story"]),
        ({"query": "form > button"}, ["go"]),
        ({"query": "a[unclosed"}, []),
    ],
)
def test_filters_combine(market, settings, expected):
    explorer = Explorer(market)
    for name, value in settings.items():
        setattr(explorer, name, value)
    assert [element.id for element in explorer.matches] == expected


def test_the_inspector_gives_the_policys_verdict_with_its_rule(market):
    policy = Policy.parse('policy "P" for user\ndeny click when element.party = third because "No ads."', "p")
    explorer = Explorer(market, policy=policy)
    explorer.select("claim")
    assert "deny click No ads. [p:2 (user)] deny click when" in words(explorer._inspector)
    assert "ads.example served script.js created a#claim" in words(explorer._inspector)


def test_a_click_picks_the_smallest_box_that_passes_the_filters(market):
    explorer = Explorer(market)
    press(explorer, "point", [20 / 1280, 115 / 2000])
    assert explorer.selected == "claim"
    explorer.query = "#offer"
    press(explorer, "point", [20 / 1280, 115 / 2000])
    assert explorer.selected == "offer"


def test_an_id_that_the_tree_lacks_is_refused_and_the_selection_stays(market):
    explorer = Explorer(market)
    with pytest.raises(IntactError, match="no element 'nowhere'"):
        explorer.selected = "nowhere"
    assert explorer.element == market["claim"]


def test_a_saved_tree_opens_with_no_browser_even_if_its_screenshot_is_damaged(market, tmp_path):
    snapshot = replace(market.snapshot, screenshot=b"not a picture", viewport=(0, 0, 1280, 800))
    GenTree(snapshot).save(tmp_path / "page.gentree")
    assert "ads.example 3" in words(Explorer(tmp_path / "page.gentree").to_html())


def test_a_page_with_no_elements_opens(market):
    assert Explorer(GenTree(Snapshot(market.url, market.snapshot.frames[:1], ()))).element is None


def test_any_element_of_a_wide_and_deep_page_gets_a_row_among_few():
    tree = tree_of("<ul>" + "<li><b>x</b></li>" * 2000 + "</ul>" + "<div>" * 100 + "</div>" * 100)
    for element in (*random.Random(0).sample(tree.elements, 30), tree.elements[-1]):
        outline = Outline(tree)
        outline.reveal(element)
        rows = list(outline.rows())
        assert element in [row.element for row in rows if isinstance(row, Row)]
        assert len(rows) < 2 * WINDOW


def test_a_long_branch_slides_to_its_end():
    explorer = Explorer(tree_of("".join(f"<p>Line {n}</p>" for n in range(WINDOW + 5))))
    press(explorer, "slide", re.search(r'"slide" data-value="([^"]+)"', explorer._rows)[1])
    rows = list(explorer._outline.rows())
    assert [row.number for row in rows if isinstance(row, Gap)] == [WINDOW]
    assert rows[-1].element.text == f"Line {WINDOW + 4}"


def test_a_crowded_page_draws_untrusted_boxes_first_and_still_finds_the_rest():
    crowd = "".join(f'<i id="i{n}" style="left:{n % 100}px;top:{n // 100}px">x</i>' for n in range(3000))
    tree = tree_of(f'{crowd}<b id="ad" by="ads.example" style="top:{BAND - 30}px">x</b>')
    sheet, tones = Sheet(tree), {element.id: element.party for element in tree}
    drawn = [shape.element.id for shape in sheet.shapes(0, tones)]
    assert len(drawn) == MAX_BOXES and "ad" in drawn and "i2999" not in drawn
    assert sheet.at(198, 48, tones).id == "i2999"
