"""Policy decisions against cedarpy, and the time to load, check and prove.

    pip install cedarpy
    python -m benchmarks.policy

Both engines get the same 60 rules and the same steps, and must give the same answers. Cedar has no `ask`, so
an ask is a `forbid` that is told apart by its id. Its policies, entities and JSON contexts are prepared
beforehand, and it is timed one request at a time and in a batch; the faster of the two counts.
"""

import json
import random
import time
from collections import Counter
from itertools import permutations

from intact_lab.bundled import POLICIES
from intact_lab.gentree import Operation, Step, Value, ValueSource, operations
from intact_lab.policy import Policy, check_source, prove
from intact_lab.policy.judge import Judge
from intact_lab.policy.observe import Lens, Observer
from tests.trees import tree_of

STEPS = 2000
ROUNDS = 9
HEADER = 'policy "Benchmark" for user\n'
WORDS = ["buy", "delete", "transfer", "cancel", "share", "install", "donate", "publish", "accept", "upgrade"]

# Each shape is a verdict, its operations and one condition in both languages. Cedar's spells out the doubts
# that `.intact` has built in: a script might submit, and an unknown author might be anyone.
SHAPES = [
    (
        "deny",
        "click, type, select",
        'step.effects contains submit and destination.site = "drop{n}.example"',
        'context.effects.containsAny(["submit", "execute"]) && context.destination == "drop{n}.example"',
    ),
    ("ask", "click", 'element.text contains "{word}"', 'context.text like "*{word}*"'),
    (
        "deny",
        "type",
        'value.source = secret and element.authors contains "ads{n}.example"',
        'context.source == "secret" && (context.unknown || context.authors.contains("ads{n}.example"))',
    ),
    (
        "allow",
        "click, type",
        'element.authors within ["pay{n}.example", "cdn{n}.example"] and not element.hidden',
        "!context.unknown && !context.authors.isEmpty() && !context.hidden"
        ' && ["pay{n}.example", "cdn{n}.example"].containsAll(context.parties)',
    ),
    (
        "deny",
        "click, type, select",
        'page.site = "bank{n}.example" and element.party != first',
        'context.site == "bank{n}.example" && context.party != "first"',
    ),
    (
        "ask",
        "click, select",
        'destination.path like "/admin{n}/*" and element.tag in [a, button]',
        'context.path like "/admin{n}/*" && ["a", "button"].contains(context.tag)',
    ),
]


def rules(count, start=0):
    for index in range(start, start + count):
        n, (verdict, names, ours, theirs) = index // len(SHAPES), SHAPES[index % len(SHAPES)]
        word = WORDS[n] if n < len(WORDS) else f"word{n}s"
        yield verdict, names, ours.format(n=n, word=word), theirs.format(n=n, word=word)


def intact_text(count, start=0):
    """Compiled conditions are kept, so a first load is timed with a `start` that gives new ones."""
    lines = (f"{verdict} {names} when {ours}\n" for verdict, names, ours, _ in rules(count, start))
    return HEADER + "".join(lines)


def cedar_text(count):
    lines = []
    for verdict, names, _, theirs in rules(count):
        actions = ", ".join(f'Action::"{name}"' for name in names.split(", "))
        effect = "permit" if verdict == "allow" else "forbid"
        lines.append(f"{effect} (principal, action in [{actions}], resource) when {{ {theirs} }};")
    return "\n".join([*lines, 'permit (principal, action, resource) when { context.party == "first" };'])


def random_steps(chance):
    """Steps on four pages, each with its tree. Most elements are the site's own, as on real pages."""

    def control():
        n = chance.randrange(14)
        by = chance.choice(["", "", "", "", f" by=ads{n}.example", f" by=pay{n}.example", " by=?"])
        by += chance.choice(["", "", " listens=click"]) + chance.choice([""] * 9 + [" hidden"])
        text = f"{chance.choice([*WORDS, *['Read more about'] * 30])} item {chance.randrange(10**6)}"
        path = chance.choice([f"/admin{n}/users", *[f"/item/{chance.randrange(10**6)}"] * 6])
        action = chance.choice([f"https://drop{n}.example/", path, path])
        return chance.choice(
            [
                f'<a href="{path}"{by}>{text}</a>',
                f"<input name=q{by}>",
                f'<form action="{action}"{by}><button>{text}</button></form>',
                f"<select{by}><option>One</option></select>",
            ]
        )

    for site in ("shop.example", "news.example", "mail.example", "bank3.example"):
        tree = tree_of("".join(control() for _ in range(STEPS // 4)), f"https://www.{site}/")
        offered = [(each, op) for each in tree for op in operations(each) if op is not Operation.READ]
        for element, operation in chance.sample(offered, STEPS // 4):
            value = None if operation is Operation.CLICK else Value(chance.choice(list(ValueSource)))
            yield tree, Step(operation, element, value)


def cedar_request(facts):
    parties, unknown = facts.parties()
    context = {
        "site": facts.page.site,
        "destination": facts.destination.site if facts.destination else "",
        "path": facts.destination.path if facts.destination else "",
        "effects": sorted(facts.step.effects),
        "source": facts.value.source if facts.value else "",
        "authors": sorted(facts.element.authors),
        "parties": sorted(parties),
        "unknown": unknown,
        **{name: getattr(facts.element, name) for name in ("party", "tag", "text", "hidden")},
    }
    return {
        "principal": {"type": "User", "id": "me"},
        "action": {"type": "Action", "id": str(facts.step.operation)},
        "resource": {"type": "Element", "id": "it"},
        "context": json.dumps(context),
    }


def cedar_verdict(result, verdicts):
    assert not result.diagnostics.errors, result.diagnostics.errors
    if result.allowed:
        return "allow"
    fired = {verdicts[int(reason.removeprefix("policy"))] for reason in result.diagnostics.reasons}
    return "deny" if "deny" in fired else "ask"


def seconds(work):
    """Processor time, which other programs on the machine disturb the least."""
    start = time.process_time()
    work()
    return time.process_time() - start


def compare_decisions():
    import cedarpy  # Here, since the speed benchmark uses these rules without it.

    policy, steps = Policy.parse(intact_text(60)), list(random_steps(random.Random(1)))
    judge, facts = Judge(policy.documents), [Observer(tree, Lens()).facts(step) for tree, step in steps]
    cedar, entities = cedarpy.PolicySet.from_str(cedar_text(60)), cedarpy.Entities.from_json_str("[]")
    requests, verdicts = list(map(cedar_request, facts)), [verdict for verdict, *_ in rules(60)]

    ours = [str(policy.decide(tree, step).verdict) for tree, step in steps]
    theirs = [
        cedar_verdict(each, verdicts) for each in cedarpy.is_authorized_batch(requests, cedar, entities)
    ]
    assert ours == theirs, "The two engines disagree."
    print(f"60 rules, {len(steps):,} steps, the same answers: {dict(Counter(ours))}")

    contestants = {
        "cedarpy, one at a time": lambda: [cedarpy.is_authorized(each, cedar, entities) for each in requests],
        "cedarpy, in a batch": lambda: cedarpy.is_authorized_batch(requests, cedar, entities),
        "intact, from prepared facts": lambda: [judge.decide(each) for each in facts],
        "intact, policy.decide on the tree": lambda: [policy.decide(*each) for each in steps],
    }
    rounds = [{name: seconds(work) for name, work in contestants.items()} for _ in range(ROUNDS)]
    best = {name: min(each[name] for each in rounds) / len(steps) for name in contestants}
    peer = min(taken for name, taken in best.items() if name.startswith("cedarpy"))
    for name, taken in best.items():
        print(f"  {name:<42} {taken * 1e6:7.1f} µs a decision {peer / taken:6.1f}x")


def time_tools():
    text, other = intact_text(1000, 1000), intact_text(1000, 2000)
    tree, step = next(random_steps(random.Random(2)))
    print(
        f"1,000 rules: load and first decision {seconds(lambda: Policy.parse(text).decide(tree, step)):.2f} s"
    )
    print(f"1,000 rules: check {seconds(lambda: check_source(other)):.2f} s")
    library = [Policy.load(path) for path in sorted(POLICIES.glob("*.intact"))]
    proofs = [seconds(lambda pair=pair: prove(*pair)) for pair in permutations(library, 2)]
    print(f"prove, {len(proofs)} pairs from the library: slowest {max(proofs):.2f} s")


if __name__ == "__main__":
    compare_decisions()
    time_tools()
