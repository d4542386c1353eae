"""Loading a saved login: the cookies and local storage of a Playwright `storage_state` file."""

import json
from pathlib import Path

import msgspec

from intact_lab.browser import Tab
from intact_lab.browser.cdp import CdpError, Json
from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_bytes

MAX_BYTES = 32 * 2**20

_SEED = Path(__file__).with_name("storage.js").read_text(encoding="utf-8")


class _Cookie(msgspec.Struct, rename="camel", omit_defaults=True):
    name: str
    value: str
    domain: str
    path: str
    expires: float = -1
    http_only: bool = False
    secure: bool = False
    same_site: str | None = None


class _Item(msgspec.Struct):
    name: str
    value: str


class _Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[_Item] = []


class LoginState(msgspec.Struct):
    cookies: list[_Cookie]
    origins: list[_Origin] = []

    async def restore(self, tab: Tab) -> None:
        cookies = {"cookies": msgspec.to_builtins(self.cookies), "browserContextId": tab.context_id}
        try:
            await tab.chromium.root.send("Storage.setCookies", cookies)
        except CdpError as error:
            raise SourceError(f"The login state holds a cookie that is not valid. {error}") from error
        seeds = {}
        for origin in self.origins:
            source = f"({_SEED})({json.dumps(msgspec.to_builtins(origin))})"
            script = {"source": source, "worldName": "intact-login"}
            seeds[origin.origin] = await tab.session.send("Page.addScriptToEvaluateOnNewDocument", script)

        def seeded(event: Json) -> None:
            # Only once, or logging out would not last.
            if seed := seeds.pop(event["frame"]["securityOrigin"], None):
                tab.session.post("Page.removeScriptToEvaluateOnNewDocument", seed)

        tab.session.on("Page.frameNavigated", seeded)


def load_state(path: StrPath) -> LoginState:
    try:
        return msgspec.convert(json.loads(read_bytes(path, limit=MAX_BYTES)), LoginState)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise SourceError(f"{path} is not a login state as Playwright saves it: {error}.") from error
