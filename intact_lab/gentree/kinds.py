"""What HTML and ARIA say an element is: its kind in the taxonomy, its role, how its text flows."""

from intact_lab.gentree.snapshot import Node


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = _words(
    "address article aside blockquote body br button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup "
    "option p pre search section summary table tbody td tfoot th thead tr ul"
)
"""Tags whose text never runs on into their neighbours'."""

SILENT = _words("datalist desc head iframe noscript script select style template textarea title")
"""Tags whose text is no part of the text around them."""

FIELDS = ("button", "input", "select", "textarea")
SUBMITTERS = _words("button:submit input:submit input:image")
ONE_LINE_FIELDS = frozenset(
    f"input:{name}"
    for name in _words("text search email url tel password number date time datetime-local month week")
)
INPUT_TYPES = _words("button checkbox color file hidden image radio range reset submit") | {
    kind.removeprefix("input:") for kind in ONE_LINE_FIELDS
}

# An attribute that changes what the element is.
_QUALIFIERS = {"a": "href", "area": "href", "link": "href", "script": "src"}
_QUALIFIERS |= {"audio": "controls", "video": "controls"}
QUALIFIED = frozenset({"input", "button", "meta", *_QUALIFIERS})
"""Tags whose kind may differ from the tag."""

IMPLICIT_ROLES = {
    kind: role
    for role, kinds in {
        "article": "article",
        "banner": "header",
        "button": "button:button button:submit button:reset input:button input:submit input:reset "
        "input:image input:file input:color summary",
        "cell": "td",
        "checkbox": "input:checkbox",
        "columnheader": "th",
        "combobox": "select",
        "complementary": "aside",
        "contentinfo": "footer",
        "dialog": "dialog",
        "figure": "figure",
        "form": "form",
        "group": "details fieldset optgroup",
        "heading": "h1 h2 h3 h4 h5 h6",
        "img": "img",
        "link": "a[href] area[href]",
        "list": "menu ol ul",
        "listbox": "datalist",
        "listitem": "li",
        "main": "main",
        "meter": "meter",
        "navigation": "nav",
        "option": "option",
        "paragraph": "p",
        "progressbar": "progress",
        "radio": "input:radio",
        "row": "tr",
        "search": "search",
        "searchbox": "input:search",
        "separator": "hr",
        "slider": "input:range",
        "spinbutton": "input:number",
        "status": "output",
        "table": "table",
        "textbox": "input:text input:email input:url input:tel input:password input:date input:time "
        "input:datetime-local input:month input:week textarea",
    }.items()
    for kind in kinds.split()
}

# Only standard roles count, so that a role is never free text of the page's choosing.
_ROLES = frozenset(IMPLICIT_ROLES.values()) | _words(
    "alert alertdialog application blockquote caption code definition document feed generic grid gridcell "
    "log marquee math menu menubar menuitem menuitemcheckbox menuitemradio note radiogroup region rowgroup "
    "rowheader scrollbar switch tab tablist tabpanel term timer toolbar tooltip tree treegrid treeitem"
)

NAMED_BY_CONTENT = _words(
    "button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem"
)
"""Roles whose content is their name. ARIA adds cells and rows, which pages use as containers."""


def kind_of(node: Node) -> str:
    """The element's key in the taxonomy: its tag, with the type or attribute that decides what it does."""
    tag, attributes = node.tag, node.attributes
    if tag == "input":
        declared = attributes.get("type", "").lower()
        return f"input:{declared if declared in INPUT_TYPES else 'text'}"
    if tag == "button":
        declared = attributes.get("type", "").lower()
        return f"button:{declared if declared in ('button', 'reset') else 'submit'}"
    if tag == "link" and "stylesheet" in attributes.get("rel", "").lower().split():
        return "link[rel=stylesheet]"
    if tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
        return "meta[http-equiv=refresh]"
    if tag == "a" and "xlink:href" in attributes:
        return "a[href]"
    return f"{tag}[{_QUALIFIERS[tag]}]" if _QUALIFIERS.get(tag) in attributes else tag


def role_of(node: Node, kind: str) -> str:
    """The first standard role that it declares, or else the one that its kind implies."""
    for role in node.attributes.get("role", "").lower().split():
        if role in _ROLES:
            return role
    if kind == "select" and "multiple" in node.attributes:
        return "listbox"
    return IMPLICIT_ROLES.get(kind, "")


def stands_apart(node: Node) -> bool:
    """Whether its text is kept from running on into its neighbours'."""
    return node.tag in BLOCKS or node.style.get("display", "inline") not in ("inline", "contents", "none")
