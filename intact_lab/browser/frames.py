"""A running count of a page's frames, so that one with too many is refused before it has loaded."""

from intact_lab.browser.cdp import Json, Session
from intact_lab.browser.provenance.limits import LIMITS, past_limit


class FrameCount:
    """Kept by session: Chromium does not report the end of the frames in a process that it drops."""

    def __init__(self) -> None:
        self._inside: dict[Session, set[str]] = {}

    def watch(self, session: Session, frame_id: str) -> None:
        """Count `frame_id`, which is the target of `session`, and the frames inside it."""
        inside = self._inside[session] = {frame_id}

        def committed(event: Json) -> None:
            if event["frame"]["id"] == frame_id:
                inside.intersection_update({frame_id})

        session.on("Page.frameAttached", lambda event: inside.add(event["frameId"]))
        session.on("Page.frameDetached", lambda event: inside.discard(event["frameId"]))
        session.on("Page.frameNavigated", committed)

    def check(self) -> None:
        self._inside = {session: inside for session, inside in self._inside.items() if not session.closed}
        if len(set[str]().union(*self._inside.values())) > LIMITS["frames"]:
            raise past_limit("frames")
