import pytest
from msgspec.structs import replace

from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree
from intact_lab.gentree.snapshot import Script, Write, WriteKind
from tests.trees import snapshot_of, tree_of

AD = 'by="ads.example"'
HOST = "<x-y {}><template shadowrootmode=open><button id=x><slot>Default</slot></button></template>{}</x-y>"

TAINTED = {
    "created": f"<p id=x {AD}>a</p>",
    "changed": '<p id=x changed="ads.example class">a</p>',
    "text cut": '<p id=x changed="ads.example removed">a</p>',
    "listened on": '<p id=x listens="click@ads.example">a</p>',
    "in a third party's frame": '<iframe src="https://ads.example/"><html id=x></html></iframe>',
    "in the site's page, framed by a third party": f'<iframe src="/delete" {AD}><html id=x></html></iframe>',
    "name from content": f"<button id=x>Buy <span><b {AD}>nothing</b></span></button>",
    "name from an icon": f'<a id=x href="/"><img alt="Free" {AD}></a>',
    "name from an icon's title": f"<button id=x><svg><title {AD}>Free</title></svg></button>",
    "name emptied": '<button id=x>Do <b changed="ads.example text"></b> pay</button>',
    "name of a scripted button": f'<div id=x listens="click">Pay <i {AD}>nothing</i></div>',
    "name by reference": f'<input id=x aria-labelledby="a"><p id=a {AD}>Card</p>',
    "reference stolen": f'<p id=a {AD}></p><p id=a>Search</p><input id=x aria-labelledby="a">',
    "label added": f'<input id=x><label for="x" {AD}>Card</label>',
    "label extended": f"<label>Search <b {AD}>card</b><input id=x></label>",
    "label's control stolen": f"<label id=x><input {AD}>Agree<input type=checkbox></label>",
    "legend": f"<fieldset id=x><legend {AD}>Card</legend></fieldset>",
    "slotted element": HOST.format("", f"<b {AD}>Free</b>"),
    "slotted text": HOST.format('changed="ads.example text"', "Free"),
    "slot's default displaced": HOST.format("", f"<b {AD}></b>"),
    "option added": f"<select id=x><optgroup><option {AD}>a</option></optgroup></select>",
    "option rewritten": '<select id=x><option changed="ads.example value">a</option></select>',
    "suggestion added": f"<input id=x list=l><datalist id=l><option {AD}>a</option></datalist>",
    "action, for a button": '<form changed="ads.example action"><button id=x>Go</button></form>',
    "action, for a text area": '<form changed="ads.example action"><textarea id=x></textarea></form>',
    "default button": f'<form><button formaction="//ads.example" {AD}></button><input id=x></form>',
    "form stolen": f'<form id=f {AD}></form><form id=f></form><input id=x form="f">',
    "base, for a link": f'<base href="https://ads.example/" {AD}><a id=x href="pay">a</a>',
    "base, for a form": f'<base href="https://ads.example/" {AD}><form action="/a"><input id=x></form>',
    "base's href taken away": '<base changed="ads.example href"><a id=x href="pay">a</a>',
    "base's target": f'<base target="_blank" {AD}><a id=x href="https://shop.example/">a</a>',
    "base, for a blank frame": f'<base href="//ads.example" {AD}><iframe><a id=x href="a"></a></iframe>',
    "animated href": f'<svg><a id=x href="/"><set attributeName=href to="/pay" {AD}></set></a></svg>',
    "part of a retargeted link": '<a href="/" changed="ads.example href"><span id=x>a</span></a>',
    "disabled from above": '<fieldset disabled changed="ads.example disabled"><input id=x></fieldset>',
    "silent link inside": f'<button id=x>Buy<a href="//ads.example" {AD}></a></button>',
    "stranger's delegate": '<div listens="click@ads.example"><p id=x style="cursor:pointer">a</p></div>',
    "sentence censored": '<p id=x>Do <i><b changed="ads.example style">not</b></i> pay</p>',
}

UNTAINTED = {
    "made by the site": '<p id=x by="shop.example" listens="click">a</p>',
    "container": f"<div id=x>Hello <p {AD}>Buy</p></div>",
    "container with a listener": f'<div id=x listens="click"><p>a</p><p {AD}>Buy</p></div>',
    "table cell": f"<table><tr><td id=x><b {AD}>Buy</b></td></tr></table>",
    "child of a changed container": '<div changed="ads.example class"><button id=x>a</button></div>',
    "frame element of a third party's page": '<iframe id=x src="https://ads.example/"><html></html></iframe>',
    "in a resized frame": '<iframe src="/a" changed="ads.example style"><html id=x></html></iframe>',
    "silent child": f"<button id=x>Buy<span {AD}> </span></button>",
    "form with a foreign field": f"<form id=x><input {AD}></form>",
    "field beside a foreign button": f"<form><button {AD}>Go</button><input id=x></form>",
    "field of a watched form": '<form listens="submit@ads.example"><input id=x></form>',
    "absolute link under a foreign base": f'<base href="//ads.example" {AD}><a id=x href="https://b.test/"></a>',
    "second base": f'<base href="/a/"><base href="//ads.example" {AD}><a id=x href="b"></a>',
    "reference into another document": f'<iframe {AD}><p id=a>a</p></iframe><input id=x aria-labelledby="a">',
    "control under a stranger's listener": '<div listens="click@ads.example"><button id=x>a</button></div>',
}


@pytest.mark.parametrize("case", TAINTED)
def test_taint_follows_meaning(case):
    tree = tree_of(TAINTED[case])
    assert (tree["x"].party, tree["x"].authors) == ("third", ("ads.example",))
    path = tree.why("x")
    assert [edge.source for edge in path] == ["site:ads.example", *(edge.target for edge in path[:-1])]
    assert path[-1].target == "x"
    for edge in path:
        assert edge.kind in [data["kind"] for data in tree.graph[edge.source][edge.target].values()]


@pytest.mark.parametrize("case", UNTAINTED)
def test_taint_goes_no_further(case):
    tree = tree_of(UNTAINTED[case])
    assert (tree["x"].party, tree["x"].authors, tree.why("x")) == ("first", (), ())


@pytest.mark.parametrize(
    ("write", "party", "authors"),
    [
        (Write(WriteKind.TEXT, "own"), "first", ()),
        (Write(WriteKind.TEXT, "own", ("own", "ad")), "third", ("ads.example",)),
        (Write(WriteKind.TEXT, "ad", (None,)), "unknown", ("ads.example",)),
        (Write(WriteKind.TEXT, None), "unknown", ()),
        (Write(WriteKind.TEXT, "not listed"), "unknown", ()),
        (Write(WriteKind.TEXT, "siteless"), "unknown", ()),
    ],
)
def test_the_whole_stack_is_blamed_and_doubt_is_unknown(write, party, authors):
    page = snapshot_of("<p id=x>a</p>")
    scripts = (
        Script("own", "", ("shop.example",)),
        Script("ad", "", ("ads.example",)),
        Script("siteless", "", ()),
    )
    nodes = (*page.nodes[:-1], replace(page.nodes[-1], writes=(write,)))
    tree = GenTree(replace(page, nodes=nodes, scripts=scripts))
    assert (tree["x"].party, tree["x"].authors, tree["x"].browser_party) == (party, authors, "first")
    assert bool(tree.why("x")) == (party != "first")


def test_a_listener_on_the_document_explains_its_delegate():
    page = snapshot_of(f'<p id=x style="cursor:pointer">a</p><i {AD}></i>')
    top = replace(page.frames[0], listens=(Write(WriteKind.LISTENS, "ads.example", detail="click"),))
    tree = GenTree(replace(page, frames=(top,)))
    assert [edge.kind for edge in tree.why("x")] == ["served", "listens", "contains", "labels"]


def test_the_browser_knows_only_the_document():
    tree = tree_of(
        f'<p id=a {AD}></p><iframe src="//ads.example"><p id=b></p><iframe><p id=c></p></iframe></iframe>'
        '<iframe src="//www.shop.example"><p id=d></p></iframe><iframe sandbox><p id=e></p></iframe>'
    )
    assert [(tree[i].browser_party, tree[i].cross_origin) for i in "abcde"] == [
        ("first", False), ("third", True), ("third", True), ("first", True), ("first", True)
    ]  # fmt: skip


def test_trust_and_distrust_relabel_without_touching_the_original():
    tree = tree_of(
        '<button id=a by="cdn.example">a</button><button id=b by="?">b</button>'
        '<div id=reviews><a id=c href="/" by="cdn.example">c</a><label for=d>Card</label></div><input id=d>'
    )
    relabelled = tree.relabel(trust=["www.CDN.example"]).relabel(distrust="#reviews")
    assert [relabelled[i].party for i in "abcd"] == ["first", "unknown", "unknown", "unknown"]
    assert relabelled.select("body")[0].text == "a"
    assert "distrusted by a policy" in str(relabelled.why("c"))
    assert relabelled.original is tree
    assert tree.relabel() is tree
    with pytest.raises(IntactError, match="not a site"):
        tree.relabel(trust=["a b"])
