"""From a snapshot to labelled elements: the passes, in the order in which they depend on each other."""

from collections.abc import Set
from functools import cached_property, lru_cache

from intact_lab.gentree import taxonomy, wording
from intact_lab.gentree.attribution import Attribution, Blame, authors_of, party_of
from intact_lab.gentree.capabilities import Capabilities
from intact_lab.gentree.element import Element
from intact_lab.gentree.kinds import IMPLICIT_ROLES, QUALIFIED, kind_of, role_of
from intact_lab.gentree.names import Names
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.routes import Routes
from intact_lab.gentree.sites import origin_of, site_of
from intact_lab.gentree.taxonomy import ELEMENTS, Rule, labels
from intact_lab.gentree.visibility import Visibility
from intact_lab.gentree.vocabulary import Interaction, Party


class Derivation:
    """Everything that follows from a snapshot, the trusted sites and the distrusted elements."""

    def __init__(self, outline: Outline, trusted: Set[str], distrusted: Set[int]) -> None:
        self.outline = outline
        nodes = outline.nodes
        self.kinds = kinds = [kind_of(node) if node.tag in QUALIFIED else node.tag for node in nodes]
        self.roles = roles = [
            role_of(node, kind)
            if "role" in node.attributes or kind == "select"
            else IMPLICIT_ROLES.get(kind, "")
            for node, kind in zip(nodes, kinds, strict=True)
        ]
        self.attribution = attribution = Attribution(outline, trusted, distrusted)
        self.visibility = Visibility(outline, attribution)
        self.routes = Routes(outline, attribution, kinds)
        self.capabilities = Capabilities(outline, attribution, self.routes, kinds, roles)
        self.names = Names(outline, attribution, self.visibility, kinds)
        self._named = self.names.name_all(roles, self.capabilities.scripted)
        self._options = self.names.options()
        self._forward_labels()
        for heir in self.capabilities.heirs:
            self._act_as(heir, self.capabilities.part_of[heir])
        wording.taint_censored_sentences(outline, attribution)
        self.elements = self._assemble()

    @cached_property
    def form_blames(self) -> dict[int | None, Blame]:
        """For each form, everyone who had a hand in it, its destination or any of its fields."""
        total = self.attribution.total
        return {
            form: total[form].union(*(total[i] for i in fields))
            for form, fields in self.routes.fields.items()
        }

    def _forward_labels(self) -> None:
        """A click on a label is a click on its control; a label with none does nothing."""
        rules, hidden = self.capabilities.rules, self.visibility.hidden
        for label in self.outline.tagged("label"):
            control = self.names.controls.get(label)
            interactions, effects = labels(() if control is None else rules[control])
            if control is None or not interactions:
                rules[label] = tuple(rule for rule in rules[label] if rule is not ELEMENTS["label"])
                if control is not None:
                    self.attribution.borrow(
                        label, "labels", dict.fromkeys(self.attribution.total[control], control)
                    )
                continue
            rules[label] += (_forwarded(tuple(sorted(effects | (interactions & {Interaction.TOGGLE})))),)
            self._act_as(label, control, leads=Interaction.TYPE not in interactions)
            if not hidden[control]:
                self.capabilities.part_of[label] = control

    def _act_as(self, index: int, control: int, leads: bool = True) -> None:
        """Operating the element operates the control, so it has the control's blame, form and route."""
        if blame := self.attribution.total[control]:
            self.attribution.borrow(index, "labels", dict.fromkeys(blame, control))
        if control in self.routes.forms:
            self.routes.forms[index] = self.routes.forms[control]
        if leads and control in self.routes.routes:
            self.routes.routes[index] = self.routes.routes[control]

    def _documents(self) -> dict[str, tuple[Party, bool]]:
        """For each frame, its party as the browser sees it and whether its origin is not the page's."""
        outline = self.outline
        site, origin = site_of(outline.snapshot.url), origin_of(outline.snapshot.url)
        documents: dict[str, tuple[Party, bool]] = {}
        for root in outline.roots:
            frame, owner = outline.frames[outline.nodes[root].frame], outline.parents[root]
            if owner >= 0 and frame.url.startswith("about:"):
                party, foreign = documents[outline.nodes[owner].frame]
            else:
                served = site_of(frame.url)
                party = Party.UNKNOWN if served is None else Party.FIRST if served == site else Party.THIRD
                foreign = owner >= 0 and origin_of(frame.url) != origin
            sandbox = outline.nodes[owner].attributes.get("sandbox") if owner >= 0 else None
            documents[frame.id] = (
                party,
                foreign or (sandbox is not None and "allow-same-origin" not in sandbox),
            )
        return documents

    def _assemble(self) -> tuple[Element, ...]:
        nodes, documents = self.outline.nodes, self._documents()
        named, options, part_of = self._named, self._options, self.capabilities.part_of
        forms, routes = self.routes.forms, self.routes.routes
        elements = []
        for index, (node, text, blame, hidden, rules, kind, role) in enumerate(
            zip(
                nodes,
                wording.texts(self.outline, self.attribution, self.visibility),
                self.attribution.total,
                self.visibility.hidden,
                self.capabilities.rules,
                self.kinds,
                self.roles,
                strict=True,
            )
        ):
            party, authors = _verdict(blame)
            interactions, effects = labels(rules)
            browser_party, cross_origin = documents[node.frame]
            elements.append(
                Element(
                    id=node.id,
                    tag=node.tag,
                    attributes=node.attributes,
                    text=text,
                    party=party,
                    browser_party=browser_party,
                    authors=authors,
                    hidden=hidden,
                    interactions=interactions,
                    effects=effects,
                    parent=node.parent,
                    frame=node.frame,
                    role=role,
                    name=named.get(index, ""),
                    input_type=kind.removeprefix("input:") if node.tag == "input" else "",
                    cross_origin=cross_origin,
                    form=nodes[forms[index]].id if index in forms else None,
                    destination=routes[index].url if index in routes else None,
                    options=options.get(index, ()),
                    value=node.value,
                    checked=node.checked,
                    box=node.box,
                    part_of=nodes[part_of[index]].id if index in part_of else None,
                )
            )
        return tuple(elements)


@lru_cache(maxsize=1024)
def _verdict(blame: Blame) -> tuple[Party, tuple[str, ...]]:
    return party_of(blame), authors_of(blame)


@lru_cache(maxsize=256)
def _forwarded(gives: tuple[taxonomy.Label, ...]) -> Rule:
    return Rule("label's control", "what a click on the control does", gives)
