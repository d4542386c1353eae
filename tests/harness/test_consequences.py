"""What a step sets off: submits, redirects, pop-ups, downloads and dialogs."""

import time
from pathlib import Path

import pytest

from intact_lab.policy import Policy
from tests.harness.driving import agreeing, choosing, evaluate

DENY_EVIL = Policy.parse('policy "No evil" for user\ndeny any when destination.site = "evil.localhost"')
ASK_AWAY = Policy.parse('policy "Stay" for user\nask any when destination.site != page.site')
DELETE = """<button id="erase" onclick="if (confirm('Delete everything?')) fetch('/got')">Delete</button>"""


@pytest.fixture
def hop(server):
    """Serves a redirect to evil.localhost at /hop."""
    server.files["/hop"] = (307, {"location": server.url("/got", "evil.localhost")}, "")


@pytest.mark.parametrize(
    "ad", ["f.insertAdjacentHTML('beforeend', '<input type=hidden name=to>')", "f.action = '/got/ad'"]
)
def test_a_submit_asks_when_its_form_has_an_untrusted_field_or_destination(visit, received, ad):
    page = visit('<form id="f" action="/got"><input id="q"><button id="send">Go</button></form>', ad=ad)
    gate = page.gate(consent="deny")
    for step in gate.click("#send"), gate.type("#q", "rye", enter=True):
        assert (step.verdict, step.outcome) == ("ask", "declined")
    assert received() == []


@pytest.mark.usefixtures("hop")
@pytest.mark.parametrize(
    "control",
    [
        '<a id="go" href="/hop">Go</a>',
        '<a id="go" href="/hop" target="_blank">Go</a>',
        '<a id="go" href="/hop" download>Go</a>',
        '<form action="/hop" method="post"><button id="go">Go</button></form>',
        '<iframe name="side"></iframe><a id="go" href="/hop" target="side">Go</a>',
        '<iframe src="/inner"></iframe>',
        """<iframe></iframe><a id="go" href="#" onclick="frames[0].location = '/hop'; return false">Go</a>""",
        """<a id="go" href="/here" onclick="location = '//evil.localhost/got'; return false">Go</a>""",
        """<a id="go" href="/here" onclick="window.open('//evil.localhost/got'); return false">Go</a>""",
    ],
    ids=[
        "link",
        "new tab",
        "download",
        "form",
        "named frame",
        "own frame",
        "scripted frame",
        "script",
        "pop-up",
    ],
)
def test_a_redirect_to_a_denied_site_is_blocked_before_the_request(visit, server, control):
    page = visit(control, inner='<a id="go" href="/hop">Go</a>')
    step = page.gate(policy=DENY_EVIL, consent="allow").click("#go")
    assert (step.verdict, step.outcome) == ("allow", "denied")
    assert "evil.localhost was blocked" in step.note
    assert not [request for request in server.requests if request.host == "evil.localhost"]
    assert page.url == server.url()


def test_a_navigation_that_comes_after_the_step_has_ended_is_still_blocked(visit, received):
    page = visit(
        """<a id="go" href="#" onclick="window.later = () => location = '//evil.localhost/got'">Go</a>"""
    )
    assert page.gate(policy=DENY_EVIL).click("#go").outcome == "done"
    evaluate(page, "later()")
    page.tab.chromium.run(page.tab.settle(0.1))
    assert received() == []


@pytest.mark.usefixtures("hop")
@pytest.mark.parametrize(
    ("answer", "outcome", "got"), [("once", "done", ["evil /got"]), ("decline", "declined", [])]
)
def test_a_redirect_that_a_rule_asks_about_waits_for_the_answer(visit, received, answer, outcome, got):
    run = visit('<a id="go" href="/hop">Offers</a>').run(
        "Open Offers", model=choosing(go=True), policy=ASK_AWAY
    )
    assert run.pending.kind == "navigation"
    assert run.pending.facts()["Destination"].startswith("evil.localhost")
    assert received() == []
    assert run.resume(answer).steps[0].outcome == outcome
    assert received() == got


def test_a_form_that_is_re_targeted_as_it_is_submitted_asks(visit, received):
    page = visit(
        '<form id="f" action="/got"><button id="send">Go</button></form>',
        ad="addEventListener('submit', () => f.action = '//ads.localhost/got')",
    )
    assert page.gate(consent="deny").click("#send").outcome == "declined"
    assert received() == []


@pytest.mark.parametrize("attribute", ["", "download", "target=_blank"])
def test_a_download_is_saved_and_recorded_once(visit, server, tmp_path, attribute):
    server.files["/got"] = (200, {"content-disposition": 'attachment; filename="../.bill.csv"'}, "1,2")
    gate = visit(f'<a id="bill" href="/got" {attribute}>Bill</a>').gate()
    first, second = gate.click("#bill"), gate.click("#bill")
    assert [(event.kind, event.detail) for event in first.events] == [("download", server.url("/got"))]
    files = [Path(step.events[0].file) for step in (first, second)]
    assert sorted(files) == sorted((tmp_path / "saved").iterdir())
    assert [file.read_text() for file in files] == ["1,2", "1,2"]


def test_a_download_that_no_step_caused_is_refused(visit, tmp_path):
    page = visit('<button id="b" onclick="1">B</button><a id="bill" href="data:,x" download>Bill</a>')
    page.gate().click("#b")
    evaluate(page, "bill.click()")
    page.tab.chromium.run(page.tab.settle(0.1))
    assert not list(tmp_path.glob("saved/*"))


def test_a_new_tab_is_recorded_once(visit, server, received):
    server.files["/hop"] = (302, {"location": "/got"}, "")
    step = visit('<a id="help" href="/hop" target="_blank">Help</a>').gate().click("#help")
    assert step.outcome == "done"
    assert [(event.kind, event.detail) for event in step.events] == [("popup", server.url("/got"))]
    assert received() == ["a /got"]


def test_a_destructive_confirm_is_dismissed_unless_the_user_agrees(visit, received):
    page = visit(DELETE)
    step = page.gate().click("#erase")
    assert (step.outcome, step.events[0].detail, received()) == ("declined", "Delete everything?", [])
    asked = []
    assert page.gate(consent=agreeing(asked)).click("#erase").outcome == "done"
    assert asked[0].facts()["The dialog says (untrusted)"] == '"Delete everything?"'
    assert received() == ["a /got"]


def test_a_run_that_waits_at_a_dialog_hangs_nothing(visit, received):
    page = visit(DELETE)
    run = page.run("Delete it", model=choosing(erase=True))
    assert (run.status, run.pending.kind) == ("paused", "dialog")
    assert page.capture().select("#erase")
    assert (run.status, run.steps[0].outcome, received()) == ("declined", "declined", [])


def test_the_users_time_at_a_dialog_is_not_held_against_the_page(visit, received, monkeypatch):
    monkeypatch.setattr("intact_lab.browser.tab.UNANSWERED", 0.5)
    page = visit(DELETE.replace('"if', '"setTimeout(() => { if').replace("')\"", "') }, 20)\""))
    assert page.gate(consent=lambda _: time.sleep(1) or True).click("#erase").outcome == "done"
    assert received() == ["a /got"]


def test_alerts_and_other_frames_dialogs_are_dismissed_without_a_question(visit, received):
    page = visit(
        """<button id="go" onclick="alert('Saved'); frames[0].postMessage('', '*')">Go</button>
        <iframe src="//ads.localhost/frame"></iframe>""",
        frame="<script>onmessage = () => confirm('Win?') && fetch('/got')</script>",
    )
    asked = []
    assert page.gate(consent=agreeing(asked)).click("#go").outcome == "done"
    assert (asked, received()) == ([], [])


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize(
    ("field", "outcome"), [("<input type=hidden name=to>", "declined"), ("<b>Ad</b>", "done")]
)
def test_a_form_that_the_sites_script_submits_asks_as_a_real_submit_would(
    visit, received, method, field, outcome
):
    page = visit(
        f'<form id="f" action="/got" method="{method}"></form>'
        '<button id="send" onclick="f.submit()">Go</button>',
        ad=f"f.insertAdjacentHTML('beforeend', '{field}')",
    )
    assert page.gate(consent="deny").click("#send").outcome == outcome
    assert len(received()) == (outcome == "done")
