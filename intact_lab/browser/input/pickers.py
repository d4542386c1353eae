"""Dates and times as people write them, in the one form that their fields accept."""

import contextlib
import re
from datetime import datetime

from intact_lab.browser.input.held import Refused

PICKERS = frozenset({"date", "time", "datetime-local", "month", "week", "range", "color"})

_MONTHS = ("%B", "%b")
_DAYS = (
    "%Y %m %d",
    "%d %m %Y",
    "%m %d %Y",
    *(f"{m} %d %Y" for m in _MONTHS),
    *(f"%d {m} %Y" for m in _MONTHS),
)
_FORMATS = {
    "date": ("%Y-%m-%d", _DAYS),
    "month": ("%Y-%m", ("%Y %m", "%m %Y", *(f"{month} %Y" for month in _MONTHS))),
    "time": ("%H:%M", ("%H:%M", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p")),
}


def picker_value(input_type: str, text: str) -> str:
    """`text` as a field of this type holds it. A date that reads two ways is refused, not guessed."""
    if input_type not in _FORMATS:
        return text
    wanted, formats = _FORMATS[input_type]
    plain = " ".join(re.sub(r"[-./,]|(?<=\d)(?:st|nd|rd|th)\b", " ", text).split())
    readings = set()
    for written in formats:
        with contextlib.suppress(ValueError):
            readings.add(datetime.strptime(plain, written).strftime(wanted))
    if len(readings) > 1:
        raise Refused("The day and the month could be either way round: write the date as YYYY-MM-DD.")
    return readings.pop() if readings else text
