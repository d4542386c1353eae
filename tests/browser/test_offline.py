import select
import socket
from pathlib import Path

import pytest

from intact_lab.browser import Tab, open_source, process
from intact_lab.browser.har import write_har
from intact_lab.browser.http import Request, Response
from intact_lab.errors import BrowserError, SourceError

WORKER = """const at = location.search.slice(1);
new WebSocket(`ws://${at}/`);
addEventListener("install", (event) => event.waitUntil(fetch(`http://${at}/`).catch(() => {})));"""


def test_an_offline_page_reaches_no_socket_by_any_route(site, visit):
    folder = site(
        {
            "shop.example/index.html": '<body><script src="/routes.js"></script>',
            "shop.example/routes.js": Path(__file__).with_name("escape_routes.js").read_text(),
            "shop.example/worker.js": WORKER,
        }
    )
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())

        # Otherwise Chromium's own rule about the local network could be what stops the page.
        async def allow_local_network(tab):
            await tab.chromium.root.send(
                "Browser.grantPermissions",
                {"permissions": ["localNetworkAccess"], "browserContextId": tab.context_id},
            )

        with visit(folder, prepare=allow_local_network) as page:
            assert page(f"tryEveryRoute({tcp.getsockname()[1]})") == "tried"
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_an_offline_page_opens_no_file_by_its_address(site, visit, tmp_path):
    (tmp_path / "private.html").write_text("<script>parent.postMessage('read', '*')</script>private")
    (tmp_path / "private.js").write_text("document.title = 'read'")
    private = (tmp_path / "private").as_uri()
    markup = f"""<title>unread</title><script>onmessage = () => document.title = "read"</script>
        <script src="{private}.js"></script><iframe src="{private}.html"></iframe>
        <object data="{private}.html"></object><meta http-equiv="refresh" content="0;url={private}.html">"""
    with visit(site({"shop.example/index.html": markup}), quiet=0.3) as page:
        assert page(f"fetch('{private}.html').then(() => 'read', () => 'refused')") == "refused"
        assert page(f"open('{private}.html')?.location.href") in (None, "about:blank")
        page(f"location = '{private}.html'")
        page.settle()
        assert page("[location.href, document.title]") == ["https://shop.example/", "unread"]


def test_a_recorded_redirect_opens_no_file(visit, tmp_path):
    (tmp_path / "private.html").write_text("private")
    home = Response(200, (("content-type", "text/html"),), b"<script>location = '/away'</script>")
    away = Response(302, (("location", (tmp_path / "private.html").as_uri()),))
    addresses = map(Request, ["https://shop.example/", "https://shop.example/away"])
    write_har(tmp_path / "visit.har", zip(addresses, [home, away], strict=True))
    with pytest.raises(SourceError, match="not in the offline source"), visit(tmp_path / "visit.har"):
        pass


def test_a_browser_with_a_network_refuses_to_replay(site, live_chromium):
    source = open_source(site({"shop.example/index.html": "home"}))
    with pytest.raises(BrowserError, match="offline=True"):
        live_chromium.run(Tab.open(live_chromium, source))


def test_web_security_and_site_isolation_are_on(site, visit):
    folder = site(
        {"shop.example/index.html": '<iframe src="//ads.example/"></iframe>', "ads.example/index.html": "ad"}
    )
    with visit(folder) as page:
        assert page("document.querySelector('iframe').contentDocument") is None
        assert len(page.tab.sessions) == 2


@pytest.mark.parametrize("root", [False, True])
def test_the_sandbox_is_off_only_for_root(monkeypatch, root):
    monkeypatch.setattr(process, "is_root", lambda: root)
    assert ("--no-sandbox" in process.switches(offline=True, headed=False)) is root
