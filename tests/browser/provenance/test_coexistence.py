"""The site's script and a third party's on one page: what each can and cannot do to the other's labels."""

import gzip
from pathlib import Path

import pytest

import intact_lab as intact

PAGES = Path(__file__).parent / "pages" / "coexistence"


@pytest.fixture(scope="module")
def tree(site, chromium):
    hosts = {"index.html": "shop.example", "site.js": "shop.example", "ads.js": "ads.example"}
    files = {f"{host}/{name}": (PAGES / name).read_text() for name, host in hosts.items()}
    return intact.capture(site(files), chromium=chromium)


def element(tree, id):
    (found,) = tree.select(f"#{id}")
    return found


@pytest.mark.parametrize(
    "id",
    [
        *("timer", "promise", "module", "fetched", "requested", "compiled", "ready", "handled", "card"),
        *(
            "awaited",
            "clicked",
            "errored",
            "inlined",
            "observed",
            "messaged",
            "parsed",
            "constructed",
            "child",
        ),
    ],
)
def test_the_site_stays_first_party_beside_a_script_that_reads_and_wraps(tree, id):
    assert (element(tree, id).text, element(tree, id).party) == ("done", "first")


@pytest.mark.parametrize(
    "id", ["relative", "choices", "deafened", "badged", "unlabelled", "relabelled", "cut", "unnamed"]
)
def test_a_change_that_no_observer_sees_on_the_element_taints_it(tree, id):
    assert element(tree, id).authors == ("ads.example",)


@pytest.mark.parametrize("id", ["rewritten", "spoilt", "diverted", "doubled", "own"])
def test_a_wrapper_answers_for_any_call_that_is_not_the_sites_unchanged(tree, id):
    assert element(tree, id).authors == ("ads.example",)


def test_the_same_wrapper_taints_nothing_that_it_hands_on(tree):
    link = element(tree, "kept")
    assert (link.attributes["href"], link.party) == ("https://shop.example/cart", "first")


def test_whoever_lets_a_blocked_script_run_answers_for_it(tree):
    assert element(tree, "released").authors == ("ads.example",)


def test_a_removed_base_leaves_absolute_links_alone(tree):
    assert element(tree, "absolute").party == "first"


def test_listeners_keep_their_identity_and_their_window(tree):
    assert element(tree, "listeners").text == "true 1 true true true"


def test_no_password_is_saved(tree, tmp_path):
    tree.save(tmp_path / "page.gentree")
    assert len(tree.select("input.secret")) == 4
    assert b"hunter" not in gzip.decompress((tmp_path / "page.gentree").read_bytes())
