"""Checking what users pass to `plan` and `run`, before a browser or a model is put to work."""

import os
from collections.abc import Mapping, Sequence

from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import redact
from intact_lab.harness.vault import Vault
from intact_lab.planning import Task
from intact_lab.policy import Policy

Policies = Policy | StrPath | Sequence[Policy | StrPath] | None
"""A policy, its file, or several of either."""


def policy_of(given: Policies) -> Policy:
    if given is None or isinstance(given, Policy):
        return Policy() if given is None else given
    if isinstance(given, str | os.PathLike):
        return Policy.load(given)
    if not isinstance(given, list | tuple):
        raise IntactError(f"A policy is a Policy, a file or a list of them, not {type(given).__name__}.")
    return sum(map(policy_of, given), Policy())


def task_of(request: str, values: Mapping[str, str] | None, vault: Vault) -> Task:
    """The task as a planner may see it. A secret that the request spells out is replaced by its name."""
    if not isinstance(request, str):
        raise IntactError(f"The request must be text, not {type(request).__name__}.")
    named = {name: str(value) for name, value in (values or {}).items()}
    for name, secret in vault.secrets.items():
        request = request.replace(secret.reveal(), f"<{name}>")
        if leaked := [key for key, value in named.items() if value == secret.reveal()]:
            raise IntactError(
                f"The value {leaked[0]!r} is the same as the secret {name!r}: pass only the secret."
            )
    return Task(redact(request, vault.texts), named, tuple(vault.secrets))
