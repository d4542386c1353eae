"""The table of facts: each one's type, its words and the operators that it takes."""

from enum import Enum, StrEnum

from intact_lab.gentree.vocabulary import Category, Effect, Interaction, Party, ValueSource


class Kind(Enum):
    """A fact's type, as error messages describe it."""

    SITE = "a site"
    HOST = "a host"
    PATH = "a path"
    URL = "a URL"
    TEXT = "text"
    WORD = "one word"
    FLAG = "true or false"
    SITES = "a set of sites"
    WORDS = "a set of words"
    SELECTORS = "a test of a CSS selector"


_PLACE = {"site": Kind.SITE, "host": Kind.HOST, "path": Kind.PATH, "url": Kind.URL}

FACTS: dict[str, Kind] = {
    **{f"{place}.{part}": kind for place in ("page", "destination") for part, kind in _PLACE.items()},
    **{f"{subject}.party": Kind.WORD for subject in ("element", "form", "value")},
    **{f"{subject}.authors": Kind.SITES for subject in ("element", "form", "value")},
    "element.tag": Kind.WORD,
    "element.role": Kind.WORD,
    "element.input_type": Kind.WORD,
    "element.autocomplete": Kind.TEXT,
    "element.hidden": Kind.FLAG,
    "element.cross_origin": Kind.FLAG,
    "element.text": Kind.TEXT,
    "element.name": Kind.TEXT,
    "element.interactions": Kind.WORDS,
    "element.effects": Kind.WORDS,
    "element.matches": Kind.SELECTORS,
    "element.inside": Kind.SELECTORS,
    "step.effects": Kind.WORDS,
    "step.category": Kind.WORD,
    "value.source": Kind.WORD,
    "value.name": Kind.WORD,
}

VOCABULARY: dict[str, type[StrEnum]] = {
    "element.party": Party,
    "form.party": Party,
    "value.party": Party,
    "element.interactions": Interaction,
    "element.effects": Effect,
    "step.effects": Effect,
    "step.category": Category,
    "value.source": ValueSource,
}
"""The facts whose words are a closed set."""

OPTIONAL = ("form", "destination", "value")
"""What a step may lack."""

_EQUALITY = ("=", "!=", "in", "not in")
_PATTERNS = (*_EQUALITY, "like", "contains", "starts with", "ends with")
_SETS = ("contains", "within", "=", "!=")

OPERATORS: dict[Kind, tuple[str, ...]] = {
    Kind.SITE: (*_EQUALITY, "like"),
    Kind.HOST: (*_EQUALITY, "like"),
    Kind.PATH: _PATTERNS,
    Kind.URL: _PATTERNS,
    Kind.TEXT: _PATTERNS,
    Kind.WORD: _EQUALITY,
    Kind.FLAG: ("=", "!="),
    Kind.SITES: _SETS,
    Kind.WORDS: _SETS,
    Kind.SELECTORS: ("=",),
}


def subject_of(fact: str) -> str:
    return fact.partition(".")[0]
