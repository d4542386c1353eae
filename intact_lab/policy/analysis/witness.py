"""From the solver's variables to one concrete step, as plain as the question allows."""

from collections.abc import Mapping, Set

from intact_lab.gentree import Effect, Operation, ValueSource, site_of
from intact_lab.gentree.kinds import INPUT_TYPES
from intact_lab.policy.analysis.circuit import Bit
from intact_lab.policy.analysis.patterns import fits, specimen
from intact_lab.policy.analysis.regions import realised
from intact_lab.policy.analysis.space import AUTHORED, PLACES, Space, unlike
from intact_lab.policy.givens import AFFORDING, PLAIN_SITE, Givens
from intact_lab.policy.globs import Glob, fold
from intact_lab.policy.schema import FACTS, Kind, subject_of

STRINGS = [fact for fact, kind in FACTS.items() if kind in (Kind.TEXT, Kind.PATH, Kind.URL)]


def wishes(space: Space) -> list[Bit]:
    """What makes a step plain and lifelike, most wanted first. They end by settling every variable."""
    bit, any_of = space.bit, space.circuit.any
    leaves = space.some("step.effects", (Effect.SUBMIT, Effect.NAVIGATE, Effect.NAVIGATE_FRAME))
    borrowed = any_of([bit("value.unknown"), *space.asked["value.authors"].values()])
    first = [
        *(-bit(f"{subject}.distrusted") for subject in AUTHORED),
        -bit("destination.hostless"),
        bit("destination.unknown"),
        -bit("step.effects", Effect.EXECUTE),
        *(-bit(f"{subject}.unknown") for subject in AUTHORED),
        *(
            any_of([-own, bit("step.effects", effect)])
            for effect, own in space.asked["element.effects"].items()
        ),
        any_of([-leaves, space.exists("destination")]),
        any_of([leaves, -space.exists("destination")]),
        any_of([-borrowed, bit("value.source", ValueSource.PAGE)]),
        *(bit("operation", operation) for operation in Operation),
        bit("value.source", ValueSource.REQUEST),
        bit("page.host", PLAIN_SITE),
        -space.exists("form"),
        -space.exists("destination"),
        *(
            -bit("step.effects", e)
            for e in Effect
            if e not in (Effect.SUBMIT, Effect.NAVIGATE, Effect.DOM_MUTATE)
        ),
        *(-bit("element.interactions", needed) for each in AFFORDING.values() for needed in reversed(each)),
        bit("destination.host", PLAIN_SITE),
        bit("destination.host", "other.example") if "other.example" in space.hosts else bit("destination"),
    ]
    if space.asked["element.input_type"]:
        first += [bit("element.input_type", each) for each in ("", "text", *sorted(INPUT_TYPES))]
    return [*first, *(-bit for asked in space.asked.values() for bit in reversed(asked.values()))]


def solved_step(space: Space, holding: Set[Bit], texts: Mapping[str, str]) -> tuple[Operation, Givens]:
    """The step for which the `holding` bits are true. `texts` are strings that Z3 has solved for."""
    true = {fact: [v for v, bit in asked.items() if bit in holding] for fact, asked in space.asked.items()}
    operation = Operation(str(true["operation"][0]))
    givens: Givens = {}
    for fact, kind in FACTS.items():
        values = true.get(fact, [])
        if kind in (Kind.SITES, Kind.WORDS, Kind.SELECTORS) and values:
            givens[fact] = frozenset(values)
        elif kind in (Kind.WORD, Kind.FLAG, Kind.HOST) and values:
            givens[fact] = values[0]
        elif kind is Kind.WORD and "" in space.asked.get(fact, ()) and subject_of(fact) == "element":
            givens[fact] = unlike(space.asked[fact])
    if true.get("value") and "" in space.asked.get("value.name", ()):
        givens.setdefault("value.name", unlike(space.asked["value.name"]))
    for subject in AUTHORED:
        if true.get(f"{subject}.unknown"):
            givens[f"{subject}.party"] = "unknown"
        elif f"{subject}.authors" in givens:
            givens[f"{subject}.party"] = "third"
    if true.get("form"):
        givens.setdefault("form.party", "first")
    if true.get("destination.hostless"):
        givens["destination.url" if true.get("destination.unknown") else "destination.host"] = None
    for fact in STRINGS:
        _add_text(givens, fact, space.globs(fact), holding, texts.get(fact))
    selectors = {str(css) for css in space.asked.get("element.inside", ())}
    if selectors:
        givens = realised(givens, selectors)
    # A test takes each kind of effects to be the other, unless it is given.
    if "element.effects" in givens or ("step.effects" in givens and space.asked.get("element.effects")):
        givens = {"element.effects": frozenset(), "step.effects": frozenset()} | givens
    return operation, _tidied(operation, givens)


def _add_text(
    givens: Givens, fact: str, globs: Mapping[Glob, Bit], holding: Set[Bit], text: str | None
) -> None:
    subject, kind = subject_of(fact), FACTS[fact]
    host = givens.get(f"{subject}.host")
    if not globs or (subject == "destination" and "destination.host" not in givens):
        return
    wanted = [glob for glob, bit in globs.items() if bit in holding]
    unwanted = [glob for glob, bit in globs.items() if bit not in holding]
    if kind is Kind.TEXT:
        givens[fact] = specimen(wanted, unwanted, fold) if text is None else text
    elif kind is Kind.PATH:
        givens[fact] = specimen([("/", ""), *wanted], unwanted, str) if text is None else text
    else:
        path = givens.pop(f"{subject}.path", "/")
        starts = [f"{scheme}://{host}{path}" for scheme in ("https", "http")] if host else ["mailto:"]
        guesses = (specimen([(start, ""), *wanted], unwanted, str) for start in starts)
        givens[fact] = next((url for url in guesses if fits(url, wanted, unwanted)), text or starts[0])
        givens.pop(f"{subject}.host", None)


def _tidied(operation: Operation, givens: Givens) -> Givens:
    """Without what a test assumes anyway, and with a site where a host is one."""
    plain: Givens = {
        "page.path": "/",
        "destination.path": "/",
        "element.interactions": frozenset(AFFORDING[operation][:1]),
        "element.matches": frozenset(),
        "element.inside": frozenset(),
        **dict.fromkeys(("element.text", "element.name", "element.autocomplete", "element.input_type"), ""),
    }
    if "value.party" not in givens:
        plain["value.source"] = ValueSource.REQUEST
    kept = {fact: value for fact, value in givens.items() if fact not in plain or plain[fact] != value}
    for place in PLACES:
        host = kept.get(f"{place}.host")
        if host and site_of(host) == host:
            kept[f"{place}.site"] = kept.pop(f"{place}.host")
    return kept
