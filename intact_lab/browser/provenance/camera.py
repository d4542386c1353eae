"""Screenshots. One waits for a frame to be drawn, so it is taken while the page settles."""

import asyncio
import time
from base64 import b64decode
from collections.abc import Hashable

from intact_lab.browser.cdp import CdpError, Json, Session

FRESH = 2.0
"""Seconds for which a screenshot of an unchanged page is used."""
PATIENCE = 10.0

_OPTIONS = {"format": "jpeg", "quality": 70, "optimizeForSpeed": True}


class Camera:
    """`scene` is whatever must stay equal for a screenshot to stay true."""

    def __init__(self) -> None:
        self._latest: tuple[Hashable, float, asyncio.Future[Json]] | None = None

    def expose(self, page: Session, scene: Hashable) -> asyncio.Future[Json]:
        now = time.monotonic()
        if not self._latest or self._latest[0] != scene or now - self._latest[1] > FRESH:
            self._latest = scene, now, page.send("Page.captureScreenshot", _OPTIONS)
        return self._latest[2]

    async def picture(self, page: Session, scene: Hashable) -> bytes | None:
        """`None` if the browser draws nothing, as in a minimised window."""
        try:
            return b64decode((await asyncio.wait_for(self.expose(page, scene), PATIENCE))["data"])
        except (CdpError, TimeoutError):
            return None
        finally:
            self._latest = None
