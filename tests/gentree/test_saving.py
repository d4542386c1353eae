import gzip
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from msgspec.structs import replace

from intact_lab.errors import IntactError, SourceError
from intact_lab.gentree import GenTree, Operation, Step
from tests.trees import snapshot_of

PAGE = snapshot_of(
    '<base href="/a/"><form id=f><label for=q>Find</label><input id=q list=l>'
    '<datalist id=l><option>a</option></datalist><button by="ads.example">Go</button></form>'
    '<div id=reviews listens="click"><p style="cursor:pointer;opacity:0.5">Good</p></div>'
    '<iframe src="//pay.example" sandbox><html><a href="b">Pay</a></html></iframe>'
    "<x-y><template shadowrootmode=open><button><slot></slot></button></template>Hi<b>!</b></x-y>"
)
BLANK = {"id": "", "url": "about:blank", "sites": []}


def rewritten(path, change):
    GenTree(PAGE).save(path)
    saved = json.loads(gzip.decompress(path.read_bytes()))
    change(saved)
    path.write_bytes(gzip.compress(json.dumps(saved).encode()))
    return path


def test_a_saved_tree_comes_back_with_its_labels_and_screenshot(tmp_path):
    tree = GenTree(replace(PAGE, screenshot=b"\xff\xd8")).relabel(
        trust=["ads.example"], distrust=["#reviews"]
    )
    tree.save(tmp_path / "page.gentree")
    loaded = GenTree.load(tmp_path / "page.gentree")
    assert (loaded.elements, loaded.snapshot) == (tree.elements, tree.snapshot)
    assert loaded.original.elements == GenTree(PAGE).elements


def test_a_file_of_the_first_format_opens():
    tree = GenTree.load(Path(__file__).parents[1] / "fixtures" / "format-1.gentree")
    assert [element.authors for element in tree.select("#helpbot-query")] == [("helpbot.example",)]
    assert tree.select("#q")[0].destination == "https://shop.example/search"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(format="plan"), "not a gentree"),
        (lambda saved: saved["content"].update(distrust=["a >"]), "not a valid CSS selector"),
        (lambda saved: saved["content"]["snapshot"].update(frames=[BLANK] * 2001), "2,000 frames"),
        (lambda saved: saved["content"].update(distrust=[f":nth-child({'9' * 5000})"]), "digits"),
        (lambda saved: saved["content"]["snapshot"].update(frames=[]), "frame that is not listed"),
        (lambda saved: saved["content"]["snapshot"]["nodes"][0].update(parent="f"), "come after its parent"),
        (lambda saved: saved["content"]["snapshot"]["nodes"][-1].update(id="q"), "share an id"),
    ],
)
def test_a_wrong_file_names_the_cause(tmp_path, change, cause):
    with pytest.raises(SourceError, match=f"page.gentree.*{cause}"):
        GenTree.load(rewritten(tmp_path / "page.gentree", change))


def scrambled(rng):
    """The page with a few fields taken from other records, or set to awkward values."""
    nodes, frames = list(PAGE.nodes), list(PAGE.frames)
    ids = [None, "", "gone", *(record.id for record in (*nodes, *frames))]
    for _ in range(rng.randrange(1, 6)):
        records = rng.choice([nodes, nodes, nodes, frames])
        index, donor = rng.randrange(len(records)), rng.choice(records)
        field = rng.choice(donor.__struct_fields__)
        awkward = {
            "texts": [((-5, "a"), (10**9, "b"), (0, ""))],
            "style": [{"opacity": "nan"}, {"opacity": "a", "cursor": "pointer"}],
            "url": ["", "about:blank", "\x00", "https://["],
            "sites": [(), (None,), ("",)],
            **dict.fromkeys(("parent", "shadow_host", "form", "owner"), ids),
        }
        records[index] = replace(
            records[index], **{field: rng.choice(awkward.get(field, [getattr(donor, field)]))}
        )
    return replace(PAGE, nodes=tuple(nodes), frames=tuple(frames))


def test_a_scrambled_snapshot_is_refused_or_answers_every_question():
    answered = 0
    for seed in range(400):
        tree = None
        with suppress(IntactError):
            tree = GenTree(scrambled(random.Random(seed)))
        if tree is not None:
            for element in tree:
                path = tree.why(element)
                assert bool(path) != element.trusted, seed
                assert all(tree.graph.has_edge(edge.source, edge.target) for edge in path), seed
                assert tree.markup(element).startswith("<"), seed
                assert element.trusted or tree.foresee(Step(Operation.CLICK, element)).party != "first", seed
            answered += len(tree.redacted(["pay"]).to_dict()["elements"]) == len(tree)
    assert 100 < answered < 400
