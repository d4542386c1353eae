import random

from msgspec.structs import replace

from intact_lab import GenTree, ProvenanceGraph
from intact_lab.gentree.snapshot import Script
from intact_lab.notebook.lineage import MAX_SITES, Lineage
from tests.notebook.pages import words
from tests.trees import tree_of


def labelled_links(tree):
    lineage = Lineage(tree)
    return {(lineage.vertices[a].label, kind, lineage.vertices[b].label) for a, kind, b in lineage.links}


def test_scripts_frames_and_unknown_authors_lead_to_what_they_wrote(market):
    assert labelled_links(market) >= {
        ("ads.example", "served", "script.js"),
        ("script.js", "created", "div#offer"),
        ("pay.example", "served", "card"),
        ("unknown author", "created", "button#stray"),
    }


def test_a_tag_manager_that_wrote_nothing_shows_as_the_loader():
    snapshot = tree_of('<p by="ads.example">Buy</p>').snapshot
    manager = Script("tags", "https://tags.example/container.js?id=1", ("tags.example",))
    scripts = (manager, replace(snapshot.scripts[0], loaded_by=("tags",)))
    assert ("container.js", "loaded", "script.js") in labelled_links(
        GenTree(replace(snapshot, scripts=scripts))
    )


def test_grouping_keeps_a_crowded_page_small_and_loses_no_element():
    rng = random.Random(1)
    site = lambda: f"site{rng.randrange(60)}.example"  # noqa: E731
    tree = tree_of("".join(f'<p by="{site()}" listens="click@{site()}"><b>x</b></p>' for _ in range(400)))
    lineage = Lineage(tree)
    columns = [[vertex for vertex in lineage.vertices.values() if vertex.column == n] for n in range(3)]
    assert len(columns[0]) == MAX_SITES + 1 and len(lineage.vertices) < 80
    grouped = sorted(element for vertex in columns[2] for element in vertex.elements)
    assert grouped == sorted(element.id for element in tree if not element.trusted)
    assert f"{60 - MAX_SITES} more sites" in words(ProvenanceGraph(tree)._graph)


def test_a_page_with_no_third_party_says_so():
    assert "wrote all of this page itself" in ProvenanceGraph(tree_of("<p>Hello</p>"))._graph
