"""HTML from templates. Whatever a template prints is escaped and made printable, so page text stays text."""

import base64
import json
from functools import cache
from pathlib import Path, PurePath

import jinja2
from markupsafe import Markup, escape

from intact_lab.gentree import Element
from intact_lab.notebook.palette import TONES
from intact_lab.text import counted, printable

_FOLDER = Path(__file__).parent


def render(macro: str, *arguments: object, **options: object) -> str:
    """Call a macro, named as `template.macro`."""
    template, name = macro.split(".")
    return str(getattr(_ENVIRONMENT.get_template(f"{template}.html").module, name)(*arguments, **options))


@cache
def asset(*names: str) -> str:
    """Files of `static`, joined: a widget's script and style each travel as one text."""
    return "\n".join((_FOLDER / "static" / name).read_text(encoding="utf-8") for name in names)


def stylesheet(*names: str) -> Markup:
    """The palette, the base style and these further sheets."""
    tones = "".join(f".intact .is-{name}{{--tone:{colour}}}" for name, colour in TONES.items())
    shared = "".join(f"--{name}:{TONES[name]};" for name in ("first", "third", "allow", "ask", "deny"))
    return Markup(f".intact{{{shared}}}{tones}\n{asset('base.css', *names)}")


def handle(element: Element) -> str:
    """What developer tools call an element: `button#buy` or `div.banner`."""
    html_id, classes = element.attributes.get("id"), element.attributes.get("class", "").split()
    return _cut(element.tag + (f"#{html_id}" if html_id else f".{classes[0]}" if classes else ""), 40)


def _cut(text: str, limit: int) -> str:
    return printable(text[: 8 * limit], limit)


def _verbatim(text: str) -> Markup:
    """Keeps spaces and lines, for a prompt that must be shown exactly."""
    lines = (
        line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
        for line in text.split("\n")
    )
    return escape("\n".join(lines))


def _json(data: object) -> Markup:
    return _verbatim(json.dumps(data, ensure_ascii=False))


def _filename(path: str) -> str:
    return PurePath(path).name


def _jpeg(image: bytes) -> Markup:
    return Markup(f"data:image/jpeg;base64,{base64.b64encode(image).decode()}")


def _inert(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    finalize=_inert,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {
    "cut": _cut,
    "verbatim": _verbatim,
    "count": counted,
    "filename": _filename,
    "jpeg": _jpeg,
    "json": _json,
    "handle": handle,
}
_ENVIRONMENT.globals["stylesheet"] = stylesheet
