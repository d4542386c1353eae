"""How two policies differ, in their text and in what they do."""

from msgspec import Struct

from intact_lab.policy.analysis.proof import Outcome, Proof, prove
from intact_lab.policy.policy import Policy
from intact_lab.policy.syntax import quote


class Difference(Struct, frozen=True):
    """From an old policy to a new one."""

    removed: tuple[str, ...]
    added: tuple[str, ...]
    """With `removed`, the statements that only one has, once names and layout are set aside."""
    never_looser: Proof
    """That the new policy is at least as strict as the old."""
    never_stricter: Proof

    @property
    def summary(self) -> str:
        return _SUMMARIES.get(
            (self.never_looser.outcome, self.never_stricter.outcome), "The comparison is undecided in part."
        )


_SUMMARIES = {
    (Outcome.PROVED, Outcome.PROVED): "The policies are equivalent: every step gets the same verdict.",
    (Outcome.PROVED, Outcome.REFUTED): "The second policy is stricter, and never looser.",
    (Outcome.REFUTED, Outcome.PROVED): "The second policy is looser, and never stricter.",
    (Outcome.REFUTED, Outcome.REFUTED): "The second policy is looser on some steps and stricter on others.",
}


def diff(old: Policy, new: Policy) -> Difference:
    before, after = _statements(old), _statements(new)
    return Difference(
        removed=tuple(text for meaning, text in before.items() if meaning not in after),
        added=tuple(text for meaning, text in after.items() if meaning not in before),
        never_looser=prove(new, old),
        never_stricter=prove(old, new),
    )


def _statements(policy: Policy) -> dict[object, str]:
    found: dict[object, str] = {}
    for document in policy.documents:
        for keyword, relabellings in (("trust", document.trusts), ("distrust", document.distrusts)):
            for each in relabellings:
                places = [""] if each.on is None else [f" on {quote(site)}" for site in sorted(each.on)]
                texts = [f"{keyword} {quote(target)}{on}" for target in sorted(each.targets) for on in places]
                found |= {text: text for text in texts}
        for rule in document.rules:
            found[document.site, rule.meaning] = rule.text
    return found
