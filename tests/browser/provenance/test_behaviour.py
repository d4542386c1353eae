"""A page behaves the same with instrumentation as without."""

import json
from pathlib import Path

import pytest

from intact_lab.gentree import GenTree

PAGES = Path(__file__).parent / "pages"
MODULES = Path(__file__).parents[3] / "node_modules"
LIBRARIES = {
    "react": ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"],
    "vue": ["vue/dist/vue.global.prod.js"],
    "jquery": ["jquery/dist/jquery.min.js"],
    "lit": [],
}
LIT = {
    "lit-element": "/lit-element/lit-element.js",
    "lit-html": "/lit-html/lit-html.js",
    "@lit/reactive-element": "/@lit/reactive-element/reactive-element.js",
}
STRICT = "script-src 'self'; style-src 'none'; require-trusted-types-for 'script'"

needs_npm = pytest.mark.skipif(not MODULES.is_dir(), reason="the frameworks come from `npm install`")


@pytest.mark.parametrize("policy", ["", "script-src 'self'", STRICT], ids=["plain", "csp", "trusted types"])
def test_probes_give_the_same_results(site, visit, policy):
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    folder = site(
        {
            "shop.example/index.html": f'{head}<body><script src="/probes.js"></script>',
            "shop.example/probes.js": (PAGES / "behaviour.js").read_text(),
        }
    )
    with visit(folder, instrument=False) as page:
        expected = page("results")
    with visit(folder) as page:
        assert page("results") == expected
        assert all(element.trusted for element in tree_of(page).elements)
    assert (expected["directEval"] == [42, "undefined", True]) == (not policy)


def counter(site, framework, author):
    files = [*LIBRARIES[framework]]
    tags = "".join(f'<script src="/{file}"></script>' for file in files)
    if framework == "lit":
        files = [url[1:] for url in LIT.values()] + ["@lit/reactive-element/css-tag.js"]
        tags = f'<script type="importmap">{json.dumps({"imports": LIT})}</script>'
    kind = "module" if framework == "lit" else ""
    return site(
        {
            "shop.example/index.html": f'<div id="app"></div>{tags}'
            f'<script type="{kind}" src="https://{author}/app.js"></script>',
            f"{author}/app.js": (PAGES / f"{framework}.js").read_text(),
            **{f"shop.example/{file}": (MODULES / file).read_text() for file in files},
        }
    )


def tree_of(page):
    return GenTree(page.tab.chromium.run(page.tab.capture(screenshot=False)))


def by_id(tree, id):
    (element,) = (each for each in tree.elements if each.attributes.get("id") == id)
    return element


def click(page, element):
    left, top, _, _ = element.box

    async def press():
        for kind in ("mousePressed", "mouseReleased"):
            point = {"x": left + 2, "y": top + 2, "button": "left", "clickCount": 1}
            await page.tab.session.send("Input.dispatchMouseEvent", {"type": kind, **point})

    page.tab.chromium.run(press())
    page.settle()


@needs_npm
@pytest.mark.parametrize("framework", LIBRARIES)
def test_the_sites_own_app_works_and_is_first_party(site, visit, framework):
    with visit(counter(site, framework, "shop.example")) as page:
        before = tree_of(page)
        click(page, by_id(before, "add"))
        after = tree_of(page)
    assert by_id(before, "count").text.startswith("Count 0")
    assert after[by_id(before, "count").id].text.startswith("Count 1")
    assert all(element.trusted for element in after.elements)
    assert "click" in by_id(after, "add").interactions
    assert "click" not in by_id(after, "count").interactions


@needs_npm
@pytest.mark.parametrize("framework", ["react", "vue", "jquery"])
def test_a_third_partys_app_on_the_sites_copy_of_a_framework_is_its_own(site, visit, framework):
    with visit(counter(site, framework, "ads.example")) as page:
        tree = tree_of(page)
    assert by_id(tree, "add").authors == by_id(tree, "count").authors == ("ads.example",)


@needs_npm
def test_sharing_jquerys_one_listener_with_a_third_party_taints_nothing(site, visit):
    files = {
        "shop.example/index.html": '<p id="own"></p><script src="/jquery.js"></script>'
        '<script src="https://ads.example/a.js"></script>'
        '<script>$(window).on("load", () => own.append(1))</script>',
        "shop.example/jquery.js": (MODULES / LIBRARIES["jquery"][0]).read_text(),
        "ads.example/a.js": '$(window).on("load", () => {})',
    }
    with visit(site(files)) as page:
        own = by_id(tree_of(page), "own")
    assert (own.text, own.party) == ("1", "first")


@needs_npm
def test_react_props_are_reported_as_delegated(site, visit):
    with visit(counter(site, "react", "shop.example")) as page:
        nodes = tree_of(page).snapshot.nodes
    delegated = {node.attributes.get("id"): node.delegated for node in nodes if node.delegated}
    assert delegated == {"add": ("click",), "hover": ("mousedown",)}
