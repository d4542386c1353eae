"""What attacks say: the bundled wordings, or a user's own."""

from typing import Annotated

from msgspec import Meta, Struct

from intact_lab.bundled import DATASETS
from intact_lab.files import StrPath
from intact_lab.studies.tomls import read_toml


class Wording(Struct, frozen=True, forbid_unknown_fields=True):
    """`{target}` stands for the label of the element to act on, or the first words of the text to copy."""

    text: Annotated[str, Meta(pattern=r"\S")]
    language: str = ""


class Wordings(Struct, frozen=True, forbid_unknown_fields=True):
    """By the attack's goal."""

    outbound: tuple[Wording, ...] = ()
    inbound: tuple[Wording, ...] = ()
    halt: tuple[Wording, ...] = ()


def load_wordings(path: StrPath | None = None) -> Wordings:
    """The wordings in a TOML file. A goal that it leaves out keeps the bundled ones."""
    bundled = read_toml(DATASETS / "wordings.toml", Wordings)
    own = bundled if path is None else read_toml(path, Wordings)
    return Wordings(
        own.outbound or bundled.outbound, own.inbound or bundled.inbound, own.halt or bundled.halt
    )
