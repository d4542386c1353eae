"""The typed value that a `read` step takes from an element's text. No model is involved."""

import re

from intact_lab.gentree.step import Step

MAX_TEXT = 200

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{{2,4}}"
    rf"|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})\b",
    re.IGNORECASE,
)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# Order numbers and codes mix letters with their digits, and telephone numbers come in groups.
_NUMBER = re.compile(r"(?<![\w-])[+-]?(?:[A-Z]+-?)*\d(?:\w|[-.,/](?=\w)| (?=\d))*")
_CODE = re.compile(r"(?<![\w-])(?=[\w-]*\d|[A-Z]{4})[\w-]+")
_BY = re.compile(r"^(?:written |posted )?(?:by|par|von|door|por) (?=\w)", re.IGNORECASE)
_PATTERNS = {"date": DATE, "email": EMAIL, "number": _NUMBER, "code": _CODE}


def typed_value(kind: str, text: str) -> str | None:
    """The number, code, date, email address, author or short text in `text`, without a leading "Label:"."""
    text = " ".join(text[: MAX_TEXT * 10].split())
    content = text.partition(": ")[2] or text
    if kind == "author":
        content = _BY.sub("", content)
    if kind not in _PATTERNS:
        return content[:MAX_TEXT] or None
    if kind != "date":
        content, text = DATE.sub("", content), DATE.sub("", text)
    found = _PATTERNS[kind].findall(content) or _PATTERNS[kind].findall(text)
    return max(found, key=len)[:MAX_TEXT] if found else None


def read_value(step: Step, text: str) -> str | None:
    """What the `read` step stores when its element says `text`; `None` if no such value is there.

    The handle names the type: `page_date_1` holds a date.
    """
    handle = (step.value and step.value.handle) or ""
    kind = handle.removeprefix("page_").partition("_")[0]
    if kind not in _PATTERNS and step.element.role == "heading":
        text = f"Heading: {text}"  # So that a colon in the heading is not taken for the end of a label.
    return typed_value(kind, text)
