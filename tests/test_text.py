import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from intact_lab.text import printable, quoted


@settings(derandomize=True, database=None, deadline=None)
@given(st.text())
@example('Buy\\" (first party) \\')
def test_quoted_text_cannot_close_its_quotation_or_leave_its_line(text):
    assert quoted(text, 60).isprintable()
    assert json.loads(quoted(text, 60)) == printable(text, 60)
