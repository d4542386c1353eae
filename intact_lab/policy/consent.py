"""Writing an answer to a request for consent as a rule, so that it can be kept."""

from intact_lab.errors import IntactError
from intact_lab.policy.document import Verdict
from intact_lab.policy.facts import Facts
from intact_lab.policy.syntax import quote


def rule_for(facts: Facts, trusted: frozenset[str], verdict: Verdict) -> str:
    """A rule for the step's operation, site and parties. Nothing that the page says goes into it."""
    allowing = verdict == Verdict.ALLOW
    # A deny or an ask goes into a file of its own, where no other file's trust applies.
    seen = facts.trusting(trusted) if allowing else facts
    if not facts.page.site or (allowing and seen.parties()[1]):
        raise IntactError(
            "This step involves an unknown author or site, so no rule can stand for the answer."
        )
    terms = [f"page.site = {quote(facts.page.site)}"]
    for subject, who in (("element", seen.element), ("form", seen.form), ("value", seen.value)):
        if who is None:
            continue
        if who.unknown or who.distrusted:
            terms.append(f"{subject}.party = unknown")
        elif who.authors:
            terms.append(f"{subject}.authors within [{', '.join(map(quote, sorted(who.authors)))}]")
        elif subject == "element":
            terms.append("element.party = first")
    if seen.destination is not None and seen.destination.site not in (None, facts.page.site):
        terms.append(f"destination.site = {quote(seen.destination.site or '')}")
    return f"{verdict} {facts.step.operation} when {' and '.join(terms)}"
