"""A crawl's records as tidy tables."""

from collections.abc import Sequence

import pandas as pd
from msgspec import structs

from intact_lab.studies.crawling.census import ORIGINS, Tally
from intact_lab.studies.crawling.store import Store

COUNTS = list(Tally.__struct_fields__)


def tables_of(store: Store) -> dict[str, pd.DataFrame]:
    """A row for each page, for each of its capabilities and third parties, and for each failure."""
    pages, capabilities, parties, failures = [], [], [], []
    for record in store.records():
        key, census = (record.source, record.category), record.census
        if census is None:
            failures.append((*key, record.cause, record.seconds))
            continue
        tree = store.path(record.source, ".gentree").relative_to(store.folder).as_posix()
        origins = (census.origins.get(origin, 0) for origin in ORIGINS)
        counts = (
            *structs.astuple(census.tallies["all"]),
            *origins,
            census.script_written,
            census.unattributed,
        )
        pages.append((*key, census.url, *counts, len(census.third_parties), record.seconds, tree))
        capabilities += [(*key, name, *structs.astuple(tally)) for name, tally in census.tallies.items()]
        parties += [
            (*key, party.site, party.elements, party.missed, " → ".join(("page", *party.chain, party.site)))
            for party in census.third_parties
        ]
    numbers = [*COUNTS, *ORIGINS, "script_written", "unattributed", "third_parties"]
    tables: dict[str, tuple[Sequence[Sequence[object]], list[str]]] = {
        "pages": (pages, ["url", *numbers, "seconds", "tree"]),
        "page_capabilities": (capabilities, ["capability", *COUNTS]),
        "page_third_parties": (parties, ["site", "elements", "missed", "chain"]),
        "failures": (failures, ["cause", "seconds"]),
    }
    return {
        name: pd.DataFrame(rows, columns=["source", "category", *columns])
        for name, (rows, columns) in tables.items()
    }
