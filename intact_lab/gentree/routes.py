"""Where links and forms lead, and who chose that."""

import re
from collections.abc import Iterable

from msgspec import Struct

from intact_lab.gentree import taxonomy
from intact_lab.gentree.attribution import Attribution, Author, Evidence
from intact_lab.gentree.kinds import FIELDS, ONE_LINE_FIELDS, SUBMITTERS
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.sites import resolve
from intact_lab.gentree.snapshot import WriteKind
from intact_lab.gentree.taxonomy import Rule

_WEB_SCHEMES = ("http:", "https:", "about:", "blob:", "data:", "file:")
_REFRESH = re.compile(r"[\d.\s]*[;,\s]\s*(?:url\s*=\s*)?['\"]?([^'\"]*)", re.IGNORECASE)


class Route(Struct, frozen=True, gc=False):
    """What following a link or submitting a form does."""

    url: str | None
    rules: tuple[Rule, ...]


class _Base(Struct):
    """What a document's `base` elements say, and who had a hand in them."""

    url: str
    target: str | None = None
    url_evidence: dict[Author, int] = {}
    target_evidence: dict[Author, int] = {}
    resolved: dict[str, str | None] = {}


class Routes:
    """The form of each field and the route of each link, form, submit button and one-line field."""

    def __init__(self, outline: Outline, attribution: Attribution, kinds: list[str]) -> None:
        self._outline, self._attribution, self._kinds = outline, attribution, kinds
        self._bases = self._read_bases()
        self._frame_names = {
            outline.nodes[index].attributes.get("name")
            for index in outline.tagged("iframe", "frame")
            if not attribution.steering(index)
        }
        self.forms: dict[int, int] = {}
        self.fields: dict[int, list[int]] = {form: [] for form in outline.tagged("form")}
        self.routes: dict[int, Route] = {}
        self._assign_forms()
        for form in self.fields:
            self._route_form(form)
        for index in outline.tagged("a", "area", "meta"):
            if kinds[index] == "meta[http-equiv=refresh]":
                refresh = _REFRESH.match(outline.nodes[index].attributes.get("content", ""))
                url, evidence = self._locate(index, refresh[1] if refresh else "")
                self._settle(index, Route(url, ()), evidence)
            elif kinds[index].endswith("[href]"):
                self._settle(index, *self._link(index))
        self._blame_animators()

    def _blame_animators(self) -> None:
        """SVG can animate a link's `href` and leave the attribute as it was."""
        outline = self._outline
        for index in outline.tagged("set", "animate"):
            node = outline.nodes[index]
            attributes = {name.lower(): value for name, value in node.attributes.items()}
            if attributes.get("attributename", "").endswith("href"):
                aim = attributes.get("href") or attributes.get("xlink:href")
                for link in (
                    outline.holders(node, aim.rpartition("#")[2]) if aim else [outline.parents[index]]
                ):
                    self._attribution.borrow(link, "destination", self._attribution.steering(index))

    def _read_bases(self) -> dict[str, _Base]:
        outline, steering = self._outline, self._attribution.steering
        bases = {
            frame.id: _Base(resolve("", frame.base_url or frame.url) or "")
            for frame in outline.frames.values()
        }
        located: set[str] = set()
        for index in outline.tagged("base"):
            node = outline.nodes[index]
            base, writes = bases[node.frame], {write.detail for write in node.writes}
            # The first one with the attribute wins, so an earlier one that lost its attribute matters too.
            if node.frame not in located and ("href" in node.attributes or writes - {"target"}):
                base.url_evidence |= steering(index)
                if "href" in node.attributes:
                    located.add(node.frame)
            if base.target is None and ("target" in node.attributes or "target" in writes):
                base.target_evidence |= steering(index)
                base.target = node.attributes.get("target")
        for index, blame in enumerate(self._attribution.own):
            for write in outline.nodes[index].writes if blame else ():
                if write.kind is WriteKind.REMOVED and write.detail.startswith("base["):
                    base = bases[outline.nodes[index].frame]
                    evidence = base.url_evidence if write.detail == "base[href]" else base.target_evidence
                    evidence |= dict.fromkeys(self._attribution.of_write(write), index)
        for root in outline.roots:
            frame, owner = outline.frames[outline.nodes[root].frame], outline.parents[root]
            if owner >= 0 and frame.url.startswith("about:") and frame.id not in located:
                bases[frame.id].url_evidence |= bases[outline.nodes[owner].frame].url_evidence
        return bases

    def _assign_forms(self) -> None:
        outline, attribution = self._outline, self._attribution
        around = outline.nearest("form")
        for index in outline.tagged(*FIELDS):
            node = outline.nodes[index]
            if "form" in node.attributes:
                form = next(iter(outline.holders(node, node.attributes["form"])), None)
                if form is not None:
                    attribution.borrow(index, "form", attribution.steering(form))
            else:
                form = outline.position.get(node.form) if node.form else around.get(index)
            if form is not None and form in self.fields:
                self.forms[index] = form
                self.fields[form].append(index)

    def _route_form(self, form: int) -> None:
        attribution, kinds, fields = self._attribution, self._kinds, self.fields[form]
        plain = self._submission(form, None)
        self._settle(form, *plain)
        buttons = {index: self._submission(form, index) for index in fields if kinds[index] in SUBMITTERS}
        for button, submission in buttons.items():
            self._settle(button, *submission)

        # Enter presses the first submit button, so whoever put it first is to blame for any difference.
        default = next(iter(buttons), None)
        route, evidence = plain if default is None else buttons[default]
        intended = next((buttons[index] for index in buttons if not attribution.steering(index)), plain)
        if default is not None and route != intended[0]:
            evidence = {**evidence, **attribution.steering(default)}
        for index in fields:
            if kinds[index] in ONE_LINE_FIELDS:
                self._settle(index, route, evidence)
            elif index not in buttons:
                attribution.borrow(index, "destination", plain[1])

    def _submission(self, form: int, button: int | None) -> tuple[Route, Evidence]:
        nodes = self._outline.nodes
        overrides = {} if button is None else nodes[button].attributes
        action, method, target = (
            overrides.get(f"form{name}", nodes[form].attributes.get(name))
            for name in ("action", "method", "target")
        )
        evidence = dict(self._attribution.steering(form))
        if (method or "").lower() == "dialog":
            return Route(None, (taxonomy.DIALOG_SUBMIT,)), evidence
        # An empty action means the document itself, whatever its base.
        action = action or self._outline.frames[nodes[form].frame].url
        route, chosen = self._navigation(form, action, target, [taxonomy.SUBMIT])
        return route, {**evidence, **chosen}

    def _link(self, index: int) -> tuple[Route, Evidence]:
        attributes = self._outline.nodes[index].attributes
        reference = attributes["href"] if "href" in attributes else attributes["xlink:href"]
        rules = [taxonomy.PING] if attributes.get("ping") else []
        if "download" in attributes:
            rules.append(taxonomy.DOWNLOAD)
        return self._navigation(index, reference, attributes.get("target"), rules)

    def _navigation(
        self, index: int, reference: str, target: str | None, rules: Iterable[Rule]
    ) -> tuple[Route, Evidence]:
        url, evidence = self._locate(index, reference)
        if url is not None and not url.startswith(_WEB_SCHEMES):
            if url.startswith("javascript:"):
                return Route(None, (*rules, taxonomy.SCRIPT_URL)), evidence
            return Route(url, (*rules, taxonomy.EXTERNAL_URL)), evidence
        frame = self._outline.frames[self._outline.nodes[index].frame]
        if not target:
            base = self._bases[frame.id]
            target = base.target
            if base.target_evidence:
                evidence = {**evidence, **base.target_evidence}
        keyword = (target or "_self").lower()
        if keyword == "_self":
            rule = taxonomy.NAVIGATION if frame.owner is None else taxonomy.FRAME_LOAD
        elif keyword in ("_top", "_parent"):
            rule = taxonomy.NAVIGATION
        else:
            rule = taxonomy.FRAME_LOAD if target in self._frame_names else taxonomy.NEW_WINDOW
        return Route(url, (*rules, rule)), evidence

    def _locate(self, index: int, reference: str) -> tuple[str | None, Evidence]:
        base = self._bases[self._outline.nodes[index].frame]
        if reference not in base.resolved:
            base.resolved[reference] = resolve(base.url, reference)
        url = base.resolved[reference]
        if base.url_evidence and (url is None or url != resolve("", reference)):
            return url, base.url_evidence
        return url, {}

    def _settle(self, index: int, route: Route, evidence: Evidence) -> None:
        self.routes[index] = route
        if evidence:
            self._attribution.borrow(index, "destination", evidence)
