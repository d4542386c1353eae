"""Times browser-use's DOM state for `benchmarks.capture`. It runs in browser-use's own environment.

Each line of input is a command: `open ENDPOINT TARGET`, `state` or `close`. Each gets one line of output.
"""

import asyncio
import os
import sys
import time

os.environ.update(
    ANONYMIZED_TELEMETRY="false", BROWSER_USE_CLOUD_SYNC="false", BROWSER_USE_SETUP_LOGGING="false"
)

from browser_use import BrowserSession
from browser_use.dom.service import DomService


async def serve():
    while line := await asyncio.to_thread(sys.stdin.readline):
        start = time.perf_counter()
        match line.split():
            case ["open", endpoint, target]:
                session = BrowserSession(cdp_url=endpoint, enable_default_extensions=False, no_viewport=True)
                await session.start()
                await session.get_or_create_cdp_session(target, focus=True)
                service = DomService(
                    session, cross_origin_iframes=session.browser_profile.cross_origin_iframes
                )
                state = None
            case ["state"]:
                state, _, _ = await service.get_serialized_dom_tree(previous_cached_state=state)
            case ["close"]:
                await session.stop()
        print(time.perf_counter() - start, flush=True)


asyncio.run(serve())
