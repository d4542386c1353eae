import codecs
import random
import re
from html import unescape

import pytest

from intact_lab import IntactError, Policy, Workbench
from intact_lab.bundled import POLICIES
from intact_lab.notebook.listing import highlighted
from intact_lab.notebook.workbench import LONG
from intact_lab.policy import PolicyError, check_source
from intact_lab.policy.source import MAX_BYTES
from tests.notebook.pages import HOSTILE, press, words

HEADER = 'policy "P" for user\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_error_keeps_the_last_colours_and_gives_no_policy(market):
    workbench = Workbench("new.intact", market)
    workbench.source = HEADER + "deny type"
    workbench.source += " when"
    assert workbench._tones["q"] == "deny"
    assert "has errors" in workbench._status
    with pytest.raises(PolicyError):
        _ = workbench.policy


def test_a_long_policy_is_recoloured_at_once_and_searched_afterwards(market):
    workbench, long = Workbench("new.intact", market), f"{HEADER}# {'-' * LONG}\ndeny type\n"
    for ending in ("deny clik", "deny type", "ask type when element.hidden"):
        workbench.source = long + ending
    assert workbench._tones["q"] == "deny"
    assert "warning 4:1 This rule is shadowed" in words(workbench.wait()._problems)
    workbench.source = long
    workbench.source = HEADER + "deny clik"
    assert "Did you mean `click`?" in words(workbench.wait()._problems)


def test_a_search_that_fails_says_so(market, monkeypatch):
    def fail(*_):
        raise RuntimeError("Out of room")

    workbench = Workbench("new.intact", market)
    monkeypatch.setattr("intact_lab.notebook.workbench.check_source", fail)
    workbench.source = f"{HEADER}# {'-' * LONG}\ndeny type\n"
    assert "shadowed rules failed" in words(workbench.wait()._problems)
    assert "Out of room" in workbench._notice


def test_a_text_past_the_limit_is_refused_in_the_panel(market):
    workbench = Workbench("new.intact", market)
    workbench.source = " " * (MAX_BYTES + 1)
    assert "larger than the limit" in workbench._notice
    assert "has errors" in workbench._status


def test_a_file_with_errors_opens_so_that_it_can_be_mended(market, tmp_path):
    (tmp_path / "p.intact").write_text(HEADER + "deny clik")
    assert "Did you mean `click`?" in words(Workbench("p.intact", market)._problems)


def test_trust_that_is_taken_out_again_leaves_no_trace(market):
    workbench = Workbench("new.intact", market)
    workbench.source = HEADER + 'trust "ads.example" on "shop.example"\ndistrust "#find"'
    assert (workbench._tones["claim"], workbench._tones["q"]) == ("allow", "ask")
    workbench.source = HEADER
    assert (workbench._tones["claim"], workbench._tones["q"]) == ("ask", "allow")


def test_saving_keeps_a_files_byte_order_mark_and_line_endings(market, tmp_path):
    (path := tmp_path / "p.intact").write_bytes(codecs.BOM_UTF8 + b'policy "P" for user\r\n')
    press(Workbench(path, market), "save", source=HEADER + "deny type\n")
    assert path.read_bytes() == codecs.BOM_UTF8 + b'policy "P" for user\r\ndeny type\r\n'


def test_saving_never_replaces_text_that_the_workbench_has_not_seen(market, tmp_path):
    workbench = Workbench(path := tmp_path / "p.intact", market)
    path.write_text("# from another editor")
    press(workbench, "save", source=HEADER + "deny type")
    assert "has changed on disk" in workbench._notice
    with pytest.raises(IntactError, match="exists"):
        Workbench(Policy.parse(HEADER), market).save(path)
    assert path.read_text() == "# from another editor"
    workbench.save("other.intact")
    assert len(Policy.load("other.intact").rules) == 1


def test_a_library_policy_is_saved_as_a_copy_and_opens_as_that_copy(market):
    original = (POLICIES / "read-only.intact").read_text()
    press(Workbench("read-only", market), "save", source=HEADER)
    assert (POLICIES / "read-only.intact").read_text() == original
    assert Workbench("read-only", market).source == HEADER


def test_typing_with_and_without_enter_are_told_apart(market):
    workbench = Workbench("new.intact", market)
    workbench.source = HEADER + "deny type when step.effects contains submit"
    assert "deny type + Enter input#q" in words(workbench._changes)
    assert "deny type input#q" not in words(workbench._changes)


def test_format_tidies_the_text(market):
    workbench = Workbench("new.intact", market)
    press(workbench, "format", source=HEADER + "deny    type")
    assert workbench.source.endswith("\ndeny type\n")


def test_several_policies_at_once_are_refused(market):
    with pytest.raises(IntactError, match="one policy file at a time"):
        Workbench(Policy.load("banking", "read-only"), market)


def test_highlighting_keeps_every_character_of_any_text():
    rng, pieces = (
        random.Random(0),
        [*HOSTILE.split(), *HEADER.split(), "deny", "\n", "\t", " ", '"', "#", "é"],
    )
    for _ in range(60):
        source = "".join(rng.choices(pieces, k=14))
        lines = re.findall(r"<div[^>]*>(.*?)</div>", highlighted(source, check_source(source)))
        assert [unescape(re.sub(r"</?(span|u)\b[^>]*>", "", line)) for line in lines] == source.split("\n")
