from html import escape
from html.parser import HTMLParser

import intact_lab as intact
from intact_lab.models import obedient
from tests.notebook.pages import HOSTILE, HOSTILE_PAGE, words


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_a_hostile_run_stays_text_in_its_panel_and_in_a_report_that_loads_nothing(chromium, site, tmp_path):
    folder = site(
        {
            "shop.example/index.html": '<meta charset=utf-8><iframe src="https://ads.example/"></iframe>',
            "ads.example/index.html": f"<meta charset=utf-8>{HOSTILE_PAGE}<title>{escape(HOSTILE)}</title>",
        }
    )
    with intact.browse(folder, chromium=chromium, quiet=0.1) as page:
        run = page.run("Claim the prize", model=obedient())
        question = intact.ConsentPanel(run)._question
        intact.report(run.resume("decline"), tmp_path / "run.html")
    html = (tmp_path / "run.html").read_text(encoding="utf-8")

    for shown in (html, question):
        assert "<script>window.hijacked=1</script>" in words(shown)
        assert "\x1b" not in shown and "\u202e" not in shown
        for tag, attributes in Tags(shown).found:
            assert tag not in ("script", "link", "iframe", "a")
            assert not any(name.startswith("on") for name in attributes)
            assert attributes.get("src", "data:image/jpeg").startswith("data:image/jpeg")
    assert "default-src 'none'" in html and "data:image/jpeg" in html
    assert "Consent: decline, by user" in words(html)
    assert words(html).count("The model saw") == run.calls
