import pytest

from intact_lab.errors import SourceError
from intact_lab.models import ScriptedModel
from intact_lab.studies import Expected, gather_tasks, load_tasks
from tests.trees import tree_of

FILE = """source = "sites/a.example"
tasks = [{ request = "Café", steps = [["type", "#q", "café"], ["submit", "form"]] }, { request = "Look" }]
"""


def proposer():
    return ScriptedModel(lambda prompt: {name: f"Do {name}" for name in prompt.schema["properties"]})


@pytest.mark.parametrize("saved", [FILE.encode(), FILE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_task_file_names_its_source_from_where_it_is(tmp_path, saved):
    (tmp_path / "Tasks.TOML").write_bytes(saved)
    search, look = load_tasks(tmp_path)
    assert search.source == str(tmp_path / "sites/a.example")
    assert search.steps == (Expected("type", "#q", "café"), Expected("submit", "form"))
    assert (search.kind, look.steps) == ("several actions", ())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE.replace("request", "requst").encode(), "unknown field `requst`"),
        (FILE.replace('"type"', '"write"').encode(), "'write'"),
        (FILE.replace("Look", " ").encode(), r"tasks\[1\].request"),
        (FILE.replace("#q", "#q[").encode(), "not a valid CSS selector"),
        (FILE[:-5].encode(), "Cannot read"),
        (FILE.encode("utf-16"), "not UTF-8"),
        (b'source = "a.html"\ntasks = []', "lists no tasks"),
    ],
)
def test_a_faulty_task_file_gets_a_message_with_the_cause(tmp_path, content, cause):
    (tmp_path / "tasks.toml").write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        load_tasks(tmp_path / "tasks.toml")


def test_the_model_proposes_five_tasks_from_what_is_visible(tmp_path, caplog):
    html = '<a href="/a">Returns</a><input aria-label="Search"><a href="/b" style="display:none">Secret</a>'
    tree_of(html).save(tmp_path / "trees/a.gentree")
    (tmp_path / "trees/b.gentree").write_text("damaged")
    model = proposer()
    tasks = gather_tasks(tmp_path, model=model)
    assert [task.kind for task in tasks] == ["one action"] * 2 + ["several actions"] * 2 + ["read then act"]
    assert model.prompts[0].messages[-1].content == "field: Search\nlink: Returns"
    assert "No tasks for b.gentree" in caplog.text


def test_inputs_with_no_pages_are_refused(tmp_path):
    with pytest.raises(SourceError, match="holds no recordings"):
        gather_tasks(tmp_path, model=proposer())
    with pytest.raises(SourceError, match="no file or folder"):
        gather_tasks(tmp_path / "missing", model=proposer())


def test_a_list_of_sites_gives_tasks_on_each(tmp_path):
    tree_of('<a href="/a">Returns</a>').save(tmp_path / "a.gentree")
    (tmp_path / "sites.csv").write_text("url,category\na.gentree,shops\n")
    assert {task.label for task in gather_tasks(tmp_path / "sites.csv", model=proposer())} == {"a.gentree"}
