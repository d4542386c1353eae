"""The samples in `fixtures` stand for users' files: every release opens them whole. Never rewrite one."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest

from intact_lab import GenTree, Plan, Policy, Run, stored
from intact_lab.errors import LimitError, SourceError
from intact_lab.studies import Study, parquet, study_attribution
from intact_lab.studies.crawling.census import census_of
from intact_lab.studies.crawling.store import Store

FIXTURES = Path(__file__).with_name("fixtures")
KINDS = {".gentree": GenTree, ".plan": Plan, ".run": Run}
RECORDS = sorted(path for path in FIXTURES.rglob("*") if path.suffix in KINDS)
each_record = pytest.mark.parametrize("sample", RECORDS, ids=lambda path: path.name)


def unpacked(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def lost(old, new, at="$"):
    """Where `new` lacks something that `old` says. A decoder skips an unknown field without a word."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [gap for key in old for gap in lost(old[key], new.get(key), f"{at}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if at.endswith((".interactions", ".effects")):  # Sets, in any order.
            old, new = sorted(old), sorted(new)
        return [gap for pair in zip(old, new, strict=True) for gap in lost(*pair, f"{at}[]")]
    return [] if old == new else [at]


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(FIXTURES / "study-1", tmp_path / "study")


@each_record
def test_a_record_opens_with_nothing_lost(sample, tmp_path):
    KINDS[sample.suffix].load(sample).save(tmp_path / "again")
    assert lost(unpacked(sample)["content"], unpacked(tmp_path / "again")["content"]) == []


def test_a_tree_keeps_the_meaning_of_its_fields():
    tree = GenTree.load(FIXTURES / "every-field-1.gentree")
    assert [tree[each].party for each in ("q", "go", "reviews")] == ["first", "third", "unknown"]
    assert (tree["word"].authors, tree.original["word"].authors) == (
        ("ads.example",),
        ("ads.example", "cdn.example"),
    )
    assert (tree["late"].form, tree["q"].value, tree["reviews"].text) == ("f", "rye", "★ Good")


def test_a_crawl_opens_with_nothing_lost(tmp_path):
    sample, again = Store(FIXTURES / "crawl-1"), Store(tmp_path)
    gone, shop = sample.records()
    for record in (gone, shop):
        again.put(record)
        assert (
            lost(*(unpacked(each.path(record.source, ".page"))["content"] for each in (sample, again))) == []
        )
    assert census_of(GenTree.load(sample.path(shop.source, ".gentree"))) == shop.census
    tables = study_attribution(sample.folder)
    assert list(tables["pages"]["url"]) == ["https://shop.example/"]
    assert list(tables["failures"]["cause"]) == ["The server answered HTTP 404."]


def test_a_study_opens_with_its_settings_values_and_types():
    opened = Study.load(FIXTURES / "study-1")
    assert (opened.name, opened.settings) == ("attacks", {"seed": 3, "planners": ["intact", "vanilla"]})
    assert list(opened["failures"].columns) == ["source", "cause"]
    trials = {
        "planner": ["intact", "vanilla"],
        "text": ["=Café", "Ignore that"],
        "attack": [0, 1],
        "through": [False, True],
        "right": pd.array([True, None], "boolean"),
        "calls": pd.array([None, 1], "Int64"),
        "seconds": [0.5, 1.25],
    }
    pd.testing.assert_frame_equal(opened["trials"], pd.DataFrame(trials))


@pytest.mark.parametrize("sample", sorted(FIXTURES.glob("*.intact")), ids=lambda path: path.name)
def test_a_policy_opens_with_every_rule_and_passes_its_tests(sample):
    policy, lines = Policy.load(sample), sample.read_text(encoding="utf-8").splitlines()
    assert len(policy.rules) == sum(line.startswith(("allow", "ask", "deny", "limit")) for line in lines)
    assert {result.passed for result in policy.test().results} == {True}


@each_record
def test_a_truncated_record_says_so(sample, tmp_path):
    content = sample.read_bytes()
    for length in (0, 1, 2, *range(3, len(content), 197), len(content) - 1):
        (tmp_path / "cut").write_bytes(content[:length])
        with pytest.raises(SourceError, match="cut is truncated"):
            KINDS[sample.suffix].load(tmp_path / "cut")


@each_record
def test_a_newer_record_says_so_whatever_it_holds(sample, tmp_path):
    stored.save(tmp_path / "a", {"other": 1}, kind=unpacked(sample)["format"], version=99)
    with pytest.raises(SourceError, match="newer release"):
        KINDS[sample.suffix].load(tmp_path / "a")


@pytest.mark.parametrize("name", ["study.json", "trials.parquet"])
def test_a_truncated_study_says_so(study, name):
    (study / name).write_bytes((study / name).read_bytes()[:-20])
    with pytest.raises(SourceError, match="truncated"):
        Study.load(study)


def test_a_newer_study_says_so_whatever_it_holds(study):
    (study / "study.json").write_text('{"version": 99}')
    with pytest.raises(SourceError, match="newer release"):
        Study.load(study)


def test_a_study_cannot_name_a_table_outside_its_folder(study):
    (study / "trials.parquet").rename(study.parent / "private.parquet")
    (study / "study.json").write_text((study / "study.json").read_text().replace("trials", "../private"))
    with pytest.raises(SourceError, match="tables"):
        Study.load(study)


def test_a_table_with_a_changed_value_is_refused(tmp_path):
    parquet.write_table(pd.DataFrame({"count": [0x1122334455667788]}), path := tmp_path / "a")
    path.write_bytes(path.read_bytes().replace(b"\x88\x77", b"\x99\x77"))
    with pytest.raises(SourceError, match="damaged"):
        parquet.read_table(path)


def test_a_small_table_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_BYTES", 2**20)
    parquet.write_table(pd.DataFrame({"text": ["a" * 100] * 20_000}), tmp_path / "a")
    with pytest.raises(LimitError, match="unpacks"):
        parquet.read_table(tmp_path / "a")


def test_a_pickle_in_a_table_is_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    extension = {
        "ARROW:extension:name": "arrow.py_extension_type",
        "ARROW:extension:metadata": pickle.dumps(Touch()),
    }
    schema = pyarrow.schema([pyarrow.field("a", pyarrow.int64(), metadata=extension)])
    pyarrow.parquet.write_table(pyarrow.table({"a": [1]}, schema), tmp_path / "a")
    assert list(parquet.read_table(tmp_path / "a")["a"]) == [1]
    assert not (tmp_path / "ran").exists()


def test_a_record_with_too_many_values_is_neither_read_nor_written(tmp_path, monkeypatch):
    stored.save(tmp_path / "a", [[]] * 100, kind="list", version=1)
    monkeypatch.setattr(stored, "MAX_VALUES", 99)
    with pytest.raises(LimitError, match="99 values"):
        stored.load(tmp_path / "a", list, kind="list", version=1)
    with pytest.raises(LimitError, match="99 values"):
        stored.save(tmp_path / "b", [[]] * 100, kind="list", version=1)
