import json
from base64 import b64encode, urlsafe_b64encode
from html import escape
from urllib.parse import quote, quote_plus

import msgspec
import pytest
from msgspec.structs import replace

from intact_lab.gentree import GenTree, redact
from intact_lab.gentree.redaction import MASK
from tests.trees import snapshot_of, tree_of

SECRET = 'Hunter "2" & é\\😀?>'


@pytest.mark.parametrize(
    "spell",
    [str, str.upper, quote, quote_plus, lambda s: quote(quote(s)), escape, lambda s: json.dumps(s)[1:-1]],
)
def test_every_spelling_is_masked(spell):
    assert redact(f"<{spell(SECRET)}>", ["", "hunter", SECRET]) == f"<{MASK}>"


@pytest.mark.parametrize("encode", [b64encode, urlsafe_b64encode])
@pytest.mark.parametrize("user", ["", "a:", "ab:", "abc:"])
def test_base64_is_masked_at_any_offset(encode, user):
    assert len(redact(encode((user + SECRET).encode()).decode(), [SECRET])) < 16


def test_a_redacted_tree_holds_no_echo():
    page = snapshot_of(
        '<input value="hunter2"><a id=x href="/?p=hunter2" title="HUNTER2">You said hunter2</a>'
        "<div>Kept<p><b>hun</b>ter<i>2</i></p></div>",
        "https://shop.example/?p=hunter2",
    )
    tree = GenTree(replace(page, screenshot=b"pixels")).redacted(["hunter2"])
    everything = msgspec.json.encode([tree.saved, tree.to_dict()]).lower()
    assert b"hunter2" not in everything
    assert b'"hun"' not in everything
    assert (tree["x"].text, tree["x"].party, tree.snapshot.screenshot) == (f"You said {MASK}", "first", None)
    assert tree.select("div")[0].text == f"Kept {MASK}"


def test_no_echo_stays_in_the_record_of_a_write_or_in_a_style():
    tree = tree_of('<p data-hunter2 changed="ads.example data-hunter2" style="clip-path:url(#hunter2)">a</p>')
    redacted = tree.redacted(["hunter2"])
    assert b"hunter2" not in msgspec.json.encode(redacted.saved)
    assert redacted.select("p")[0].authors == ("ads.example",)


def test_a_secret_that_is_a_common_word_changes_no_label():
    tree = tree_of('<form action="https://shop.example/in"><input id=x type=password></form>')
    field = tree.redacted(["password", "shop"])["x"]
    assert (field.input_type, field.party, field.destination) == (
        "password",
        "first",
        "https://shop.example/in",
    )


def test_a_page_without_an_echo_is_unchanged():
    tree = tree_of("<p>a</p>")
    assert tree.redacted(["hunter2"]) is tree.redacted([]) is tree
