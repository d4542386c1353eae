"""The verdict on a step: capability and policy first, then what only the harness knows. Pure."""

import re
from collections.abc import Collection, Sequence

from msgspec import structs

from intact_lab.browser import Request
from intact_lab.gentree import Effect, Element, GenTree, Party, Step, site_of
from intact_lab.harness.vault import Secret
from intact_lab.policy import Decision, Policy, Verdict


def judge(
    policy: Policy,
    tree: GenTree,
    step: Step,
    history: Sequence[Decision],
    approved: Collection[str | None],
    secret: Secret | None,
) -> Decision:
    """Decide on `step`, which types `secret` if there is one. Nothing here can loosen the policy."""
    decision = policy.decide(tree, step, history)
    if decision.verdict is Verdict.DENY:
        return decision
    if secret:
        (frame,) = (frame for frame in tree.snapshot.frames if frame.id == step.element.frame)
        if not frame.sites or not set(frame.sites) <= secret.sites:
            served = ", ".join(site or "an unknown site" for site in frame.sites)
            bound = ", ".join(sorted(secret.sites))
            return overruled(
                decision, Verdict.DENY, f"The secret is bound to {bound}; this field is on {served}."
            )
        if is_strangers_field(step, secret) and decision.verdict is Verdict.ALLOW:
            decision = overruled(
                decision, Verdict.ASK, "A party that the secret is not bound to wrote this field."
            )
    if tree.site in approved:
        return decision
    if decision.verdict is Verdict.ALLOW:
        reason = f"The page is now on {tree.site or 'an unknown site'}, which you did not open."
        decision = structs.replace(overruled(decision, Verdict.ASK, reason), parties=())
    parties = tuple(sorted({*decision.parties, *filter(None, [tree.site])}))
    return structs.replace(decision, parties=parties, unknown=decision.unknown or tree.site is None)


def judge_destination(
    policy: Policy, tree: GenTree, step: Step, history: Sequence[Decision], passed: Decision, request: Request
) -> Decision:
    """Decide on a navigation, redirect or pop-up that `step` really led to, after it `passed` the gate."""
    foreseen = tree.foresee(step)
    # A script may submit a form from any control, which no tree can foresee.
    scripted = [] if foreseen.destination or request.redirected else _forms_sent_to(request.url, tree, step)
    effect = Effect.SUBMIT if scripted or request.method != "GET" else Effect.NAVIGATE
    decision = policy.decide(tree, step, history, destination=request.url, effects={effect})
    expected = site_of(request.url) in {tree.site, site_of(foreseen.destination or "")} - {None}
    if decision.verdict is Verdict.DENY:
        return decision
    # The user has answered the default question, and this rule's for where the step was known to lead.
    if decision.verdict is Verdict.ASK and decision.rule and not (expected and passed.verdict is Verdict.ASK):
        return decision
    if form := next((form for form in scripted if tree.form_party(form) is not Party.FIRST), None):
        asking = overruled(decision, Verdict.ASK, "The step submits a form with untrusted parts.")
        unknown = tree.form_party(form) is Party.UNKNOWN
        if not set(tree.form_authors(form)) <= set(passed.parties) or unknown > passed.unknown:
            return structs.replace(asking, parties=tree.form_authors(form), unknown=unknown)
    if foreseen.destination and not expected and not request.redirected:
        return overruled(
            decision, Verdict.ASK, "The step leads to another site than the one it was decided for."
        )
    return overruled(decision, Verdict.ALLOW, "The step's verdict covers this destination.")


def _forms_sent_to(url: str, tree: GenTree, step: Step) -> list[Element]:
    """A stranger's own form is left out, or planting one would hold up any navigation of the site's."""
    forms = (form for form in tree.select("form") if form.trusted or form.id == step.element.form)
    return [form for form in forms if address(form.destination) == address(url)]


def address(url: str | None) -> str:
    """`url` without its query and fragment, which a form's fields replace."""
    return re.split("[?#]", url or "")[0]


def is_strangers_field(step: Step, secret: Secret | None) -> bool:
    """Whether `secret` would go into a field that some party which it is not bound to had a hand in."""
    element = step.element
    return secret is not None and (element.party is Party.UNKNOWN or not set(element.authors) <= secret.sites)


def overruled(decision: Decision, verdict: Verdict, reason: str) -> Decision:
    """`decision` with the harness's own verdict, which no rule gave."""
    blank = Decision(verdict, reason)
    return structs.replace(
        blank, parties=decision.parties, unknown=decision.unknown, counted=decision.counted
    )
