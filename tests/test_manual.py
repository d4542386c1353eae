"""The manual's examples work, and its links lead somewhere."""

import ast
import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from intact_lab.cli import app
from intact_lab.policy import check_source
from intact_lab.studies import load_tasks

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_DOCTESTS = [path for path in sorted(ROOT.glob("intact_lab/**/*.py")) if b">>> " in path.read_bytes()]


def blocks(page, language="python"):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for number, example in enumerate(blocks(page), 1):
        exec(compile(example, f"{page.name}, example {number}", "exec"), names)
    assert names.keys() > {"__name__", "__builtins__"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "py")], ids=lambda page: page.name)
def test_an_example_that_needs_a_live_site_or_model_is_python_and_its_imports_exist(page):
    for example in blocks(page, "py"):
        imports = [node for node in ast.parse(example).body if isinstance(node, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), page.name, "exec"), {})


def test_every_command_line_is_one_that_intact_takes():
    shown = [block for page in PAGES for block in blocks(page, "sh")]
    lines = [line for block in shown for line in re.findall(r"^intact (.*)", block, re.MULTILINE)]
    assert lines
    for line in lines:
        command, words = get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


def test_every_policy_and_task_file_is_valid(tmp_path):
    policies = [text for page in PAGES for text in blocks(page, r"\w+") if text.startswith('policy "')]
    assert {check_source(text) for text in policies} == {()}
    for number, text in enumerate(text for page in PAGES for text in blocks(page, "toml")):
        (tmp_path / f"{number}.toml").write_text(text, encoding="utf-8")
    assert load_tasks(tmp_path)


@pytest.mark.parametrize("path", WITH_DOCTESTS, ids=lambda path: path.stem)
def test_the_examples_in_docstrings_hold(path):
    failed, attempted = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert (failed, attempted > 0) == (0, True)
