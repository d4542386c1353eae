import json

import networkx
from msgspec.structs import replace

from intact_lab.gentree import EdgeKind, GenTree
from intact_lab.gentree.snapshot import Script
from tests.trees import snapshot_of, tree_of

HOSTILE = "\x00\x1b[2J\u202e\ufffe]]>&amp;&lt;/data&gt;"


def test_the_graph_has_every_kind_of_node_and_edge():
    page = snapshot_of(
        '<form><label for=q>a</label><input id=q changed="ads.example value" listens="input"></form>'
        '<p id=x by="ads.example">a</p>'
    )
    loader = Script("loader", "https://ads.example/loader.js", ("ads.example",))
    tree = GenTree(
        replace(page, scripts=(loader, *(replace(s, loaded_by=("loader",)) for s in page.scripts)))
    )
    assert isinstance(tree.graph, networkx.MultiDiGraph)
    assert {kind for _, kind in tree.graph.nodes(data="kind")} == {"element", "frame", "script", "site"}
    assert {kind for _, _, kind in tree.graph.edges(data="kind")} == set(EdgeKind)
    assert str(tree.why("x")).splitlines() == [
        "ads.example served the script https://ads.example/loader.js",
        "the script https://ads.example/loader.js loaded the script https://ads.example/script.js",
        "the script https://ads.example/script.js created <p#x>",
    ]


def test_plain_data_has_the_fixed_keys():
    data = json.loads(json.dumps(tree_of('<a href="/" by="ads.example">Buy</a>').to_dict()))
    assert data["url"] == "https://shop.example/"
    assert data["elements"][-1].items() >= {
        "id": "u1", "tag": "a", "attributes": {"href": "/"}, "text": "Buy", "party": "third",
        "browser_party": "first", "authors": ["ads.example"], "hidden": False,
        "interactions": ["click", "drag", "focus", "hover"], "effects": ["navigate"],
    }.items()  # fmt: skip


def test_hostile_text_stays_text_in_every_export(tmp_path):
    tree = tree_of(f'<a id="{HOSTILE}" href="{HOSTILE}" by="ads.example">\ud800{HOSTILE}</a>')
    tree.to_graphml(tmp_path / "page.graphml")
    graph = networkx.read_graphml(tmp_path / "page.graphml", force_multigraph=True)
    assert (len(graph), graph.size()) == (len(tree.graph), tree.graph.size())
    spelled = r"\ud800\x00\x1b[2J\u202e\ufffe]]>&</data>"
    assert [text for _, text in graph.nodes(data="text") if text] == [spelled]
    frame = tree.to_frame()
    assert frame[frame.party == "third"].text.tolist() == [spelled]
    assert all(line.isprintable() for line in str(tree.why(tree.elements[-1])).splitlines())
