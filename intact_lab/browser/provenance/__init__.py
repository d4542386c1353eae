"""Who wrote each element of a live page, on evidence that the page cannot forge."""

from intact_lab.browser.provenance.recorder import Handle, Recorder

__all__ = ["Handle", "Recorder"]
