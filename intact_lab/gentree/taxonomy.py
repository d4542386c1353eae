"""The capability taxonomy: every rule that gives an element an interaction or an effect, or takes one away.

The rules follow the HTML Living Standard and WAI-ARIA 1.2. `capabilities` and `routes` decide which apply.
"""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from intact_lab.gentree.vocabulary import Category, Effect, Interaction

Label = Interaction | Effect


class Rule(Struct, frozen=True, eq=False):
    """Why an element has, or lacks, some labels."""

    name: str
    applies_to: str
    gives: tuple[Label, ...] = ()
    blocks: tuple[Label, ...] = ()

    def __str__(self) -> str:
        labels = [*(f"+{label}" for label in self.gives), *(f"-{label}" for label in self.blocks)]
        return f"{self.name} ({self.applies_to}): {' '.join(labels) or 'nothing'}"


RULES: list[Rule] = []
"""Every rule, in the order of the tables below."""

_LABELS: dict[str, Label] = {str(label): label for label in (*Interaction, *Effect)}


def _rule(name: str, applies_to: str, gives: str = "", blocks: str = "") -> Rule:
    given, blocked = (tuple(_LABELS[word] for word in words.split()) for words in (gives, blocks))
    RULES.append(Rule(name, applies_to, given, blocked))
    return RULES[-1]


def _table(spelling: str, *rows: tuple[str, str, str]) -> dict[str, Rule]:
    """Rows of name, keys and labels, as a look-up from each key to its rule."""
    table: dict[str, Rule] = {}
    for name, keys, gives in rows:
        table |= dict.fromkeys(keys.split(), _rule(name, spelling.format(", ".join(keys.split())), gives))
    return table


# fmt: off
# An input or a button goes by its type. Custom elements have no labels of their own.
ELEMENTS = _table(
    "{}",
    ("link",            "a[href] area[href]",                         "click focus hover drag"),
    ("button",          "button:button button:submit input:button input:submit", "click focus"),
    ("image button",    "input:image",                                "click focus fetch"),
    ("reset button",    "button:reset input:reset",                   "click focus dom-mutate"),
    ("text field",      "input:text input:search input:email input:url input:tel input:password",
                                                                      "click focus type paste dom-mutate"),
    ("text area",       "textarea",                                   "click focus type paste dom-mutate"),
    ("number field",    "input:number",                   "click focus type paste change-value dom-mutate"),
    ("date field",      "input:date input:time input:datetime-local input:month input:week",
                                                              "click focus type popup change-value choose"),
    ("checkable",       "input:checkbox input:radio",                 "click focus toggle choose"),
    ("slider",          "input:range",                                "click focus drag change-value choose"),
    ("colour picker",   "input:color",                               "click focus popup change-value choose"),
    ("file picker",     "input:file",                                 "click focus popup upload choose"),
    ("select",          "select",                                     "focus popup change-value choose"),
    ("option",          "option",                                     "choose"),
    ("label",           "label",                                      "click"),
    ("form",            "form",                                       "submit"),
    ("disclosure",      "summary",                                    "click focus toggle dom-mutate"),
    ("details",         "details dialog",                             "dom-mutate"),
    ("player",          "audio[controls] video[controls]",            "click focus toggle fetch"),
    ("image",           "img",                                        "drag fetch"),
    ("resource",        "audio video source track image link[href]",  "fetch"),
    ("frame",           "iframe frame fencedframe",         "focus fetch render-frame execute post-message"),
    ("embedded object", "object embed",                               "focus fetch render-frame execute"),
    ("script",          "script",                                     "execute"),
    ("external script", "script[src]",                                "execute fetch"),
    ("style",           "style",                                      "apply-style"),
    ("stylesheet",      "link[rel=stylesheet]",                       "apply-style fetch"),
    ("refresh",         "meta[http-equiv=refresh]",                   "navigate"),
)

ATTRIBUTES = _table(
    "attribute {}",
    ("tooltip",         "title",                                      "hover"),
    ("expandable",      "aria-expanded",                              "dom-mutate"),
    ("toggle button",   "aria-pressed",                               "toggle dom-mutate"),
    ("popup owner",     "aria-haspopup",                              "popup"),
    ("invoker",         "popovertarget commandfor",                   "popup dom-mutate"),
    ("draggable",       "draggable",                                  "drag"),
    ("tab stop",        "tabindex",                                   "focus"),
    ("editable",        "contenteditable",                            "click focus type paste dom-mutate"),
)

ROLES = _table(
    "role {}",
    ("button role",     "button menuitem",                            "click focus"),
    ("link role",       "link",                                       "click focus navigate"),
    ("checkable role",  "checkbox radio switch menuitemcheckbox menuitemradio", "click focus toggle choose"),
    ("choice role",     "option tab treeitem",                        "click focus choose"),
    ("text role",       "textbox searchbox",                          "click focus type paste"),
    ("combobox role",   "combobox",                                   "click focus popup choose"),
    ("range role",      "slider spinbutton scrollbar",                "focus change-value choose"),
    ("list role",       "listbox",                                    "focus choose"),
)

# A listener that a script attached, or an inline handler. Any other inline handler adds only `execute`.
EVENTS = _table(
    "listener for {}",
    ("click listener",  "click dblclick mousedown mouseup pointerdown pointerup touchstart touchend",
                                                                      "click execute"),
    ("hover listener",  "mouseover mouseenter pointerover pointerenter", "hover execute"),
    ("drag listener",   "dragstart",                                  "drag execute"),
    ("input listener",  "input beforeinput change keydown keyup keypress paste", "execute"),
    ("focus listener",  "focus blur focusin focusout",                "execute"),
    ("submit listener", "submit",                                     "execute"),
)

HANDLER        = _rule("handler", "any other inline handler, or one that serves a whole region", "execute")
DELEGATE       = _rule("delegate", "a pointer cursor or a framework's handler, under a click listener",
                       "click execute")
DELEGATED      = _rule("delegated listener", "a control under a listener for its events", "execute")


NAVIGATION     = _rule("navigation", "a link or a submit that loads in the top document", "navigate")
FRAME_LOAD     = _rule("frame navigation", "a link or a submit that loads in a frame", "navigate-frame")
NEW_WINDOW     = _rule("new window", "a link or a submit that opens a window", "popup navigate")
DOWNLOAD       = _rule("download", "a link with download", "fetch storage-write")
PING           = _rule("ping", "a link with ping", "send-request")
SCRIPT_URL     = _rule("script URL", "a javascript: destination", "execute")
EXTERNAL_URL   = _rule("external URL", "a destination such as mailto: or tel:", "external-handler")
SUBMIT         = _rule("submit", "a submit button of a form, or Enter in one of its fields", "submit")
DIALOG_SUBMIT  = _rule("dialog submit", "a submit with method=dialog", "dom-mutate")

DISABLED       = _rule("disabled", "a disabled control, or one in a disabled fieldset", "", " ".join(_LABELS))
INERT          = _rule("inert", "an inert element and all that it holds", "", " ".join(_LABELS))
READ_ONLY      = _rule("read-only", "a text field with readonly", "", "type paste change-value")
NO_TAB_STOP    = _rule("no tab stop", "a negative tabindex", "", "focus")
NO_POINTER     = _rule("no pointer", "pointer-events: none", "", "click toggle hover drag")

# What a sandboxed frame, and all inside it, loses for want of each token.
SANDBOX = {
    token: _rule(f"sandbox: no {token.removeprefix('allow-')}", f"a sandbox without {token}", "", blocks)
    for token, blocks in (
        ("allow-scripts",        "execute post-message"),
        ("allow-forms",          "submit"),
        ("allow-popups",         "popup"),
        ("allow-top-navigation", "navigate"),
        ("allow-downloads",      "storage-write"),
    )
}
# fmt: on

_LOCAL = frozenset({Effect.CHOOSE, Effect.DOM_MUTATE, Effect.APPLY_STYLE, Effect.STORAGE_WRITE})
_EXTERNAL = frozenset({Effect.SEND_REQUEST, Effect.FETCH, Effect.EXTERNAL_HANDLER})


@lru_cache(maxsize=4096)
def labels(rules: tuple[Rule, ...]) -> tuple[frozenset[Interaction], frozenset[Effect]]:
    """What some rules add up to. Blocking wins, in any order."""
    held = {label for rule in rules for label in rule.gives}
    held.difference_update(*(rule.blocks for rule in rules))
    return (
        frozenset(label for label in held if isinstance(label, Interaction)),
        frozenset(label for label in held if isinstance(label, Effect)),
    )


def category(effects: Iterable[Effect]) -> Category:
    """External outranks undetermined, which outranks local. `execute` beside local effects is local.

    >>> [str(category(e)) for e in ([], [Effect.CHOOSE, Effect.EXECUTE], [Effect.SUBMIT, Effect.FETCH])]
    ['undetermined', 'local', 'external']
    """
    known = frozenset(effects) - {Effect.EXECUTE}
    if known & _EXTERNAL:
        return Category.EXTERNAL
    return Category.LOCAL if known and known <= _LOCAL else Category.UNDETERMINED
