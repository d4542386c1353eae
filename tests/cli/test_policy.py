import json
import subprocess
import sys
from pathlib import Path

import pytest

from intact_lab.bundled import POLICIES
from tests.trees import tree_of

EXAMPLE = Path(__file__).parents[1] / "fixtures" / "example.intact"


@pytest.fixture
def write(tmp_path):
    def write(rules, name="mine.intact"):
        (tmp_path / name).write_bytes(f'policy "Mine" for user\n\n{rules}\n'.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("where", [EXAMPLE, POLICIES])
def test_the_example_and_the_library_are_clean_formatted_and_pass_their_tests(intact, where):
    assert intact("policy", "check", "--strict", where).code == 0
    assert intact("policy", "fmt", "--check", where).code == 0
    assert intact("policy", "test", where).code == 0


def test_the_librarys_tests_cover_every_rule(intact):
    report = json.loads(intact("policy", "test", "--json", POLICIES).out)
    assert report["uncovered"] == []
    assert len({test["file"] for test in report["tests"]}) == 7


def test_check_prints_every_error_and_exits_with_1(intact, write):
    path = write("deny clik\nask click when element.hiden")
    code, out, _ = intact("policy", "check", path)
    assert code == 1
    assert f"{path}:3:6: error" in out
    assert f"{path}:4:16: error" in out


def test_a_warning_fails_only_a_strict_check(intact, write):
    path = write("deny click\nask click")
    assert [intact("policy", "check", path, *flag).code for flag in ([], ["--strict"])] == [0, 1]
    assert json.loads(intact("policy", "check", path, "--json").out)["diagnostics"][0]["line"] == 4


@pytest.mark.parametrize(
    "command", [["check"], ["fmt"], ["test"], ["prove", "read-only"], ["diff", "read-only"]]
)
def test_a_missing_file_gets_one_line_and_exit_2(intact, command, tmp_path):
    code, out, err = intact("policy", *command, tmp_path / "missing.intact")
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_fmt_rewrites_in_place_and_keeps_windows_line_endings(intact, write):
    path = write("deny   click # why")
    path.write_bytes(before := path.read_bytes().replace(b"\n", b"\r\n"))
    assert (intact("policy", "fmt", "--check", path).code, path.read_bytes()) == (1, before)
    assert intact("policy", "fmt", path).code == 0
    assert path.read_bytes().endswith(b"\r\ndeny click  # why\r\n")


def test_fmt_keeps_a_byte_order_mark_and_writes_through_a_link(intact, write, tmp_path):
    path, link = write("deny   click"), tmp_path / "link.intact"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    link.symlink_to(path)
    assert intact("policy", "fmt", link).code == 0
    assert link.is_symlink()
    assert path.read_bytes() == '\ufeffpolicy "Mine" for user\n\ndeny click\n'.encode()
    assert intact("policy", "fmt", "--check", link).code == 0


def test_a_folders_old_checkpoints_are_not_among_its_policies(intact, write, tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    write("deny any", ".ipynb_checkpoints/mine-checkpoint.intact")
    write("ask any")
    assert intact("policy", "prove", tmp_path, "read-only").code == 1


def test_fmt_changes_nothing_if_any_file_is_malformed(intact, write):
    good = write("deny   click", "a.intact")
    write("deny (", "b.intact")
    assert intact("policy", "fmt", good.parent).code == 2
    assert "deny   click" in good.read_text()


def test_a_failing_test_shows_what_was_expected_and_what_is_not_covered(intact, write):
    code, out, _ = intact("policy", "test", write('deny type\ntest "t" { click expect ask }'))
    assert code == 1
    assert "expected ask, got allow" in out
    assert "Rule coverage: 0 of 1 rule." in out


def test_prove_exits_with_0_only_for_a_proof(intact, write):
    mine = write("ask click")
    assert intact("policy", "prove", f"{mine}+read-only", "read-only").code == 0
    code, out, _ = intact("policy", "prove", mine, "read-only")
    assert code == 1
    assert "read-only says deny" in out


def test_diff_shows_statements_and_a_step(intact, write):
    out = intact("policy", "diff", write("ask click", "a.intact"), write("deny click", "b.intact")).out
    assert out.startswith("- ask click\n+ deny click\nThe second policy is stricter")
    assert "\n  click with " in out


def test_explain_a_step(intact):
    out = intact("policy", "explain", EXAMPLE, "read-only", "type with element.hidden").out
    assert "Nobody can see this field." in out
    assert "also matches deny" in out


def test_explain_a_page_keeps_its_text_harmless(intact, tmp_path):
    page = tmp_path / "page.gentree"
    tree_of('<div id=reviews><a href="/">\x1b[2JWin</a></div><button>Go</button>').save(page)
    out = intact("policy", "explain", EXAMPLE, page).out
    assert "\x1b" not in out
    assert out.endswith("1 allow, 1 ask, 0 deny\n")
    steps = json.loads(intact("policy", "explain", EXAMPLE, page, "--select", "a", "--json").out)["steps"]
    assert [(step["verdict"], step["element"]["party"]) for step in steps] == [("ask", "unknown")]


def test_explain_says_what_has_no_effect_on_the_page(intact, tmp_path):
    page, policy = tmp_path / "page.gentree", tmp_path / "site.intact"
    tree = tree_of("<div id=reviews><button>Go</button></div>")
    tree.save(page)
    for site, region, warning in [
        ("other.example", "#reviews", f"is for other.example, and this page is on {tree.site}"),
        (tree.site, "#review", 'distrust "#review" matches nothing'),
        (tree.site, "#reviews", ""),
    ]:
        policy.write_text(f'policy "Shop" for site "{site}" distrust "{region}"')
        err = intact("policy", "explain", policy, page).err
        assert warning in err if warning else not err


def test_checking_a_plain_policy_loads_nothing_heavy():
    script = (
        "import sys; from intact_lab.cli import app;"
        f"app(['policy', 'check', {str(EXAMPLE)!r}], standalone_mode=False);"
        "print({'z3', 'networkx', 'rich', 'pandas', 'playwright'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("OK.\nset()\n")
