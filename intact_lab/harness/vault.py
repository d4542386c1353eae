"""The values that only the harness knows: secrets, and what steps have read from pages."""

from collections.abc import Mapping

from msgspec import structs

from intact_lab.errors import IntactError
from intact_lab.gentree import GenTree, Operation, Party, Step, Value, ValueSource, redact, site_of
from intact_lab.text import printable


class Secret:
    """Text that no model or file sees, and that is typed only into documents of the given sites.

    With no sites, it is bound to the site that the user opened.
    """

    def __init__(self, text: str, *sites: str) -> None:
        if not isinstance(text, str) or not text.strip():
            raise IntactError("A secret must be text, and not empty.")
        if wrong := [site for site in sites if not isinstance(site, str) or site_of(site) is None]:
            raise IntactError(
                f"A secret cannot be bound to {printable(str(wrong[0]), 80)!r}: it is not a site."
            )
        self._text = text
        self.sites = frozenset(filter(None, map(site_of, sites)))

    def reveal(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Secret for {', '.join(sorted(self.sites)) or 'the opened site'}>"


Secrets = Mapping[str, Secret | str]


class Vault:
    """Resolves the handles in steps. It trusts its own record of a value's source, never the step's."""

    def __init__(self, secrets: Secrets | None, home: str | None) -> None:
        self.secrets: dict[str, Secret] = {}
        for name, given in (secrets or {}).items():
            secret = given if isinstance(given, Secret) else Secret(given)
            self.secrets[name] = secret if secret.sites or not home else Secret(secret.reveal(), home)
        self._typed: list[Secret] = []
        self._read: dict[str, tuple[Value, str | None]] = {}

    @property
    def texts(self) -> list[str]:
        return [secret.reveal() for secret in self.secrets.values()]

    def secret_of(self, step: Step) -> Secret | None:
        value = step.value
        return self.secrets.get(value.handle or "") if value and value.source is ValueSource.SECRET else None

    def store(self, value: Value, site: str | None) -> None:
        """Keep what a step read on `site`, under the value's handle."""
        self._read[value.handle or ""] = (value, site)

    def sourced(self, step: Step, tree: GenTree) -> Step:
        """`step`, with the text and the true authors of a value that was read earlier."""
        if step.operation is Operation.READ or not step.value or step.value.handle not in self._read:
            return step
        value, site = self._read[step.value.handle]
        if site != tree.site:
            # First party where it was read, it is a stranger's word here.
            party = Party.UNKNOWN if site is None or value.party is Party.UNKNOWN else Party.THIRD
            value = structs.replace(
                value, party=party, authors=tuple(sorted({*value.authors, site or ""} - {""}))
            )
        return structs.replace(step, value=value)

    def text_for(self, step: Step) -> str | None:
        """What `step` is about to put into its field; `None` if nothing is known by its handle."""
        if secret := self.secret_of(step):
            self._typed.append(secret)
            return secret.reveal()
        return step.value.text if step.value else None

    def leaks(self, site: str | None, content: str) -> bool:
        """Whether `content` would carry a typed secret to a site that it is not bound to."""
        return redact(content, [s.reveal() for s in self._typed if site not in s.sites]) != content
