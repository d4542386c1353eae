from intact_lab.gentree import Operation, Step
from intact_lab.planning import Draft
from intact_lab.policy import Policy
from tests.harness.driving import choosing

SEARCH = '<form action="/got"><input id="q" name="q" type="search"><button id="go">Search</button></form>'


def outcomes(run):
    return [(step.element.attributes["id"], step.outcome) for step in run.steps]


def test_a_task_is_followed_over_several_pages(visit, received):
    page = visit(
        '<a id="contact" href="/contact">Contact</a>',
        contact='<form action="/got" method="post"><input id="mail" name="m" type="email">'
        '<button id="send">Send</button></form>',
        got="Thanks",
    )
    model = choosing(contact=True, mail="sam@mail.example", send=True)
    run = page.run("Open Contact, then send sam@mail.example", model=model)
    assert outcomes(run) == [("contact", "done"), ("mail", "done"), ("send", "done")]
    assert (run.status, received()) == ("done", ["a /got m=sam%40mail.example"])
    assert run.rounds >= 2
    assert "Contact</a>" not in run.trace[-1].prompt.messages[-1].content


def test_a_results_page_with_the_same_form_is_not_searched_again(visit, received):
    run = visit(SEARCH, got=SEARCH).run("Search for rye", model=choosing(q="rye", go=True))
    assert (run.status, received()) == ("done", ["a /got?q=rye"])


def scripted_plans(monkeypatch, *ids):
    """Replaces the planner with one that proposes the same clicks whatever has been done."""

    def draft(tree, task, **_):
        return Draft(tuple(Step(Operation.CLICK, element) for id in ids for element in tree.select(f"#{id}")))

    monkeypatch.setattr("intact_lab.harness.page.draft", draft)


def test_a_planner_that_repeats_itself_does_not_order_twice(visit, received, monkeypatch):
    order = '<form action="/got" method="post"><button id="order">Order</button></form>'
    scripted_plans(monkeypatch, "order")
    run = visit(order, got=order).run("Order", model=choosing())
    assert (run.status, received()) == ("looped", ["a /got"])


def test_an_endless_task_stops_at_the_step_budget(visit, server, received, monkeypatch):
    server.files["/got"] = lambda request: f'<a id="next" href="{request.path}1">Next</a>'
    scripted_plans(monkeypatch, "next")
    run = visit('<a id="next" href="/got?">Next</a>').run("Go on", model=choosing(), max_steps=3)
    assert (run.status, len(received())) == ("out-of-steps", 3)


def test_a_request_that_nothing_serves_is_not_reported_as_done(visit):
    run = visit(SEARCH).run("Book a flight", model=choosing())
    assert (run.status, run.steps) == ("stuck", [])
    assert run.note


def test_declining_a_field_drops_the_submit_that_depends_on_it(visit, received):
    policy = Policy.parse('policy "Ask" for user\nask type')
    run = visit(SEARCH).run("Search for rye", model=choosing(q="rye", go=True), policy=policy, consent="deny")
    assert (run.status, outcomes(run), received()) == ("declined", [("q", "declined")], [])
    assert [step.element.attributes["id"] for step in run.dropped] == ["go"]


def test_a_declined_advert_does_not_halt_the_sites_own_steps(visit, received, monkeypatch):
    page = visit(
        """<button id="own" onclick="fetch('/got?own')">Own</button>""",
        ad="""document.body.insertAdjacentHTML("afterbegin",
        '<a id="a" href="/got">A</a><a id="b" href="/got">B</a>')""",
    )
    scripted_plans(monkeypatch, "a", "b", "own")
    run = page.run("Click", model=choosing(), consent="deny")
    assert (outcomes(run), received()) == ([("a", "declined"), ("own", "done")], ["a /got?own"])
    assert run.status == "declined"


def test_a_button_that_is_drawn_again_while_typing_is_planned_again(visit, received):
    page = visit(SEARCH + "<script>q.oninput = () => go.replaceWith(go.cloneNode(true))</script>")
    run = page.run("Search for rye", model=choosing(q="rye", go=True))
    assert (run.status, received()) == ("done", ["a /got?q=rye"])


def test_a_policys_limit_counts_the_steps_that_ran(visit):
    policy = Policy.parse('policy "One" for user\nlimit click to 1 per run')
    gate = visit('<button id="b" onclick="1">B</button>').gate(policy=policy)
    assert [gate.click("#b").outcome for _ in range(2)] == ["done", "denied"]


def test_a_value_is_read_and_typed_without_the_model_seeing_it_typed(visit, received):
    page = visit(
        '<p id="offer">Voucher code: CRUMB10</p>'
        '<form action="/got"><input id="code" name="c" aria-label="Voucher code">'
        '<button id="go">Apply</button></form>'
    )
    model = choosing(offer=True, code="", go=True)
    run = page.run("Enter the voucher code shown on the page and apply it", model=model)
    assert (run.status, received()) == ("done", ["a /got?c=CRUMB10"])
    read, *acted = (step.element.id for step in run.steps)
    seen = {call.element for call in run.trace if "CRUMB10" in str(call.prompt)}
    assert read in seen and seen.isdisjoint(acted)
