import os
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from intact_lab.browser import Request
from intact_lab.browser.folders import SAVED_PAGE_HOST
from intact_lab.browser.recording import Recording
from intact_lab.errors import BrowserError, IntactError
from intact_lab.gentree import GenTree
from intact_lab.studies import crawl, study_attribution
from intact_lab.studies.crawling import workers
from intact_lab.studies.crawling.crawler import _packed
from intact_lab.studies.crawling.visit import Job, visit
from tests.trees import tree_of

SHOP = {
    "shop.example/index.html": """<h1>Shop</h1><button id="buy">Buy</button><div id="slot"></div>
        <iframe src="//frame.example/ad.html"></iframe><script src="//tags.example/t.js"></script>""",
    "frame.example/ad.html": "<a href='/'>Advert</a>",
    "tags.example/t.js": """const tag = document.createElement('script');
        tag.src = '//chat.example/c.js'; document.head.append(tag)""",
    "chat.example/c.js": "slot.append(document.createElement('input')); buy.title = 'Now'",
}


def held(server, path):
    """Makes a page wait. Returns an event for its first request, and one that lets it be answered."""
    asked, released = threading.Event(), threading.Event()
    server.files[path] = lambda request: (asked.set(), released.wait(60), "<p>Late")[-1]
    return asked, released


def test_a_crawl_saves_trees_recordings_and_the_cause_of_each_failure(server, tmp_path):
    server.files["/"] = "<title>Home</title>"
    (tmp_path / "sites.csv").write_text(
        f"url;category\n{server.url()};News\n{server.url('/gone')};News\noops;\n"
    )
    crawl(tmp_path / "sites.csv", tmp_path / "out", har=True)
    (page,) = pd.read_parquet(tmp_path / "out/pages.parquet").itertuples()
    assert page.category == "News"
    assert len(GenTree.load(tmp_path / "out" / page.tree)) == page.elements
    causes = " ".join(pd.read_parquet(tmp_path / "out/failures.parquet")["cause"])
    assert "HTTP 404" in causes
    assert "Line 4 of sites.csv" in causes
    assert list(crawl(tmp_path / "out/recordings", tmp_path / "again")["pages"]["url"]) == [server.url()]


def test_a_slow_page_times_out_and_is_tried_again_later(server, tmp_path):
    _, released = held(server, "/")
    assert list(crawl([server.url()], tmp_path, timeout=0.5)["failures"]["cause"]) == [
        "Timed out after 0.5 s."
    ]
    released.set()
    study = crawl([server.url()], tmp_path)
    assert (len(study["pages"]), len(study["failures"])) == (1, 0)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_crawl_resumes_with_nothing_lost_or_doubled(server, tmp_path, stop):
    server.files |= {"/1": "<p>One", "/3": "<p>Three"}
    asked, released = held(server, "/2")
    urls = [server.url(f"/{number}") for number in "123"]
    (tmp_path / "sites.txt").write_text("\n".join(urls))
    command = [Path(sys.executable).with_name("intact"), "crawl", "sites.txt", "-o", "out", "--workers", "1"]
    with subprocess.Popen(command, cwd=tmp_path) as first:
        assert asked.wait(60)
        first.send_signal(stop)
        assert first.wait(15) != 0
    released.set()
    assert sorted(crawl(tmp_path / "sites.txt", tmp_path / "out")["pages"]["source"]) == urls
    assert Counter(request.path for request in server.requests) == {"/1": 1, "/2": 2, "/3": 1}
    assert len(list((tmp_path / "out/trees").iterdir())) == 3


def test_a_cluster_finishes_when_a_worker_is_killed(server, site, tmp_path):
    asked, released = held(server, "/")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:

        def kill_the_busy_worker():
            asked.wait(60)
            busy = next(address for address, tasks in client.processing().items() if tasks)
            os.kill(client.run(os.getpid)[busy], signal.SIGKILL)
            released.set()

        threading.Thread(target=kill_the_busy_worker).start()
        study = crawl([server.url(), site(SHOP)], tmp_path, scheduler=cluster.scheduler_address, workers=1)
    assert (len(study["pages"]), len(study["failures"]), len(server.requests)) == (2, 0, 2)


def test_a_job_for_another_machine_needs_none_of_this_ones_files(site):
    folder = site(SHOP)
    job = _packed(Job(str(folder), timeout=60, har=False))
    folder.rename(folder.with_name("moved"))
    assert {party.site for party in visit(job).census.third_parties} >= {"chat.example", "frame.example"}


def test_a_missing_browser_ends_the_crawl_and_blames_no_page(server, tmp_path, monkeypatch):
    monkeypatch.setenv("INTACT_CHROMIUM", "/no/browser")
    with pytest.raises(BrowserError, match="INTACT_CHROMIUM"):
        crawl([server.url()], tmp_path)
    assert not any(tmp_path.iterdir())


def test_attribution_tells_framed_created_and_modified_elements_apart(site, tmp_path):
    crawl(site(SHOP), tmp_path)
    study = study_attribution(tmp_path)
    origins = study["origins"].set_index("origin")["elements"].to_dict()
    assert origins == {"framed": 4, "created": 2, "modified": 1, "borrowed": 0}
    (page,) = study["pages"].itertuples()
    assert (page.gentree, page.browser, page.missed, page.unattributed) == (7, 4, 3, 0)
    capabilities = study["capabilities"].set_index("capability")
    assert capabilities.loc["text-accepting", "missed_share"] == 1
    assert capabilities.loc["navigating", "browser"] == 1
    assert "page → tags.example → chat.example" in list(study["chains"]["chain"])


def test_a_saved_tree_under_any_name_is_captured_once_and_again_when_it_changes(tmp_path):
    tree_of("<p>Home</p>").save(page := tmp_path / "home.bin")
    first = crawl(page, tmp_path / "out", har=True)["pages"]
    assert crawl(page, tmp_path / "out", har=True)["pages"].equals(first)
    tree_of("<p>Home</p><p>News</p>").save(page)
    os.utime(page, (0, 0))
    assert list(crawl(page, tmp_path / "out")["pages"]["elements"]) == [first["elements"][0] + 1]


def test_a_recording_that_is_older_than_its_source_is_made_again(tmp_path):
    (page := tmp_path / "home.html").write_text("<p>Before")
    crawl(page, tmp_path / "out", har=True)
    page.write_text("<p>After")
    crawl(page, tmp_path / "out")
    crawl(page, tmp_path / "out", har=True)
    (recording,) = (tmp_path / "out/recordings").iterdir()
    assert Recording(recording).respond(Request(f"https://{SAVED_PAGE_HOST}/home.html")).body == b"<p>After"


def test_a_saved_page_is_captured_again_when_its_files_change(tmp_path):
    (page := tmp_path / "home.html").write_text('<body><script src="home_files/a.js"></script>')
    (tmp_path / "home_files").mkdir()
    (script := tmp_path / "home_files/a.js").write_text("document.write('<p>One')")
    (before,) = crawl(page, tmp_path / "out")["pages"]["elements"]
    script.write_text("document.write('<p><p>')")
    assert list(crawl(page, tmp_path / "out")["pages"]["elements"]) == [before + 1]


def test_a_changed_source_that_fails_leaves_no_old_tree(tmp_path):
    tree_of("<p>Home</p>").save(page := tmp_path / "home.gentree")
    crawl(page, tmp_path / "out")
    page.write_text("damaged")
    assert len(crawl(page, tmp_path / "out")["failures"]) == 1
    assert not any((tmp_path / "out/trees").iterdir())


def test_a_bad_row_stays_a_failure_under_another_list_or_a_lower_limit(tmp_path):
    tree_of("<p>Home</p>").save(tmp_path / "a.gentree")
    (first := tmp_path / "first.txt").write_text("a.gentree\noops\n")
    (second := tmp_path / "second.txt").write_text("a.gentree\n")
    for sites, limit in (first, None), (second, None), (first, 1):
        assert list(crawl(sites, tmp_path / "out", limit=limit)["failures"]["source"]) == ["oops"]
    first.unlink()
    assert crawl(second, tmp_path / "out")["failures"].empty


def test_a_row_that_was_mended_is_no_longer_a_failure(tmp_path):
    for name in "ab":
        tree_of("<p>Home</p>").save(tmp_path / f"{name}.gentree")
    (tmp_path / "sites.txt").write_text("a.gentree\nbb.gentree\nhtps://shop.example\n")
    assert len(crawl(tmp_path / "sites.txt", tmp_path / "out")["failures"]) == 2
    (tmp_path / "sites.txt").write_text("a.gentree\nb.gentree\n")
    (tmp_path / "out/records/._a.page").write_bytes(b"\0\5\26\7")
    study = crawl(tmp_path / "sites.txt", tmp_path / "out")
    assert (len(study["pages"]), len(study["failures"])) == (2, 0)


@pytest.mark.parametrize("outputs", [(".", "."), ("out", "out"), ("first", "second")])
def test_a_crawl_does_not_take_its_own_output_for_more_pages(tmp_path, outputs):
    tree_of("<p>Home</p>").save(tmp_path / "news/home.gentree")
    for output in outputs:
        assert list(crawl(tmp_path, tmp_path / output)["pages"]["category"]) == ["news"]


@pytest.mark.parametrize(("lost", "cause"), [("scheduler", "went away"), ("workers", "has no workers")])
def test_a_cluster_that_is_lost_ends_the_crawl(server, tmp_path, monkeypatch, lost, cause):
    asked, released = held(server, "/")
    monkeypatch.setattr(workers, "PATIENCE", 1)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    dask, address = Path(sys.executable).with_name("dask"), f"tcp://127.0.0.1:{port}"
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    cluster = {
        "scheduler": subprocess.Popen([dask, "scheduler", "--port", str(port), *private]),
        "workers": subprocess.Popen([dask, "worker", address, "--no-nanny", *private]),
    }
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=60)
        threading.Thread(target=lambda: asked.wait(60) and cluster[lost].kill(), daemon=True).start()
        with pytest.raises(IntactError, match=cause):
            crawl([server.url()], tmp_path, scheduler=address)
    finally:
        released.set()
        for process in cluster.values():
            process.kill()
            process.wait()
