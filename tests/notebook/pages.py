"""Small pages for the notebook's tests, and ways to use a panel with no browser."""

import re
from html import escape, unescape

from intact_lab.bundled import DATASETS

SHOP = DATASETS / "sites" / "shop.example"

MARKET = """
<form id="find" action="/search"><input id="q" name="q" aria-label="Search the shop" style="top:10px">
<button id="go" style="left:120px">Search</button></form>
<p id="story" style="top:50px">Rye bread, baked daily</p>
<div id="offer" by="ads.example" style="top:100px;width:300px;height:80px">
  <a id="claim" href="https://ads.example/claim" style="top:110px">Claim a prize</a>
  <input id="trap" style="display:none">
</div>
<button id="stray" by="?" style="top:200px">Stray</button>
<iframe id="frame" src="https://pay.example/card" style="top:300px"><html><body>
  <input id="card" style="top:300px"></body></html></iframe>
"""

HOSTILE = (
    '"><img src=x onerror="window.hijacked=1"></title></pre></svg><script>window.hijacked=1</script>'
    "$x^2$ $\\bad{$ \x1b[31m \u202e {{ 7*7 }} "
)
HOSTILE_PAGE = f"""
<a id="{escape(HOSTILE)}" class="{escape(HOSTILE)}" href="/{escape(HOSTILE)}" by="ads.example"
   title="{escape(HOSTILE)}">{escape(HOSTILE)} Claim the prize</a>
<p style="top:40px">{escape(HOSTILE)}</p>
"""


def words(html):
    """What a reader sees of some HTML."""
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", html)).split())


def press(panel, action, value="", **fields):
    """Deliver the message that the front end sends for a click."""
    panel._handle_custom_msg({"action": action, "value": value, "fields": fields}, [])
