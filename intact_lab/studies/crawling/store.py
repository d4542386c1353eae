"""A crawl's folder. A page counts once its record is written, which is last, so a kill loses only work."""

import hashlib
import os
import re
from pathlib import Path

from msgspec import Struct

from intact_lab import stored
from intact_lab.files import write_atomically
from intact_lab.studies.crawling.census import Census
from intact_lab.studies.crawling.site_list import Site
from intact_lab.studies.crawling.visit import Harvest

VERSION = 1

_KIND = "crawled page"
_FOLDERS = {".gentree": "trees", ".har": "recordings", ".page": "records"}


class Record(Struct, frozen=True):
    """What became of one site: its census, or the cause of its failure."""

    source: str
    category: str
    seconds: float
    census: Census | None
    cause: str
    digest: str = ""
    """Of a local source's files, before they were captured."""
    listed_in: bytes = b""
    """For a row that names no page, the path of its list."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, source: str, ending: str) -> Path:
        """Named so that a person can find a page, and so that no two sources share a name."""
        place = source.partition("://")[2] or Path(source).stem
        label = re.sub(r"[^a-z0-9.]+", "-", place.lower()).strip("-.")[:60]
        digest = hashlib.sha256(source.encode(errors="replace")).hexdigest()[:12]
        return self.folder / _FOLDERS[ending] / f"{label}-{digest}{ending}"

    def holds(self, path: Path) -> bool:
        """Whether `path` is where a crawl puts what it captures."""
        return path.parent.name in _FOLDERS.values() and path.parent.parent == self.folder.resolve()

    def add(self, site: Site, harvest: Harvest, digest: str = "") -> None:
        """What was captured from other content goes, whether or not the harvest replaces it."""
        earlier = self.path(site.source, ".page")
        if earlier.exists() and _load(earlier).digest != digest:
            for ending in (".gentree", ".har"):
                self.path(site.source, ending).unlink(missing_ok=True)
        for ending, content in harvest.files.items():
            write_atomically(self.path(site.source, ending), content)
        outcome = harvest.seconds, harvest.census, harvest.cause
        self.put(Record(site.source, site.category, *outcome, digest, os.fsencode(site.listed_in)))

    def put(self, record: Record) -> None:
        stored.save(self.path(record.source, ".page"), record, kind=_KIND, version=VERSION)

    def records(self) -> list[Record]:
        # macOS leaves a hidden `._` twin of each file in archives and on foreign disks.
        paths = sorted((self.folder / _FOLDERS[".page"]).glob("[!.]*.page"))
        return [_load(path) for path in paths]


def _load(path: Path) -> Record:
    return stored.load(path, Record, kind=_KIND, version=VERSION)
