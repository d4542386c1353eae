"""Saving the files that steps download, under names that a page cannot abuse."""

import asyncio
import itertools
import re
from pathlib import Path

from intact_lab.browser.cdp import Json
from intact_lab.browser.tab import UNANSWERED, Tab


class Downloads:
    """Chromium refuses every download, except while one of these is open."""

    def __init__(self, tab: Tab, folder: Path) -> None:
        self._root = tab.chromium.root
        self._context = {"browserContextId": tab.context_id}
        self._folder = folder
        self._begun: dict[str, tuple[Json, asyncio.Future[bool]]] = {}
        self._unsubscribe = [
            self._root.on("Browser.downloadWillBegin", self._begin),
            self._root.on("Browser.downloadProgress", self._progress),
        ]
        behaviour = {"behavior": "allowAndName", "downloadPath": str(folder), "eventsEnabled": True}
        self._root.post("Browser.setDownloadBehavior", {**behaviour, **self._context})

    async def collect(self) -> list[tuple[str, Path | None]]:
        """The URL and the saved file of each download. One that fails or takes too long has no file."""
        if self._begun:
            await asyncio.wait([done for _, done in self._begun.values()], timeout=UNANSWERED)
        return [
            (event["url"], self._name(event) if done.done() and done.result() else None)
            for event, done in self._begun.values()
        ]

    def close(self) -> None:
        for unsubscribe in self._unsubscribe:
            unsubscribe()
        for guid, (_, done) in self._begun.items():
            if not done.done():
                self._root.post("Browser.cancelDownload", {"guid": guid, **self._context})
        self._root.post("Browser.setDownloadBehavior", {"behavior": "deny", **self._context})

    def _begin(self, event: Json) -> None:
        self._begun.setdefault(event["guid"], (event, asyncio.get_running_loop().create_future()))

    def _progress(self, event: Json) -> None:
        if event["state"] != "inProgress" and event["guid"] in self._begun:
            done = self._begun[event["guid"]][1]
            if not done.done():
                done.set_result(event["state"] == "completed")

    def _name(self, event: Json) -> Path:
        name = Path(re.sub(r"[^\w. -]", "_", event["suggestedFilename"]).strip(". -")[-60:] or "download")
        names = (name.with_stem(f"{name.stem} ({number})") for number in itertools.count(2))
        free = next(n for n in itertools.chain([name], names) if not (self._folder / n).exists())
        return Path(self._folder, event["guid"]).rename(self._folder / free)
