import pytest
from msgspec.structs import replace

from intact_lab.gentree import GenTree, Operation, Party, Step, Value, ValueSource
from tests.trees import snapshot_of, tree_of

FORM = (
    '<form id=f action="/order"><input id=q><textarea id=notes></textarea><button id=go>Go</button></form>'
    '<input id=planted form=f type=hidden by="ads.example">'
)


def foresee(tree, operation, element, **more):
    return tree.foresee(Step(Operation(operation), tree[element], **more))


@pytest.mark.parametrize(
    ("html", "destination"),
    [
        ('<a id=x href="../b?c">a</a>', "https://shop.example/b?c"),
        ('<base href="/z/"><a id=x href="b">a</a>', "https://shop.example/z/b"),
        ('<base href="/z/"><form><input id=x></form>', "https://shop.example/a/page"),
        ('<form action="/b"><input id=x><button formaction="/c"></button></form>', "https://shop.example/c"),
        (
            '<form id=f action="/b"></form><form><button id=x form=f></button></form>',
            "https://shop.example/b",
        ),
        ("<meta id=x http-equiv=Refresh content=\"5; URL='/b'\">", "https://shop.example/b"),
        ('<iframe src="//ads.example/"><a id=x href="b"></a></iframe>', "https://ads.example/b"),
        ('<form action="/b"><button id=x form=missing></button></form>', None),
        ('<a id=x href="https://[">a</a>', None),
    ],
)
def test_destinations(html, destination):
    assert tree_of(html, "https://shop.example/a/page")["x"].destination == destination


def test_a_field_that_the_parser_tied_to_a_form_submits_it():
    page = snapshot_of('<form id=f action="/b"></form><button id=x></button>')
    tree = GenTree(replace(page, nodes=(*page.nodes[:-1], replace(page.nodes[-1], form="f"))))
    assert (tree["x"].form, tree["x"].destination) == ("f", "https://shop.example/b")


def test_a_form_knows_its_untrusted_fields():
    tree = tree_of(FORM)
    assert [field.id for field in tree.fields("f")] == ["q", "notes", "go", "planted"]
    assert (tree["f"].party, tree.form_party("f"), tree.form_authors("go")) == (
        "first",
        "third",
        ("ads.example",),
    )


@pytest.mark.parametrize(("operation", "element", "enter"), [("click", "go", False), ("type", "q", True)])
def test_a_submit_involves_its_whole_form(operation, element, enter):
    seen = foresee(tree_of(FORM), operation, element, enter=enter)
    assert (seen.party, seen.authors, seen.form.id) == ("third", ("ads.example",), "f")
    assert (seen.destination, seen.category) == ("https://shop.example/order", "undetermined")
    assert seen.effects >= {"submit", "navigate"}


@pytest.mark.parametrize(
    ("operation", "element", "enter"),
    [("type", "q", False), ("click", "q", False), ("type", "notes", True), ("read", "go", False)],
)
def test_other_steps_involve_only_their_element(operation, element, enter):
    seen = foresee(tree_of(FORM), operation, element, enter=enter)
    assert (seen.party, seen.form_party, seen.destination) == ("first", "third", None)
    assert "submit" not in seen.effects


def test_a_value_brings_its_authors():
    value = Value(ValueSource.PAGE, handle="code", party=Party.UNKNOWN, authors=("chat.example",))
    seen = foresee(tree_of(FORM), "type", "q", value=value)
    assert (seen.party, seen.authors) == ("unknown", ("chat.example",))
