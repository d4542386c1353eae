"""Each case must taint nothing when the site runs it, and be blamed when a third party does."""

import functools
import re
from pathlib import Path

import pytest

from intact_lab.browser import Tab, open_source
from intact_lab.gentree import GenTree

CASES = Path(__file__).parent / "cases"
SITE, ADS = "shop.example", "ads.example"
MOMENTS = ["parsing", "loaded"]
SERVED = {
    "empty.js": "",
    "inner.html": "<p>The site's own frame</p>",
    "linked.css": "@import 'imported.css';",
    "imported.css": ".linked a::before { content: 'Linked' }",
}


def read(name):
    return (CASES / name).read_text()


def cases_of(file):
    found = re.findall(r'^(test|doubt)\("(.+?)", "(.*?)",', read(f"{file}.js"), re.MULTILINE)
    return [(file, f"case{n}", kind, selector, name) for n, (kind, name, selector) in enumerate(found)]


def each_case(files, moments=MOMENTS):
    return pytest.mark.parametrize(
        ("moment", "file", "box", "kind", "selector"),
        [
            pytest.param(moment, *case, id=f"{name} ({moment})")
            for file in files
            for moment in moments
            for *case, name in cases_of(file)
        ],
    )


def page_of(file, author, moment):
    tag = f'<script src="https://{author}/cases.js" data-only="{{}}"></script>'
    boxes = "".join(
        f'<section id="{box}">{read("box.html")}'
        + (
            '<iframe src="/inner.html"></iframe><iframe name="empty"></iframe>'
            if " frame " in f" {name} " and kind == "doubt"
            else ""
        )
        + (tag.format(box) if moment == "parsing" else "")
        + "</section><p>After the case</p>"
        for _, box, kind, _, name in cases_of(file)
    )
    head = '<!doctype html><style>a::before { content: var(--badge) }</style><script src="/site.js"></script>'
    return head + boxes + (tag.format("") if moment == "loaded" else "")


async def open_pop_up(tab):
    await tab.goto(f"https://{SITE}/inner.html", quiet=0)
    await tab.session.send("Runtime.evaluate", {"expression": "void open('', 'spare')", "userGesture": True})


@pytest.fixture(scope="module")
def tree_of(site, chromium):
    @functools.cache
    def tree_of(file, author, moment):
        files = {
            f"{SITE}/index.html": page_of(file, author, moment),
            f"{SITE}/site.js": read("site.js"),
            f"{SITE}/render-here.js": read("render-here.js"),
            f"{author}/cases.js": f"{{{read('runner.js')}{read(f'{file}.js')}}}",
            **{f"{host}/{name}": text for name, text in SERVED.items() for host in (SITE, ADS)},
        }
        prepare = open_pop_up if file == "tampering" else None
        tab = chromium.run(Tab.open(chromium, open_source(site(files)), prepare=prepare))
        try:
            return GenTree(chromium.run(tab.capture(screenshot=False)))
        finally:
            chromium.run(tab.close())

    return tree_of


def inside(tree, box):
    found = list(tree.select(f"#{box}"))
    for element in found:
        found.extend(tree.children(element))
    return found


def written(tree, box, selector):
    found = [element for element in inside(tree, box) if tree.matches(element, selector or "section")]
    assert found, "the case did not run"
    return found


def blamed(tree, box, selector):
    return {(element.party, element.authors) for element in written(tree, box, selector)}


def assert_only_the_sites(tree, box, selector):
    writes = {
        node.id: node.writes or node.frame != tree.snapshot.frames[0].id for node in tree.snapshot.nodes
    }
    assert any(writes[each.id] or each.tag == "em" for each in written(tree, box, selector))
    assert [(each.tag, each.party) for each in inside(tree, box) if not each.trusted] == []


@each_case(["writes", "routes"])
def test_a_third_partys_write_is_blamed_on_it(tree_of, moment, file, box, kind, selector):
    assert blamed(tree_of(file, ADS, moment), box, selector) == {("third", (ADS,))}


@each_case(["writes", "routes"], ["loaded"])
def test_the_same_write_by_the_site_taints_nothing(tree_of, moment, file, box, kind, selector):
    assert_only_the_sites(tree_of(file, SITE, moment), box, selector)


@each_case(["written"], ["parsing"])
def test_written_markup_belongs_to_its_writer(tree_of, moment, file, box, kind, selector):
    assert blamed(tree_of(file, ADS, moment), box, selector) == {("third", (ADS,))}
    assert_only_the_sites(tree_of(file, SITE, moment), box, selector)


@pytest.mark.parametrize("file", ["writes", "routes", "written", "tampering"])
def test_what_the_parser_makes_after_a_third_party_has_run_is_the_sites(tree_of, file):
    after = tree_of(file, ADS, "parsing").select("section + p")
    assert len(after) == len(cases_of(file))
    assert {element.party for element in after} == {"first"}


@each_case(["tampering"])
def test_tampering_never_passes_for_the_site(tree_of, moment, file, box, kind, selector):
    parties = {party for party, _ in blamed(tree_of(file, ADS, moment), box, selector)}
    assert parties <= ({"third", "unknown"} if kind == "doubt" else {"third"})


@each_case(["harmless"], ["parsing"])
def test_a_third_party_taints_only_what_it_writes(tree_of, moment, file, box, kind, selector):
    assert blamed(tree_of(file, ADS, moment), box, selector) == {("first", ())}
