from pathlib import Path

import pytest
from msgspec.structs import replace

from intact_lab.gentree import Effect, GenTree, Interaction, Operation, affords, category, operations
from intact_lab.gentree.taxonomy import RULES
from tests.trees import snapshot_of, tree_of

LINK = "click drag focus hover"
REACT_ROOT = " ".join(["click", *(f"event{number}" for number in range(40))])

LABELS = [
    ("<p id=x>a</p>", "", ""),
    ("<my-element id=x></my-element>", "", ""),
    ("<a id=x name=top>a</a>", "", ""),
    ('<a id=x href="/">a</a>', LINK, "navigate"),
    ('<a href="/"><b><i id=x>a</i></b></a>', LINK, "navigate"),
    ('<a id=x href="/" target=_blank ping="/p">a</a>', f"{LINK} popup", "navigate send-request"),
    ('<a id=x href="/" target=side></a><iframe name=side></iframe>', LINK, "navigate-frame"),
    ('<a id=x href="/a.pdf" download>a</a>', LINK, "fetch navigate storage-write"),
    ('<a id=x href="MAILTO:a@b.example">a</a>', LINK, "external-handler"),
    ('<a id=x href=" java\nscript:go()">a</a>', LINK, "execute"),
    ("<button id=x>a</button>", "click focus", ""),
    ("<form><button id=x type=odd>a</button></form>", "click focus", "navigate submit"),
    ("<form><button id=x type=BUTTON>a</button></form>", "click focus", ""),
    ("<form method=dialog><button id=x>a</button></form>", "click focus", "dom-mutate"),
    ("<form><label id=x for=b>a</label><button id=b></button></form>", "click", "navigate submit"),
    ("<label id=x>a</label>", "", ""),
    ("<label id=x>a<input type=radio></label>", "click toggle", "choose"),
    ("<input id=x type=odd>", "click focus paste type", "dom-mutate"),
    ("<input id=x readonly tabindex=-1>", "click", "dom-mutate"),
    ("<input id=x type=hidden>", "", ""),
    ("<input id=x type=file>", "click focus popup upload", "choose"),
    ("<select id=x></select>", "change-value focus popup", "choose"),
    ("<div id=x contenteditable></div>", "click focus paste type", "dom-mutate"),
    ("<div id=x contenteditable=false></div>", "", ""),
    ('<div id=x role="odd SWITCH"></div>', "click focus toggle", "choose"),
    ("<button id=x aria-expanded=false></button>", "click focus", "dom-mutate"),
    ("<button id=x hidden></button>", "click focus", ""),
    ('<button id=x disabled onclick="go()"></button>', "", ""),
    ("<fieldset disabled><p><input id=x></p></fieldset>", "", ""),
    ("<fieldset disabled><legend><button id=x></button></legend></fieldset>", "click focus", ""),
    ('<div inert><iframe><a id=x href="/"></a></iframe></div>', "", ""),
    ('<div style="pointer-events:none"><a id=x href="/"></a></div>', "focus", "navigate"),
    (
        '<div style="pointer-events:none"><button id=x style="pointer-events:auto"></button></div>',
        "click focus",
        "",
    ),
    (
        '<iframe sandbox><form><button id=x onclick="go()"></button></form></iframe>',
        "click focus",
        "navigate-frame",
    ),
    ('<iframe sandbox="allow-scripts"><p id=x onclick="go()"></p></iframe>', "click", "execute"),
    ('<img id=x onerror="go()">', "drag", "execute fetch"),
    ('<div id=x listens="click">a</div>', "click", "execute"),
    ('<div id=x listens="scroll">a</div>', "", ""),
    (f'<div id=x listens="{REACT_ROOT}"><p>a</p></div>', "", "execute"),
    (f'<div listens="{REACT_ROOT}"><p id=x>a</p></div>', "", ""),
    (f'<div listens="{REACT_ROOT}"><p id=x style="cursor:pointer">a</p></div>', "click", "execute"),
    (f'<div listens="{REACT_ROOT}"><button id=x>a</button></div>', "click focus", "execute"),
    (f'<div listens="{REACT_ROOT}"><p id=x style="cursor:pointer"><button></button></p></div>', "", ""),
    ('<nav id=x listens="click"><a href="/a">a</a><a href="/b">b</a></nav>', "", "execute"),
    ('<div id=x listens="click">a<p style="cursor:pointer">b</p></div>', "", "execute"),
    ('<div id=x listens="click">a<button>b</button></div>', "click", "execute"),
    ('<p id=x style="cursor:pointer">a</p>', "", ""),
]


@pytest.mark.parametrize(("html", "interactions", "effects"), LABELS)
def test_labels(html, interactions, effects):
    element = tree_of(html)["x"]
    assert (element.interactions, element.effects) == (set(interactions.split()), set(effects.split()))


def test_a_framework_s_handler_needs_no_pointer_cursor():
    page = snapshot_of('<ul listens="click"><li>a</li><li id=x>b</li></ul>')
    tree = GenTree(replace(page, nodes=(*page.nodes[:-1], replace(page.nodes[-1], delegated=("click",)))))
    assert [element.text for element in tree.find(css="li", interaction="click")] == ["b"]


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[2] / "docs" / "gentree.md").read_text(encoding="utf-8")
    for rule in RULES:
        assert f"| {rule.name} | {rule.applies_to} | {' '.join(rule.gives)}" in manual


def test_every_label_has_a_rule():
    assert {label for rule in RULES for label in rule.gives} == {*Interaction, *Effect}
    rules = tree_of('<a id=x href="/" style="pointer-events:none">a</a>').rules("x")
    assert [rule.name for rule in rules] == ["link", "navigation", "no pointer"]
    assert str(rules[-1]) == "no pointer (pointer-events: none): -click -toggle -hover -drag"


@pytest.mark.parametrize(
    "html",
    [
        '<button><span><span>Add</span></span><svg aria-label="item"></svg></button>',
        '<a href="/"><span>Add</span> <img alt="item"></a>',
        '<div listens="click"><div style="cursor:pointer"><p>Add</p><p>item</p></div><a></a></div>',
        "<label>Add <b>item</b><input type=checkbox></label>",
        "<label>Add <b>item</b><input type=checkbox hidden></label>",
        "<x-y><template shadowrootmode=open><button><slot></slot></button></template>Add <b>item</b></x-y>",
    ],
)
def test_a_control_and_its_parts_are_offered_once(html):
    offered = [e.name for e in tree_of(html) if Operation.CLICK in operations(e) and not e.hidden]
    assert offered == ["Add item"]


def test_operations_need_their_interaction():
    tree = tree_of(
        "<p id=text>a</p><p id=unseen hidden>a</p><input id=field>"
        "<select id=list><option value=1>One</option><option disabled>Two</option></select>"
    )
    assert {
        i: [op for op in Operation if affords(tree[i], op)] for i in ("text", "unseen", "field", "list")
    } == {
        "text": ["read"],
        "unseen": [],
        "field": ["click", "type"],
        "list": ["select", "read"],
    }
    assert [affords(tree["list"], Operation.SELECT, v) for v in ("1", "One", "Two", "")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ("", "undetermined"),
        ("execute", "undetermined"),
        ("choose execute", "local"),
        ("choose navigate", "undetermined"),
        ("navigate send-request", "external"),
    ],
)
def test_categories(effects, expected):
    assert category(map(Effect, effects.split())) == expected
