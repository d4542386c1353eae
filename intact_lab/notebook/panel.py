"""What every widget shares: the kernel draws the HTML, and one small script carries events back.

In a template, `data-region` names the trait whose HTML fills an element, `data-bind` the trait that a
control sets, and `data-action` the method `_on_ACTION` that a click calls with the element's `data-value`.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self

import anywidget
import traitlets

from intact_lab.errors import IntactError
from intact_lab.notebook.rendering import asset, render, stylesheet


def region() -> "traitlets.Unicode[str, str | bytes]":
    """A trait that holds the HTML of one part of a panel. It is sent again only when it changes."""
    return traitlets.Unicode().tag(sync=True)


def option(*values: str) -> "traitlets.Enum[str]":
    """A trait that a control sets to one of `values`; at first, the first."""
    return traitlets.Enum(values, values[0]).tag(sync=True)


class Panel(anywidget.AnyWidget):
    """A view in a notebook, with a static picture of itself for readers that have no kernel."""

    _esm = asset("page.js", "editor.js", "player.js", "panel.js")
    _css = str(stylesheet("page.css", "controls.css", "views.css"))

    _shell = region()
    _notice = region()
    busy = traitlets.Bool().tag(sync=True)
    """Work that a button started is still going on."""

    def __init__(self) -> None:
        super().__init__()
        self._job: Future[None] | None = None
        self.on_msg(self._receive)

    def to_html(self) -> str:
        """The static fallback."""
        raise NotImplementedError

    def wait(self) -> Self:
        """Block until the work that a button or an edit started has ended."""
        wait([self._job] if self._job else [])
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": self.to_html()}, metadata

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        self._notice = ""
        # A click may overtake the last keystrokes, so it brings the fields along.
        self.set_state(message["fields"])
        try:
            getattr(self, f"_on_{message['action']}")(message["value"])
        except IntactError as error:
            self._tell(str(error), "deny")

    def _tell(self, message: str, tone: str) -> None:
        self._notice = render("parts.notice", message, tone)

    def _in_background(self, work: Callable[[], object], doing: str, then: Callable[[], None]) -> None:
        """Run `work` and, however it ends, `then`, while the kernel goes on serving cells and widgets."""

        def finish() -> None:
            error = working.exception()
            then()
            self._notice, self.busy = render("parts.notice", str(error), "deny") if error else "", False

        self._notice, self.busy = render("parts.progress", doing), True
        worker = ThreadPoolExecutor(1, thread_name_prefix="intact-panel")
        working = worker.submit(work)
        self._job = worker.submit(finish)
        worker.shutdown(wait=False)
