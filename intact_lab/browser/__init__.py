"""Chromium, the sources that it opens, and what it reports about a page."""

from intact_lab.browser.chromium import Chromium
from intact_lab.browser.http import Request, Response
from intact_lab.browser.sources import Source, is_saved_tree, open_source
from intact_lab.browser.tab import Tab

__all__ = ["Chromium", "Request", "Response", "Source", "Tab", "is_saved_tree", "open_source"]
