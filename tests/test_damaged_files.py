"""A damaged file opens and can be used, or is refused with one printable line. It never gets a traceback."""

import base64
import gzip
import json
import os
import random
import shutil
from pathlib import Path

import pytest

import intact_lab as intact
from intact_lab.browser import Request, open_source
from intact_lab.bundled import DATASETS
from intact_lab.errors import SourceError
from intact_lab.harness.state import load_state
from intact_lab.models import obedient
from intact_lab.studies import Study, load_tasks, study_attribution
from intact_lab.studies.attacks import load_wordings
from intact_lab.studies.crawling import read_sites
from tests import damage

ROUNDS = 20 * int(os.environ.get("INTACT_TEST_SEEDS", "3"))
FIXTURES = Path(__file__).with_name("fixtures")
POLICY = intact.Policy.load(FIXTURES / "example.intact")
SITES = (
    'Our sites\nrank;url;category\n1;shop.example;"Shops; big"\n2;https://news.example/a?b=c;News\n3;a.har;\n'
)
COOKIE = {"name": "id", "value": "1", "domain": "shop.example", "path": "/", "expires": -1, "sameSite": "Lax"}
LOGIN = {"cookies": [COOKIE], "origins": [{"origin": "https://shop.example", "localStorage": []}]}


def exchange(path, status, headers, **content):
    return {
        "startedDateTime": "2026-01-02T03:04:05.678Z",
        "request": {"method": "GET", "url": f"https://shop.example{path}", "headers": []},
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "redirectURL": headers.get("Location", ""),
            "content": {"size": 9, **content},
        },
    }


PACKED = base64.b64encode(gzip.compress(b"document.title = 'Shop'", mtime=0)).decode()
EXCHANGES = [
    exchange("/", 302, {"Location": "/home"}),
    exchange("/home", 200, {"Content-Type": "text/html"}, text="<meta charset=latin1><p>Café"),
    exchange(
        "/a.js?v=1", 200, {"Content-Encoding": "gzip"}, mimeType="script", encoding="base64", text=PACKED
    ),
    exchange("/b.css", 200, {}, mimeType="text/css", _file=f"{'0' * 40}.css"),
]


def use_tree(path):
    tree = intact.GenTree.load(path)
    assert len(json.loads(json.dumps(tree.to_dict(), allow_nan=False))["elements"]) == len(tree)
    assert tree.to_graphml().count("<node ") >= len(tree)
    assert all(bool(tree.why(element)) != element.trusted for element in tree)
    POLICY.explain_page(tree, reads=True)
    intact.plan(tree, "Search for rye", model=obedient())
    for view in (intact.Explorer(tree), intact.ProvenanceGraph(tree)):
        view.to_html()
        view.close()


def use_run(path):
    run = intact.Run.load(path)
    assert len(json.loads(json.dumps(run.to_dict(trace=True), allow_nan=False))["steps"]) == len(run.steps)
    intact.report(run, path.with_name("report.html"))
    stepper = intact.Stepper(run)
    for stepper.index in range(len(run.trace) + len(run.steps)):
        stepper.to_html()
    stepper.close()


def use_study(path):
    Study.load(path.parent).save(path.parent / "copy")


def use_recording(path):
    source = open_source(path)
    for each in EXCHANGES[:3]:
        source.respond(Request(each["request"]["url"], resource_type="Script"))


def copied(sample, name=""):
    """Puts a sample file, or a folder, in place, and gives the file to damage."""

    def place(folder):
        if sample.is_dir():
            return next(shutil.copytree(sample, folder / sample.name).glob(name))
        return Path(shutil.copy(sample, folder))

    return place


def written(name, text):
    def place(folder):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    return place


LOADERS = {
    "tree": (copied(FIXTURES / "every-field-1.gentree"), damage.in_saved_record, use_tree),
    "run": (copied(FIXTURES / "every-field-1.run"), damage.in_saved_record, use_run),
    "crawl": (
        copied(FIXTURES / "crawl-1", "records/shop*"),
        damage.in_saved_record,
        lambda path: study_attribution(path.parents[1]).save(path.with_name("tables")),
    ),
    "study": (copied(FIXTURES / "study-1", "study.json"), damage.in_json, use_study),
    "table": (copied(FIXTURES / "study-1", "trials.parquet"), damage.in_bytes, use_study),
    "recording": (
        written("a.har", json.dumps({"log": {"entries": EXCHANGES}})),
        damage.in_json,
        use_recording,
    ),
    "login": (written("state.json", json.dumps(LOGIN)), damage.in_json, load_state),
    "sites": (written("sites.csv", SITES), damage.in_bytes, read_sites),
    "tasks": (copied(DATASETS / "tasks/shop.example.toml"), damage.in_bytes, load_tasks),
    "wordings": (copied(DATASETS / "wordings.toml"), damage.in_bytes, load_wordings),
}


@pytest.mark.parametrize("loader", LOADERS)
def test_a_damaged_file_is_usable_or_refused_in_one_line(loader, tmp_path):
    place, harm, use = LOADERS[loader]
    use(path := place(tmp_path))
    whole, refusals = path.read_bytes(), []
    for seed in range(ROUNDS):
        path.write_bytes(harm(random.Random(seed), whole))
        try:
            use(path)
        except intact.IntactError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < ROUNDS
    assert [each for each in refusals if not each.isprintable() or len(each) > 600] == []


@pytest.mark.parametrize("value", ["[" * 3000, "9" * 5000], ids=["nesting", "digits"])
def test_toml_that_is_too_much_for_python_is_refused(value, tmp_path):
    with pytest.raises(SourceError, match="Cannot read"):
        load_tasks(written("a.toml", f"source = {value}")(tmp_path))


def test_a_run_with_an_empty_prompt_can_be_shown(tmp_path):
    saved = json.loads(gzip.decompress((FIXTURES / "every-field-1.run").read_bytes()))
    saved["content"]["trace"][0]["prompt"]["messages"] = []
    (tmp_path / "a.run").write_bytes(gzip.compress(json.dumps(saved).encode()))
    use_run(tmp_path / "a.run")
    assert "The model timed out." in (tmp_path / "report.html").read_text(encoding="utf-8")
