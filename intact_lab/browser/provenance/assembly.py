"""Joining the readings of all frames into one snapshot."""

from collections.abc import Iterable

from intact_lab.browser.provenance.authorship import UNKNOWN_SITES, Authorship, Blame, Code, Sites, is_served
from intact_lab.browser.provenance.capture import Captured
from intact_lab.browser.provenance.limits import LIMITS, past_limit
from intact_lab.browser.provenance.reading import Past, Row
from intact_lab.gentree.sites import site_of
from intact_lab.gentree.snapshot import Box, Frame, Node, Script, Snapshot, Write, WriteKind

_CHOOSES_DOCUMENT = frozenset({"", "src", "srcdoc", "data"})


def node_id(serial: int, number: int) -> str:
    return f"n{serial}-{number}"


class Assembly:
    """Use once. `frames` has the top one first."""

    def __init__(self, frames: list[Captured], authorship: Authorship) -> None:
        self._top = frames[0]
        self._held = {(frame.parent_id, frame.owner): frame for frame in frames[1:]}
        self._authorship = authorship
        self._home = site_of(self._top.url)
        self._frames: dict[str, Frame] = {}
        self._nodes: list[Node] = []
        self._codes: dict[Code, str] = {}
        self._sheets: dict[str, str] = {}
        self._blamed: dict[Blame, tuple[str | None, tuple[str | None, ...]]] = {}

    def snapshot(self, loaded: Iterable[Code], screenshot: bytes | None) -> Snapshot:
        """`loaded` are scripts to list even if they wrote nothing."""
        reading = self._top.reading
        assert reading
        self._add(self._top, None, UNKNOWN_SITES, (0, 0))
        # Frames that had vanished before their elements could be found.
        for frame in self._held.values():
            self._frames.setdefault(frame.frame_id, Frame(frame.frame_id, frame.url, (None,), missed=True))
        for code in loaded:
            self._id_of(code)
        frames, nodes = tuple(self._frames.values()), tuple(self._nodes)
        return Snapshot(
            frames[0].url, frames, nodes, self._scripts(), reading.size, screenshot, reading.viewport
        )

    def _add(self, frame: Captured, owner: str | None, makers: Sites, corner: tuple[float, float]) -> None:
        reading, document, id = frame.reading, frame.document, frame.frame_id
        if not reading or not document:
            self._frames[id] = Frame(id, frame.url, (site_of(frame.url),), owner=owner, missed=True)
            return
        if len(self._nodes) + len(reading.rows) > LIMITS["elements"]:
            raise past_limit("elements")
        markup = document.markup
        if not is_served(markup.url):
            markup.sites = makers
        sites = markup.sites | self._sites(markup.replaced_by.everyone if markup.replaced_by else ())
        pasts = [self._writes(past, frame.blames) for past in reading.pasts]
        self._frames[id] = Frame(
            id,
            reading.url,
            _ordered(sites),
            reading.origin,
            reading.base_url,
            owner,
            listens=pasts[reading.listens],
        )
        prefix = node_id(document.ledger.serial, 0)[:-1]
        x, y = (corner[0] - reading.viewport[0], corner[1] - reading.viewport[1]) if owner else corner
        for row in reading.rows:
            box = row.box
            node = Node(
                f"{prefix}{row.number}",
                f"{prefix}{row.parent}" if row.parent else owner,
                id,
                row.tag,
                row.attributes,
                row.texts,
                f"{prefix}{row.host}" if row.host else None,
                row.value,
                row.checked,
                (box[0] + x, box[1] + y, box[2], box[3]) if box and owner else box,
                row.style,
                pasts[row.past] + self._sheet_writes(row.sheets) if row.sheets else pasts[row.past],
                row.generated,
                row.delegated,
                f"{prefix}{row.form}" if row.form else None,
            )
            self._nodes.append(node)
            if held := self._held.get((id, row.number)):
                inner = self._makers(held, row, reading.pasts[row.past], frame.blames) | sites
                self._add(held, node.id, inner, _corner(node.box, row.inset))

    def _makers(self, frame: Captured, owner: Row, past: Past, blames: dict[int, Blame]) -> Sites:
        """Who, besides the parent's markup, chose a document that no server sent."""
        chosen = [blames[call] for kind, call, detail, _ in past if detail in _CHOOSES_DOCUMENT]
        url = frame.document.markup.url if frame.document else ""
        minted = self._authorship.writers(url) if url.startswith("blob:") else set()
        sites = self._sites(code for blame in (*chosen, *minted) for code in blame.everyone)
        # Any script can send a frame to such an address without touching its element.
        accounted = url.startswith("about:") or minted or url in map(str.strip, owner.attributes.values())
        return sites if accounted else sites | UNKNOWN_SITES

    def _writes(self, past: Past, blames: dict[int, Blame]) -> tuple[Write, ...]:
        writes: dict[Write, None] = {}
        for kind, call, detail, maker in past:
            blame = blames[call]
            if blame.parser or (maker is not None and self._undoes(blame, blames[maker])):
                continue
            if blame not in self._blamed:
                initiators = sorted(blame.initiators, key=lambda code: code.id if code else "")
                self._blamed[blame] = (self._id_of(blame.direct), tuple(map(self._id_of, initiators)))
            writes[Write(kind, *self._blamed[blame], detail)] = None
        return tuple(writes)

    def _undoes(self, remover: Blame, maker: Blame) -> bool:
        """Whether the remover only took out what it had put in."""
        if maker.parser:
            return False
        if remover.everyone <= maker.everyone and None not in remover.everyone:
            return True
        sites = self._sites(remover.everyone)
        return None not in sites and sites - {self._home} <= self._sites(maker.everyone)

    def _sheet_writes(self, urls: tuple[str, ...]) -> tuple[Write, ...]:
        served = [url for url in urls if is_served(url)]
        return tuple(
            Write(WriteKind.TEXT, self._sheets.setdefault(url, f"c{len(self._sheets)}")) for url in served
        )

    def _sites(self, codes: Iterable[Code | None]) -> Sites:
        return self._authorship.sites(codes, self._home)

    def _id_of(self, code: Code | None) -> str | None:
        return self._codes.setdefault(code, f"s{len(self._codes)}") if code else None

    def _scripts(self) -> tuple[Script, ...]:
        authorship, scripts = self._authorship, []
        waiting = list(self._codes)
        for code in waiting:
            loaders = sorted(filter(None, authorship.loaders(code) - {code}), key=lambda loader: loader.id)
            waiting.extend(loader for loader in loaders if loader not in self._codes)
            loaded_by = tuple(filter(None, map(self._id_of, loaders)))
            url = (
                ""
                if code.url == code.markup.url or not is_served(code.url)
                else authorship.route(code.url)[-1]
            )
            scripts.append(
                Script(self._codes[code], url, _ordered(self._sites([code])), code.digest, loaded_by)
            )
        for url, id in self._sheets.items():
            scripts.append(Script(id, authorship.route(url)[-1], _ordered(authorship.served_by(url))))
        return tuple(scripts)


def _ordered(sites: Sites) -> tuple[str | None, ...]:
    return tuple(sorted(sites, key=lambda site: site or ""))


def _corner(box: Box | None, inset: tuple[float, float]) -> tuple[float, float]:
    return (box[0] + inset[0], box[1] + inset[1]) if box else (0, 0)
