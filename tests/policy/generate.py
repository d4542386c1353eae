"""Random policies and steps, and a naive evaluator for them that shares no code with the real one."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from intact_lab.policy import Policy

SITES = ["shop.example", "pay.example", "ads.example", "cdn.example"]
OTHERS = SITES[1:]
EFFECTS = ["submit", "navigate", "execute", "fetch", "dom-mutate"]
WORDS = ["buy", "buy now", "now", "ok"]
ORDER = ["allow", "ask", "deny"]


def policy(text, stakeholder="user"):
    return Policy.parse(f'policy "Test" for {stakeholder}\n{text}', f"{stakeholder.split()[0]}.intact")


def verdict(text, step):
    return (policy(text) if isinstance(text, str) else text).explain_step(step)[0].verdict


def listed(values):
    return "[" + ", ".join(f'"{value}"' for value in values) + "]"


def some(chance, values, least=1):
    return chance.sample(values, chance.randint(least, 2))


@dataclass
class Step:
    operation: str
    page: str
    element: tuple
    form: tuple | None
    value: tuple | None
    source: str
    destination: str | None
    effects: list
    hidden: bool
    text: str

    def __str__(self):
        facts = [f'page.site = "{self.page}"', f"step.effects = {listed(self.effects)}"]
        facts += [f'element.text = "{self.text}"', f"element.hidden = {self.hidden}"]
        for subject in ("element", "form", "value"):
            if who := getattr(self, subject):
                facts += [f"{subject}.authors = {listed(who[0])}", *[f"{subject}.party = unknown"] * who[1]]
        facts += [f"value.source = {self.source}"] * bool(self.value)
        if self.destination:
            site = "unknown" if self.destination == "?" else f'"{self.destination}"'
            facts.append(f"destination.site = {site}")
        return f"{self.operation} with {', '.join(facts)}"


def random_step(chance):
    def who():
        return chance.choice([[], some(chance, OTHERS)]), chance.random() < 0.12

    operation = chance.choice(["click", "type", "select"])
    return Step(
        operation,
        chance.choice(["shop.example", "news.example"]),
        who(),
        chance.choice([None, None, who()]),
        None if operation == "click" else chance.choice([([], False), ([], False), who()]),
        chance.choice(["request", "secret", "page", "model"]),
        chance.choice([None, None, "?", *SITES]),
        some(chance, EFFECTS, 0),
        chance.random() < 0.2,
        chance.choice(["", *WORDS]),
    )


def random_atom(chance):
    subject = chance.choice(["element", "element", "form", "value"])
    return chance.choice(
        [
            ("element.hidden", "=", "true"),
            (f"{subject}.party", chance.choice(["=", "!="]), chance.choice(["first", "third", "unknown"])),
            (f"{subject}.authors", chance.choice(["within", "contains"]), some(chance, OTHERS)),
            ("destination.site", chance.choice(["in", "not in"]), some(chance, SITES)),
            ("destination.site", chance.choice(["=", "!="]), "page.site"),
            ("page.site", "in", ["shop.example"]),
            ("step.effects", chance.choice(["contains", "within"]), some(chance, EFFECTS)),
            ("step.category", "=", chance.choice(["local", "undetermined", "external"])),
            ("element.text", "contains", some(chance, WORDS)),
            ("element.text", "like", [chance.choice(["b*", "*w", "b*o*", "ok"])]),
            ("value.source", "=", chance.choice(["secret", "model"])),
        ]
    )


def random_condition(chance, depth=2):
    if depth == 0 or chance.random() < 0.35:
        return random_atom(chance)
    word = chance.choice(["and", "and", "or", "not"])
    return (word, *(random_condition(chance, depth - 1) for _ in range(1 if word == "not" else 2)))


def spell(condition):
    word, *parts = condition
    if word == "not":
        return f"not {spell(parts[0])}"
    if word in ("and", "or"):
        return f"({f' {word} '.join(map(spell, parts))})"
    return f"{word} {parts[0]} {listed(parts[1]) if isinstance(parts[1], list) else parts[1]}"


@dataclass
class Rule:
    verdict: str
    operations: list
    when: tuple
    unless: tuple | None

    def __str__(self):
        unless = f" unless {spell(self.unless)}" if self.unless else ""
        return f"{self.verdict} {', '.join(self.operations)} when {spell(self.when)}{unless}"


@dataclass
class File:
    stakeholder: str
    trust: list
    rules: list

    def __str__(self):
        return "\n".join(
            [*(f'trust "{site}" on "shop.example"' for site in self.trust), *map(str, self.rules)]
        )

    def load(self):
        return policy(str(self), self.stakeholder)


def random_file(chance, stakeholder="user"):
    tightens = stakeholder.startswith("site")
    rules = []
    for _ in range(chance.randint(0, 4)):
        kind, when = chance.choice(ORDER[tightens:]), random_condition(chance)
        if kind == "allow":
            pin = ("element.authors", "within", some(chance, OTHERS))
            when = chance.choice([pin, ("and", pin, when), ("and", ("element.party", "=", "first"), when)])
        unless = chance.choice([None, None, random_condition(chance, 1)])
        rules.append(Rule(kind, some(chance, ["click", "type", "select", "any"]), when, unless))
    return File(stakeholder, [] if tightens else chance.choice([[], [], some(chance, OTHERS)]), rules)


def category(effects):
    if "fetch" in effects:
        return "external"
    return "local" if effects == ["dom-mutate"] else "undetermined"


def holds(condition, step, trust):
    """True, False, or None for what cannot be established."""
    word, *parts = condition
    if word in ("not", "and", "or"):
        truths = [holds(part, step, trust) for part in parts]
        if word == "not":
            return None if truths[0] is None else not truths[0]
        decisive = word == "or"
        return decisive if decisive in truths else None if None in truths else not decisive
    (subject, field), (operator, value) = word.split("."), parts
    if subject in ("form", "value", "destination") and getattr(step, subject) is None:
        return False
    if operator in ("!=", "not in"):
        return holds(("not", (word, "=" if operator == "!=" else "in", value)), step, trust)
    if field in ("party", "authors"):
        authors, unknown = set(getattr(step, subject)[0]) - trust, getattr(step, subject)[1]
        if field == "party":
            return value == ("unknown" if unknown else "third" if authors else "first")
        if operator == "contains":
            return True if authors & set(value) else None if unknown else False
        return False if authors - set(value) else None if unknown else bool(authors)
    if subject == "destination":
        return (
            None
            if step.destination == "?"
            else step.destination in (value if operator == "in" else [step.page])
        )
    if field == "effects" and operator == "within":
        return False if set(step.effects) - set(value) else None if "execute" in step.effects else True
    if field == "effects":
        hidden = "execute" in step.effects or (
            "fetch" in value and {"submit", "navigate"} & set(step.effects)
        )
        return True if set(value) & set(step.effects) else None if hidden else False
    if field == "category":
        return (
            None
            if (value, category(step.effects)) == ("external", "undetermined")
            else value == category(step.effects)
        )
    if field == "text":
        return any(fnmatchcase(step.text, each if operator == "like" else f"*{each}*") for each in value)
    return {"hidden": step.hidden, "site": step.page in value, "source": step.source == value}[field]


def named(condition, step, trust, wanted=True):
    """The sites that are named by the comparisons which make the condition come out as `wanted`."""
    word, *parts = condition
    if holds(condition, step, trust) is not wanted:
        return set()
    if word in ("not", "and", "or"):
        return set().union(*(named(part, step, trust, wanted != (word == "not")) for part in parts))
    names = word.endswith(".authors") or (word == "destination.site" and isinstance(parts[1], list))
    present = word != "destination.site" or step.destination
    return set(parts[1]) if names and present and wanted != (parts[0] == "not in") else set()


def naive_verdict(files, step):
    files = [
        file for file in files if not file.stakeholder.startswith("site") or step.page in file.stakeholder
    ]
    trusts = [set(file.trust if step.page == "shop.example" else ()) for file in files]
    everyone = set().union(*trusts)

    def strangers(*parts):
        return {site for who in parts if who for site in [*who[0], *["?"] * who[1]]} - everyone

    sends = "submit" in step.effects or not step.effects
    parties = strangers(step.element, step.value, step.form, ([step.destination], False)) - {None, step.page}
    default = "ask" if strangers(step.element, step.value, step.form if sends else None) else "allow"
    found = []
    for file, trust in zip(files, trusts, strict=True):
        for rule in file.rules:
            condition = ("and", rule.when, ("not", rule.unless)) if rule.unless else rule.when
            if step.operation not in rule.operations and "any" not in rule.operations:
                continue
            if rule.verdict != "allow":
                found += [rule.verdict] * (holds(condition, step, trust) is not False)
            elif holds(condition, step, everyone) and parties <= named(condition, step, everyone):
                default = "allow"
    return max([default, *found], key=ORDER.index)
