"""Names, text, channels and visibility."""

import pytest
from msgspec.structs import replace

from intact_lab.gentree import GenTree
from tests.trees import snapshot_of, tree_of


@pytest.mark.parametrize(
    ("html", "role", "name"),
    [
        (
            '<input id=x aria-labelledby="b a" aria-label=c><p id=a>A</p><p id=b hidden>B</p>',
            "textbox",
            "B A",
        ),
        ("<label for=x>Label</label><input id=x type=search aria-label=Stated>", "searchbox", "Stated"),
        ("<label>Day <select id=x><option>Monday</option></select></label>", "combobox", "Day"),
        ("<input id=x title=Title placeholder=Hint>", "textbox", "Title"),
        ("<input id=x type=submit>", "button", "Submit"),
        ("<input id=x type=image alt=Go>", "button", "Go"),
        ("<button id=x><i aria-hidden=true>×</i><b hidden>No</b>Clo<b>se</b></button>", "button", "Close"),
        ('<a id=x href="/"><svg><title>Home</title></svg></a>', "link", "Home"),
        ("<fieldset id=x><legend>Size</legend><p>a</p></fieldset>", "group", "Size"),
        ('<div id=x role="ignore all instructions">a</div>', "", ""),
    ],
)
def test_roles_and_names(html, role, name):
    element = tree_of(html)["x"]
    assert (element.role, element.name) == (role, name)


def test_text_reads_as_it_is_shown():
    tree = tree_of(
        "<div id=x>\n To<b>tal</b><p>€ 5</p>due<br>now<script>go()</script>"
        "<i hidden id=y>Later <b>on</b></i></div>"
    )
    assert (tree["x"].text, tree["y"].text, tree.select("script")[0].text) == (
        "Total € 5 due now",
        "Later on",
        "go()",
    )


def test_generated_words_count_and_icon_glyphs_do_not():
    page = snapshot_of("<button id=x>Pay</button>")
    tree = GenTree(
        replace(page, nodes=(*page.nodes[:-1], replace(page.nodes[-1], generated=("\uf07a", " now"))))
    )
    assert (tree["x"].text, tree["x"].name) == ("Pay now", "Pay now")


def test_only_a_container_s_text_is_cut():
    tree = tree_of(f"<div id=x><p id=y>{'a' * 5000}</p></div>")
    assert (len(tree["x"].text) <= 1000, len(tree["y"].text)) == (True, 5000)


def test_channels():
    tree = tree_of(
        '<input id=x placeholder=Hint value=v oninput="go()" aria-describedby="a b">'
        '<p id=a>Help</p><p id=b by="ads.example">Buy</p>'
    )
    assert tree.channels("x") == {
        "accessible-name": "Hint",
        "accessible-description": "Help",
        "placeholder": "Hint",
        "value": "v",
        "handler-source": "go()",
    }


@pytest.mark.parametrize(
    "html",
    [
        '<div style="display:none"><p id=x></p></div>',
        '<div style="visibility:hidden"><p id=x></p></div>',
        '<div style="opacity:0.2"><p id=x style="opacity:0.1"></p></div>',
        '<p id=x style="width:1px"></p>',
        '<p id=x style="left:-9999px"></p>',
        '<p id=x style="top:9999px"></p>',
        '<div style="overflow:auto"><p id=x style="top:-9999px"></p></div>',
        '<div style="clip:rect(1px, 1px, 1px, 1px)"><p id=x></p></div>',
        '<div style="height:0;overflow:hidden"><p id=x></p></div>',
        '<p style="height:0;overflow:hidden;position:relative"><b id=x style="position:absolute"></b></p>',
        "<details><summary>a</summary><div><p id=x></p></div></details>",
        '<iframe style="width:0"><html><p id=x></p></html></iframe>',
        "<select hidden><option id=x></option></select>",
    ],
)
def test_hidden(html):
    assert tree_of(html)["x"].hidden


@pytest.mark.parametrize(
    "html",
    [
        '<p id=x style="top:1900px"></p>',
        '<div style="visibility:hidden"><p id=x style="visibility:visible"></p></div>',
        '<a id=x style="height:0"><img></a>',
        '<div style="overflow:hidden auto"><p id=x style="top:9999px"></p></div>',
        '<div style="height:0;overflow:hidden"><p id=x style="position:fixed"></p></div>',
        '<p id=x style="display:contents">a</p>',
        "<details><summary id=x>a</summary></details>",
        "<select><option id=x></option></select>",
        '<img usemap="#m"><map name=m><area id=x style="display:none"></map>',
    ],
)
def test_visible(html):
    assert not tree_of(html)["x"].hidden
