import io
import subprocess
import sys

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from msgspec.structs import replace
from PIL import Image

import intact_lab as intact
from intact_lab.models import obedient
from intact_lab.notebook.thumbnail import thumbnail
from tests.notebook.pages import words
from tests.trees import snapshot_of

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path_factory.mktemp("ipython")))
    shell.run_line_magic("load_ext", "intact_lab")
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_each_object_has_static_html_and_its_plain_repr(shell, market):
    plan = intact.plan(market, "Search for rye bread", model=obedient())
    for shown, expected, live in (
        (market, "pay.example", True),
        (market["claim"], "Leads to https://ads.example/claim", False),
        (intact.Policy.load("read-only"), "deny", False),
        (intact.Policy(), "No policy", False),
        (plan, "type rye bread", True),
    ):
        data, _ = shell.display_formatter.format(shown)
        assert expected in words(data["text/html"])
        assert data["text/plain"] == repr(shown)
        assert (WIDGET in data) == live


def test_importing_in_a_shell_loads_nothing_heavy():
    check = (
        "import sys, IPython; shell = IPython.InteractiveShell.instance(); import intact_lab;"
        "print(bool(shell.find_cell_magic('intact')), {'anywidget', 'jinja2', 'msgspec'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "True set()\n"


@pytest.mark.parametrize(
    ("line", "cell", "message"),
    [
        ("unset", "deny clik", "has errors, so `unset` was not set"),
        ("unset", 'test "t" { click expect deny }', "has a failing test"),
        ("unset --on nothing", "", "no variable 'nothing'"),
        ("two words", "", r"Write %%intact \[NAME\]"),
    ],
)
def test_a_faulty_magic_cell_stops_the_notebook(shell, line, cell, message):
    with pytest.raises(UsageError, match=message):
        shell.run_cell_magic("intact", line, f'policy "P" for user\n{cell}')
    assert "unset" not in shell.user_ns


def test_the_magic_opens_a_workbench_on_a_page(shell, market):
    shell.user_ns["tree"] = market
    workbench = shell.run_cell_magic("intact", "--on tree", 'policy "P" for user\ndeny type')
    assert workbench._tones["q"] == "deny"
    assert len(shell.user_ns["policy"].rules) == 1


def test_a_box_of_negative_size_in_a_shared_tree_is_not_drawn():
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "JPEG")
    page = snapshot_of('<div by="ads.example" style="height:-5px"><p>Seen</p></div>')
    tree = intact.GenTree(replace(page, screenshot=picture.getvalue(), viewport=(0, 0, 8, 8)))
    assert thumbnail(tree).startswith(b"\xff\xd8")
