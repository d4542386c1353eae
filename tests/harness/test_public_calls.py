import asyncio
import json
from pathlib import Path

import pytest

import intact_lab as intact
from intact_lab.errors import BrowserError, IntactError, SourceError
from intact_lab.gentree import Step
from intact_lab.harness import Plan, Run
from tests.harness.driving import choosing
from tests.trees import tree_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
SEARCH = '<form action="/got"><input id="q" name="q" type="search"><button id="go">Search</button></form>'
ELEMENT = {
    "id",
    "tag",
    "attributes",
    "text",
    "party",
    "browser_party",
    "authors",
    "hidden",
    "interactions",
    "effects",
}


def test_a_saved_tree_is_captured_and_planned_on_but_not_browsed(tmp_path):
    path = tmp_path / "page.gentree"
    tree_of(SEARCH).save(path)
    assert intact.capture(path).select("#q")
    plan = intact.plan(path, "Search for rye", model=choosing(q="rye", go=True))
    assert [(step.operation, step.value, step.verdict) for step in plan.steps] == [
        ("type", "rye", "allow"),
        ("click", None, "allow"),
    ]
    for source in path, plan.tree:
        with pytest.raises(SourceError, match="nothing runs in it"):
            intact.browse(source)


def test_a_plan_gives_the_verdicts_of_a_policy_file(tmp_path):
    (tmp_path / "p.intact").write_text('policy "P" for user\ndistrust "form" on "shop.example"\ndeny click')
    plan = intact.plan(
        tree_of(SEARCH), "Search for rye", model=choosing(q="rye", go=True), policy=[tmp_path / "p.intact"]
    )
    assert [(step.element.party, step.verdict) for step in plan.steps] == [
        ("unknown", "ask"),
        ("unknown", "deny"),
    ]


def test_plans_and_runs_have_the_fixed_keys_and_come_back_from_a_file(visit, tmp_path):
    page, model = visit(SEARCH), choosing(q="rye", go=True)
    plan = intact.plan(page.capture(), "Search for rye", model=model)
    run = page.run("Search for rye", model=model)
    for record, extra in (plan, set()), (run, {"outcome"}):
        data = json.loads(json.dumps(record.to_dict(trace=True)))
        assert (data["calls"], data["rounds"]) == (len(data["trace"]), 1)
        assert data["steps"][0].keys() >= {"operation", "value", "element", "verdict", *extra}
        assert data["steps"][0]["element"].keys() >= ELEMENT
        record.save(tmp_path / "saved")
        assert type(record).load(tmp_path / "saved").to_dict(trace=True) == data
    with pytest.raises(SourceError, match="holds a 'run', not a plan"):
        Plan.load(tmp_path / "saved")


def test_files_of_the_first_format_still_open():
    plan, run = Plan.load(FIXTURES / "format-1.plan"), Run.load(FIXTURES / "format-1.run")
    assert [step.verdict for step in plan.steps] == ["ask"]
    assert (run.status, run.steps[0].consents[0].choice, run.steps[0].events[0].kind) == (
        "done",
        "author",
        "navigation",
    )


def test_the_calls_block_inside_a_running_loop_as_in_a_notebook_cell(visit, received):
    async def cell():
        return visit(SEARCH).run("Search for rye", model=choosing(q="rye", go=True))

    assert (asyncio.run(cell()).status, received()) == ("done", ["a /got?q=rye"])


def test_a_playwright_script_puts_a_step_through_the_gate(visit, received):
    from playwright.sync_api import sync_playwright

    page = visit(SEARCH)
    with sync_playwright() as playwright:
        browser = playwright.chromium.connect_over_cdp(page.playwright_endpoint())
        (tab,) = [tab for context in browser.contexts for tab in context.pages]
        tab.fill("#q", "rye")
        step = page.gate(consent="deny").click("#go")
    assert (step.verdict, step.outcome, received()) == ("allow", "done", ["a /got?q=rye"])


def test_a_locator_names_its_element_in_any_frame_or_shadow_root(visit, received):
    from playwright.sync_api import sync_playwright

    shadow = '<p><template shadowrootmode="open"><input aria-label="Note"></template></p>'
    frames = '<iframe id="own" src="/own"></iframe><iframe id="ad" src="//ads.localhost/own"></iframe>'
    page = visit(SEARCH + shadow + frames, own="<input><input placeholder=Code>")
    gate = page.gate(consent="deny")
    with sync_playwright() as playwright:
        browser = playwright.chromium.connect_over_cdp(page.playwright_endpoint())
        (tab,) = [tab for context in browser.contexts for tab in context.pages]
        tab.screenshot(caret="initial")
        own, advert = (tab.frame_locator(css).get_by_placeholder("Code") for css in ("#own", "#ad"))
        fields = [tab.get_by_label("Note"), own, advert, tab.get_by_role("searchbox")]
        steps = [gate.type(field, "rye") for field in fields]
        assert [step.outcome for step in steps] == ["done", "done", "declined", "done"]
        assert [field.input_value() for field in fields] == ["rye", "rye", "", "rye"]
        assert steps[2].element.authors == ("ads.localhost",)
        assert gate.click(tab.get_by_role("button", name="Search")).outcome == "done"
        with pytest.raises(IntactError, match="not in this page"):
            gate.click(tab.context.new_page().locator("body"))
    assert received() == ["a /got?q=rye"]


def test_an_agents_own_step_may_be_written_in_plain_words(visit, received):
    page = visit(SEARCH)
    tree, gate = page.capture(), page.gate(consent="deny")
    (field,) = tree.select("#q")
    step = Step("type", field, "rye", enter=True)
    assert page.gate(policy="read-only").judge(tree, step).verdict == "deny"
    for mistake, message in [
        (lambda: gate.perform(Step("press", field), tree), "no operation 'press'"),
        (lambda: gate.type("#q", 5), "must be text"),
        (lambda: gate.click(field), "gate.perform"),
    ]:
        with pytest.raises(IntactError, match=message):
            mistake()
    assert (gate.perform(step, tree).outcome, received()) == ("done", ["a /got?q=rye"])


def test_a_read_keeps_the_whole_text_whatever_its_name(visit):
    text = "Note: ring 12 " + "twice " * 40 + "on 2027-03-04"
    page = visit(f"<p>{text}</p>")
    gate = page.gate()
    assert {gate.read("p", name).value for name in ("note", "date", "page_number")} == {text}
    assert gate.read("p", "page_date_1").value == "2027-03-04"


def test_bad_arguments_are_named_and_nothing_runs(visit, received):
    page = visit(SEARCH)
    for options, message in [
        ({"request": " "}, "request is empty"),
        ({"consent": "yes"}, "consent must be"),
        ({"planner": "best"}, "no planner"),
        ({"max_steps": 0}, "at least 1"),
        ({"policy": 3}, "A policy is"),
        ({"values": {"v": "pw"}, "secrets": {"s": "pw"}}, "same as the secret"),
    ]:
        with pytest.raises(IntactError, match=message):
            page.run(**{"request": "Search for rye", "model": choosing(q="rye", go=True), **options})
    with pytest.raises(IntactError, match="matches 2"):
        page.gate().click("form *")
    page.close()
    for call in page.capture, page.gate, lambda: page.run("Search"):
        with pytest.raises(BrowserError, match="closed"):
            call()
    assert received() == []
