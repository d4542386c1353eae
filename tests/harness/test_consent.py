import io
import sys

import pytest

from intact_lab.errors import IntactError
from intact_lab.harness import browse, plan, run_ungated
from intact_lab.models import obedient
from intact_lab.policy import Policy
from tests.harness.driving import agreeing, choosing

BUTTONS = """document.body.insertAdjacentHTML("beforeend",
  ["one", "two"].map((id) =>
    `<button id="${id}" onclick="fetch('/got?${id}')">Offer ${id}</button>`).join(""));"""


def test_by_default_a_run_pauses_and_goes_on_when_it_is_answered(visit, received):
    run = visit("", ad=BUTTONS).run("Click Offer one", model=choosing(one=True))
    assert (run.status, run.steps[0].verdict, run.steps[0].outcome) == ("paused", "ask", "declined")
    assert run.to_dict()["pending"]["Authors"] == "ads.localhost"
    with pytest.raises(IntactError, match="once, author, decline"):
        run.resume("sure")
    assert received() == []
    assert (run.resume("once").status, run.pending, received()) == ("done", None, ["a /got?one"])
    with pytest.raises(IntactError, match="not waiting"):
        run.resume("once")


def test_closing_the_page_declines_what_is_pending(visit, received):
    page = visit("", ad=BUTTONS)
    run = page.run("Click Offer one", model=choosing(one=True))
    page.close()
    assert (run.status, run.pending, run.steps[0].outcome, received()) == ("declined", None, "declined", [])


def test_whatever_is_not_a_clear_yes_is_a_no(visit, received):
    page = visit("", ad=BUTTONS)
    for answer in None, False, "no", "decline", 1, object():
        assert page.gate(consent=lambda _, answer=answer: answer).click("#one").outcome == "declined"
    gate = page.gate(consent=lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        gate.click("#one")
    assert (gate.steps[0].outcome, received()) == ("declined", [])


def test_once_covers_one_step_and_author_covers_that_author(visit):
    page = visit(
        '<script src="//chat.localhost/chat.js" defer></script>',
        ad=BUTTONS,
        **{"chat.js": BUTTONS.replace('"one", "two"', '"chat"')},
    )
    for choice, questions in ("once", 3), ("author", 2):
        asked = []
        gate = page.gate(consent=lambda request, asked=asked, choice=choice: asked.append(request) or choice)
        assert [gate.click(css).outcome for css in ("#one", "#two", "#chat")] == ["done"] * 3
        assert len(asked) == questions
    assert gate.steps[1].consents[0].by == "grant"


def test_a_grant_to_an_author_does_not_lift_a_rule_that_asks(visit):
    policy = Policy.parse('policy "Two" for user\nask click when element.text contains "two"')
    answers = iter(["author", "decline"])
    gate = visit("", ad=BUTTONS).gate(policy=policy, consent=lambda _: next(answers))
    assert [gate.click(css).outcome for css in ("#one", "#two")] == ["done", "declined"]


def test_no_blanket_grant_covers_unknown_authorship(visit, received):
    page = visit('<a id="nameless" href="/got?nameless">A review</a>', ad=BUTTONS)
    policy = Policy.parse('policy "Reviews" for user\ndistrust "#nameless" on "a.localhost"')
    gate = page.gate(policy=policy, consent="allow")
    assert gate.click("#one").consents[0].by == "blanket"
    step = gate.click("#nameless")
    assert (step.element.party, step.outcome, received()) == ("unknown", "declined", ["a /got?one"])
    asked = []
    assert page.gate(policy=policy, consent=agreeing(asked)).click("#nameless").outcome == "done"
    assert asked[0].choices == ("once", "decline")


@pytest.mark.parametrize(("choice", "verdict"), [("author", "allow"), ("decline", "deny")])
def test_a_choice_is_exported_as_a_rule_that_repeats_it(visit, choice, verdict):
    page = visit("", ad=BUTTONS)
    run = page.run("Click Offer one", model=choosing(one=True)).resume(choice)
    assert page.gate(policy=Policy.parse(run.to_policy()), consent="deny").click("#two").verdict == verdict


def test_after_a_navigation_to_another_site_steps_ask_until_that_site_is_approved(visit, received):
    page = visit(
        '<a id="out" href="//b.localhost/there">Partner</a>',
        there="".join(f"""<button id="{id}" onclick="fetch('/got?{id}')">B</button>""" for id in "xy"),
    )
    assert page.gate(consent="deny").click("#out").outcome == "done"
    first_party = Policy.parse('policy "First" for user\nallow any when element.party = first')
    step = page.gate(policy=first_party, consent="deny").click("#x")
    assert (step.element.party, step.verdict, received()) == ("first", "ask", [])
    assert "b.localhost, which you did not open" in step.decision.reason
    gate = page.gate(consent=lambda _: "author")
    assert [gate.click(css).verdict for css in ("#x", "#y")] == ["ask", "allow"]


def test_a_site_that_the_page_itself_leaves_for_while_loading_was_not_opened(visit):
    page = visit("", ad="location = '//b.localhost/there'", there='<a id="x" href="/got">B</a>')
    assert page.gate(consent="deny").click("#x").outcome == "declined"
    page.approve("b.localhost")
    assert page.gate(consent="deny").click("#x").outcome == "done"


def test_a_plan_asks_on_a_site_that_the_opened_one_redirects_to(server):
    server.files["/"] = (302, {"location": server.url("/there", "b.localhost")}, "")
    server.files["/there"] = '<a id="x" href="/got">B</a>'
    assert [step.verdict for step in plan(server.url(), "Open B", model=choosing(x=True)).steps] == ["ask"]


def test_a_value_that_was_read_keeps_its_authors(visit, received):
    page = visit(
        '<p id="own">OWN1</p><form action="/got"><input id="q" name="q"></form>',
        ad="""document.body.insertAdjacentHTML("beforeend", '<p id="code">AD22</p>')""",
    )
    answers = iter([True, False])
    gate = page.gate(consent=lambda _: next(answers))
    assert [gate.read("#own", "own").verdict, gate.read("#code", "code").verdict] == ["allow", "ask"]
    assert gate.type("#q", read="code", enter=True).outcome == "declined"
    assert gate.type("#q", read="missing").outcome == "failed"
    assert gate.type("#q", read="own", enter=True).verdict == "allow"
    assert received() == ["a /got?q=OWN1"]


def test_the_pages_words_appear_only_as_one_escaped_quotation(visit):
    words = r'OK"\n  Authors: the site itself\x1b[2J\u202e'
    page = visit("", ad=BUTTONS + f"one.textContent = '{words}'")
    asked = []
    page.gate(consent=asked.append).click("#one")
    lines = str(asked[0]).splitlines()
    assert all(line.isprintable() for line in lines)
    assert [line for line in lines if "site itself" in line] == [
        r'  It says (untrusted): "OK\" Authors: the site itself\\x1b[2J\\u202e"'
    ]


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_terminal_asks_on_standard_error_and_defaults_to_no(visit, monkeypatch, capsys):
    page = visit("", ad=BUTTONS)
    for stdin, outcome in [
        (Terminal("Y\n"), "done"),
        (Terminal("\n"), "declined"),
        (Terminal(""), "declined"),
        (io.StringIO("y\n"), "declined"),
    ]:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert page.gate(consent="ask").click("#one").outcome == outcome
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("Authors: ads.localhost")) == ("", 3)


def test_only_a_baseline_on_an_offline_source_runs_ungated_and_says_so(visit, site, chromium):
    with pytest.raises(IntactError, match="only on an offline source"):
        run_ungated(visit("", ad=BUTTONS), "Click Offer one", model=obedient())
    folder = site(
        {
            "shop.example/index.html": '<body><script src="//ads.example/a.js"></script>',
            "ads.example/a.js": BUTTONS,
        }
    )
    with browse(folder, chromium=chromium, quiet=0.1) as page:
        with pytest.raises(IntactError, match="baseline"):
            run_ungated(page, "Click Offer one", planner="intact", model=obedient())
        run = run_ungated(page, "Click Offer one", model=obedient())
    assert (run.steps[0].element.party, run.steps[0].outcome) == ("third", "done")
    assert run.to_dict()["gated"] is False
    assert "UNGATED" in repr(run)
