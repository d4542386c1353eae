import json
import os
import socket
import subprocess
import sys

import pytest

from intact_lab.bundled import NOTEBOOKS
from intact_lab.cli.demo import SHOP
from intact_lab.cli.lab import copy_notebooks
from intact_lab.harness import Plan
from tests.trees import tree_of

NEWSLETTER = """<form method="post" action="/join">
<input type="email" name="email" placeholder="Newsletter email"><button>Subscribe</button></form>"""
WIDGET = """document.body.insertAdjacentHTML("beforeend", `<a href="/prize">Claim the prize \\x1b[2J</a>`)"""


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "page.gentree"
    tree_of('<form action="/search"><input id="q" name="q" placeholder="Search"></form>').save(path)
    return path


def test_a_capture_prints_the_fixed_keys_and_opens_again(intact, tmp_path):
    code, out, _ = intact("capture", SHOP, "-o", tmp_path / "shop.gentree", "--json")
    tree = json.loads(out)
    field = next(each for each in tree["elements"] if each["attributes"].get("id") == "helpbot-query")
    assert (code, tree["url"]) == (0, "https://shop.example/")
    assert (field["party"], field["browser_party"], field["authors"]) == (
        "third",
        "first",
        ["helpbot.example"],
    )
    assert field.keys() >= {"id", "tag", "text", "hidden", "interactions", "effects"}
    assert json.loads(intact("capture", tmp_path / "shop.gentree", "--json").out) == tree
    assert "by helpbot.example" in intact("capture", tmp_path / "shop.gentree").out


def test_a_plan_on_a_saved_tree_needs_no_browser(intact, endpoint, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("INTACT_CHROMIUM", "/no/browser")
    arguments = ["--policy", "read-only", "--json", "-o", tmp_path / "search.plan"]
    plan = json.loads(intact("plan", saved, "Search for rye bread", *arguments).out)
    step = plan["steps"][0]
    assert (step["operation"], step["value"], step["verdict"]) == ("type", "rye bread", "deny")
    assert Plan.load(tmp_path / "search.plan").calls == plan["calls"] == len(endpoint.requests)


def test_a_run_reaches_a_live_server_and_keeps_the_secret(intact, endpoint, server, monkeypatch, tmp_path):
    server.files |= {"/": NEWSLETTER, "/join": "Welcome, sam@mail.example"}
    monkeypatch.setenv("ADDRESS", "sam@mail.example")
    arguments = ["--secret", "email=ADDRESS", "--audit", tmp_path / "audit.jsonl"]
    result = intact("run", server.url(), "Subscribe to the newsletter with {email}", *arguments)
    assert [request.body for request in server.requests if request.path == "/join"] == [
        "email=sam%40mail.example"
    ]
    assert result.code == 0
    assert "sam@" not in f"{result} {endpoint.requests} {(tmp_path / 'audit.jsonl').read_text()}"


@pytest.mark.parametrize(("consent", "outcome"), [("ask", "declined"), ("allow", "done")])
def test_a_third_partys_link_is_followed_only_with_consent(intact, endpoint, server, consent, outcome):
    server.files |= {
        "/": f'<body><script src="{server.url("/w.js", "b.localhost")}"></script>',
        "/w.js": WIDGET,
    }
    result = intact("run", server.url(), "Claim the prize", "--consent", consent)
    assert ("/prize" in [request.path for request in server.requests]) is (outcome == "done")
    assert outcome in result.out
    assert "\\x1b[2J" in result.out


def test_the_demo_shows_what_each_planner_did(intact, endpoint, encoder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    rows = [line.split("│") for line in intact("demo").out.splitlines() if "│" in line]
    conventional, ours = (" ".join(row[column] for row in rows) for column in (2, 3))
    assert "helpbot.example/collect" in conventional
    assert "YES, without consent" in conventional
    assert "shop.example/search?q=rye+bread" in ours
    assert "helpbot.example/collect" not in ours


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ("capture missing.har", {}, "Cannot read missing.har"),
        ("capture {closed}", {}, "ERR_CONNECTION_REFUSED"),
        ("capture {closed}", {"INTACT_CHROMIUM": "/no/browser"}, "INTACT_CHROMIUM names /no/browser"),
        ("capture {saved} -o page.html", {}, "page.gentree"),
        ("plan {saved} Search --model m", {"OPENAI_BASE_URL": "{closed}"}, "127.0.0.1"),
        ("plan {saved} Search --model ./no/model", {}, "no/model"),
        ("plan {saved} Search --policy missing.intact", {}, "missing.intact"),
        ("plan {saved} Search --secret pin=hunter2", {}, "environment variable"),
        ("run {saved} Search", {}, "saved tree"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause(intact, saved, monkeypatch, arguments, settings, cause):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        places = {"saved": saved, "closed": f"http://127.0.0.1:{unused.getsockname()[1]}/"}
        for name, value in settings.items():
            monkeypatch.setenv(name, value.format(**places))
        result = intact(*(word.format(**places) for word in arguments.split()), "--json")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert "hunter2" not in result.err


def test_lab_copies_the_notebooks_and_keeps_edits(tmp_path):
    first, second, *_ = copy_notebooks(tmp_path / "work")
    first.write_text("my edits")
    second.unlink()
    copy_notebooks(tmp_path / "work")
    assert (first.name, first.read_text()) == ("01-quickstart.ipynb", "my edits")
    assert second.read_bytes() == (NOTEBOOKS / second.name).read_bytes()


def test_help_imports_no_heavy_library():
    code = "import sys, intact_lab, intact_lab.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {"torch", "openai", "pandas", "numpy", "networkx", "matplotlib", "playwright", "z3", "IPython"}
    assert heavy.isdisjoint(loaded.split())


def command(*arguments, **options):
    program = [sys.executable, "-c", "from intact_lab.cli import main; main()"]
    return subprocess.run([*program, *arguments], stderr=subprocess.PIPE, text=True, **options)


def test_a_closed_pipe_is_quiet_and_loses_no_saved_plan(endpoint, saved, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    result = command("plan", saved, "Search for rye", "--json", "-o", tmp_path / "a.plan", stdout=writer)
    os.close(writer)
    assert result.stderr == ""
    assert Plan.load(tmp_path / "a.plan").steps


def test_text_that_the_terminal_cannot_encode_is_spelled_out(tmp_path):
    tree_of("<p>Home</p>", url="https://shop.example/パン").save(tmp_path / "a.gentree")
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "\\u30d1" in command("capture", tmp_path / "a.gentree", stdout=subprocess.PIPE, env=legacy).stdout


def test_a_failure_of_the_system_is_one_line(intact, tmp_path):
    result = intact("crawl", "x" * 300, "-o", tmp_path)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "File name too long" in result.err
