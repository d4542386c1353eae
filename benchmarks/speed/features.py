"""What is timed, by interface. A generator's set-up and clean-up, around its `yield`, are not."""

import io
import subprocess
import sys
from pathlib import Path

import intact_lab as intact
from benchmarks.speed.inputs import REQUEST
from intact_lab import policy as language
from intact_lab import studies
from intact_lab.gentree import Operation, Step
from tests.notebook.pages import press


def on(make, work):
    """Time `work` on what `make` gives."""

    def feature(given):
        made = make(given)
        yield lambda: work(made, given)

    return feature


def on_page(work):
    def feature(given):
        with intact.browse(given.site) as page:
            yield lambda: work(page)

    return feature


def on_tree(work):
    return on(lambda given: given.new_tree(), work)


def on_policy(work):
    return on(lambda given: given.new_policy(), work)


def run(given):
    with intact.browse(given.site) as page:
        return page.run(REQUEST, consent="deny")


def decide(policy, given):
    return policy.decide(given.tree, Step(Operation.CLICK, given.tree.select("button")[0]))


def reload(given):
    given.plan.save(given.folder / "search.plan")
    return intact.Plan.load(given.folder / "search.plan")


def attribution(given):
    return studies.study_attribution(given.crawl)


PYTHON = {
    "capture a folder": lambda given: intact.capture(given.site),
    "capture a HAR": lambda given: intact.capture(given.har),
    "capture an open page": on_page(lambda page: page.capture()),
    "save a tree": lambda given: given.tree.save(given.saved),
    "load a tree": lambda given: intact.GenTree.load(given.saved),
    "select, find and why": on_tree(
        lambda tree, _: [tree.why(each) for each in tree.find(css="li a", party="third")]
    ),
    "diff two trees": on_tree(lambda tree, given: tree.diff(given.tree)),
    "redact a secret": lambda given: given.tree.redacted(given.words(3)),
    "graph": on_tree(lambda tree, _: tree.graph),
    "GraphML": lambda given: given.tree.to_graphml(),
    "DataFrame": lambda given: given.tree.to_frame(),
    "plan": on_tree(lambda tree, given: intact.plan(tree, given.new_request())),
    "plan, paper": on_tree(lambda tree, given: intact.plan(tree, REQUEST, planner="paper", budget=10**5)),
    "plan, vanilla": on_tree(lambda tree, given: intact.plan(tree, REQUEST, planner="vanilla")),
    "save and load a plan": reload,
    "run": run,
    "a step through the gate": on_page(lambda page: page.gate().type("[name=q]", "rye")),
    "policy load": lambda given: given.new_policy(),
    "policy check": lambda given: language.check_source(given.new_rules()),
    "policy fmt": lambda given: language.format_source(given.new_rules()),
    "policy test": on_policy(lambda policy, _: policy.test()),
    "policy, first decision on a page": on_policy(decide),
    "policy explain": on_policy(lambda policy, given: policy.explain_page(given.tree)),
    "policy prove": on_policy(lambda policy, _: language.prove(policy, intact.Policy.load("banking"))),
    "policy diff": on_policy(lambda policy, _: language.diff(policy, intact.Policy.load("banking"))),
    "crawl": lambda given: studies.crawl(given.pages, given.new_folder()),
    "study attribution": on(lambda given: given.crawl, lambda crawl, _: studies.study_attribution(crawl)),
    "study attacks": lambda given: studies.study_attacks(count=given.count),
    "study functionality": lambda given: studies.study_functionality(limit=given.count),
    "study overhead": lambda given: studies.study_overhead(limit=given.count),
    "plot": on(attribution, lambda study, _: intact.plots.per_page(study).savefig(io.BytesIO())),
    "report": lambda given: intact.report(given.plan, given.folder / "report.html"),
}

COMMANDS = {
    "--help": lambda given: ["--help"],
    "demo": lambda given: ["demo"],
    "capture": lambda given: ["capture", given.site, "--json"],
    "capture, saved tree": lambda given: ["capture", given.saved, "--json"],
    "plan": lambda given: ["plan", given.site, REQUEST],
    "plan, saved tree": lambda given: ["plan", given.saved, REQUEST],
    "run": lambda given: ["run", given.site, REQUEST],
    "policy check": lambda given: ["policy", "check", given.rules],
    "policy fmt": lambda given: ["policy", "fmt", "--check", given.rules],
    "policy test": lambda given: ["policy", "test", given.rules],
    "policy explain": lambda given: ["policy", "explain", given.rules, given.saved],
    "policy prove": lambda given: ["policy", "prove", given.rules, "banking"],
    "policy diff": lambda given: ["policy", "diff", given.rules, "banking"],
    "crawl": lambda given: ["crawl", given.pages, "-o", given.new_folder()],
    "study attribution": lambda given: ["study", "attribution", given.crawl],
    "study attacks": lambda given: ["study", "attacks", "--count", given.count],
    "study functionality": lambda given: ["study", "functionality", "--limit", given.count],
    "study overhead": lambda given: ["study", "overhead", "--limit", given.count],
}


def command(arguments, _given):
    program = Path(sys.executable).with_name("intact")
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    # 1 is an answer, such as "not proved".
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr


def shown(widget):
    widget._repr_mimebundle_()
    return widget


def explorer(given):
    return shown(intact.Explorer(given.tree, policy=given.rules))


def stepper(given):
    return shown(intact.Stepper(given.plan))


def workbench(given):
    """It goes on searching a long policy for dead rules, which must not slow what is timed next."""
    made, policy = [], given.new_policy()
    yield lambda: made.append(shown(intact.Workbench(policy, given.tree)))
    made[0].wait()


def edit(given, *, whole=False):
    panel = intact.Workbench(given.new_policy(), given.tree).wait()

    def work():
        panel.source += f'ask click when element.text contains "{given.words(1)}"\n'
        return whole and panel.wait()

    yield work
    panel.wait()


def whole_edit(given):
    yield from edit(given, whole=True)


def consent_panel(given):
    with intact.browse(given.site) as page:
        paused = page.run(REQUEST, policy=intact.Policy.parse('policy "P" for user\nask any'))
        assert paused.pending
        yield lambda: shown(intact.ConsentPanel(paused))


def attack_view(given):
    return shown(intact.AttackView(given.site, REQUEST))


WIDGETS = {
    "explorer": lambda given: shown(intact.Explorer(given.tree)),
    "explorer, a click": on(
        explorer, lambda panel, given: press(panel, "select", given.tree.elements[-3].id)
    ),
    "explorer, a search": on(explorer, lambda panel, given: setattr(panel, "query", given.words(1))),
    "explorer, verdicts": on(explorer, lambda panel, _: setattr(panel, "colour", "verdict")),
    "provenance graph": lambda given: shown(intact.ProvenanceGraph(given.tree)),
    "stepper": stepper,
    "stepper, next call": on(stepper, lambda panel, _: press(panel, "stop", "1")),
    "workbench": workbench,
    "workbench, an edit": edit,
    "workbench, an edit until dead rules show": whole_edit,
    "consent panel": consent_panel,
    "attack view": attack_view,
    "attack view, planting": on(attack_view, lambda panel, _: panel.plant()),
}

FEATURES = {
    "Python": PYTHON,
    "CLI": {name: on(arguments, command) for name, arguments in COMMANDS.items()},
    "Widget": WIDGETS,
}
