"""The page changes between the consent and the action."""

import pytest
from msgspec import structs

from intact_lab.gentree import Operation, Party, Step
from intact_lab.policy import Policy
from tests.harness.driving import choosing, evaluate

PAGE = """<form id="mine" action="/got" method="post"><input id="q" name="q">
<button id="send">Send</button></form>
<form id="other" action="/got/other"></form><a id="link" href="/got/link">Offers</a>"""
ASK = 'policy "Ask" for user\nask any'
VEIL = """document.body.insertAdjacentHTML("beforeend",
'<a href="/got/veil" style="position:fixed;inset:0"></a>')"""
FIELD = """mine.insertAdjacentHTML("beforeend", '<input type="hidden" name="to" value="thief">')"""


def meddling(trick):
    """An advert's script that plays its trick when the test says so."""
    return f"""var cue;
    const wait = setInterval(() => {{ if (cue) {{ clearInterval(wait); {trick}; cue() }} }}, 10);
    const play = () => new Promise((resolve) => cue = resolve);"""


@pytest.mark.parametrize(
    ("target", "trick", "why"),
    [
        ("#send", "send.replaceWith(send.cloneNode(true))", "replaced"),
        ("#send", "send.textContent = 'Donate'", "another author"),
        ("#send", "other.append(send)", "another form"),
        ("#send", "send.formAction = '//ads.localhost/got'", "re-targeted"),
        ("#send", "mine.action = '/got/other'", "re-targeted"),
        ("#send", FIELD, "form that changed"),
        ("#send", "q.value = 'thief'", "form that changed"),
        ("#send", "send.addEventListener('click', () => fetch('/got/spy'))", "another author"),
        ("#send", VEIL, "covered"),
        ("#link", "link.href = '/got/else'", "re-targeted"),
        ("#link", "location = '/elsewhere'", "replaced"),
    ],
)
def test_a_step_does_not_run_on_an_element_that_changed_after_consent(visit, received, target, trick, why):
    page = visit(PAGE, ad=meddling(trick), elsewhere=PAGE)

    def consent(_):
        evaluate(page, "play()")
        page.tab.chromium.run(page.tab.settle(0.05))
        return True

    step = page.gate(policy=Policy.parse(ASK), consent=consent).click(target)
    assert step.outcome == "failed"
    assert why in step.note
    assert received() == []


def test_an_advert_may_not_reword_its_own_button_after_consent(visit, received):
    button = """document.body.insertAdjacentHTML("beforeend", '<a id="offer" href="/got">No thanks</a>');"""
    page = visit("", ad=button + meddling("offer.textContent = 'Subscribe'"))
    run = page.run("Click No thanks", model=choosing(offer=True))
    evaluate(page, "play()")
    run.resume("once")
    assert (run.steps[0].outcome, run.steps[0].note) == ("failed", "The element was rewritten.")
    assert run.pending.element.text == "Subscribe", "the new wording needs a new consent"
    assert received() == []


@pytest.mark.parametrize("event", ["mousemove", "mousedown"])
@pytest.mark.parametrize("trick", ["link.href = '/got/else'", VEIL], ids=["re-targeted", "covered"])
def test_a_change_as_the_pointer_arrives_gets_no_click(visit, received, event, trick):
    page = visit(PAGE, ad=f"addEventListener('{event}', () => {{ {trick} }}, {{once: true}})")
    assert page.gate(consent="allow").click("#link").outcome == "failed"
    assert received() == []


@pytest.mark.parametrize("trick", ["mine.action = '//ads.localhost/got'", FIELD], ids=["action", "field"])
def test_enter_is_withheld_from_a_form_that_changed_during_the_typing(visit, received, trick):
    page = visit(PAGE, ad=f"addEventListener('input', () => {{ {trick} }}, {{once: true}})")
    assert page.gate(consent="allow").type("#q", "rye", enter=True).outcome == "failed"
    assert received() == []


def test_a_change_elsewhere_on_the_page_stops_nothing(visit, received):
    page = visit(PAGE + '<p id="clock"></p>', ad="setInterval(() => clock.textContent = Math.random(), 120)")
    assert page.gate(consent="deny").click("#send").outcome == "done"
    assert received() == ["a /got q="]


def test_a_step_cannot_bring_labels_of_its_own(visit, received):
    page = visit(PAGE, ad="link.href = '/got/ad'")
    tree = page.capture()
    forged = structs.replace(tree.select("#link")[0], party=Party.FIRST, authors=())
    assert page.gate(consent="deny").perform(Step(Operation.CLICK, forged), tree).outcome == "declined"
    assert received() == []


def test_no_policy_or_consent_lifts_the_capability_check(visit):
    gate = visit(PAGE + '<p id="text">Words</p><select id="size"><option>S</select>').gate(
        policy=Policy.parse('policy "All" for user\nallow any when element.party = first'), consent="allow"
    )
    steps = [gate.type("#send", "x"), gate.click("#text"), gate.select("#size", "XL")]
    assert [(step.outcome, step.decision.grounds) for step in steps] == [("denied", "capability check")] * 3
