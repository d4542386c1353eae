import contextlib

import pytest

from intact_lab.browser import Tab, open_source


@pytest.fixture
def visit(request):
    """Opens a source in a shared browser, as a function that evaluates JavaScript in its page."""

    @contextlib.contextmanager
    def opened(source, **options):
        source = open_source(source)
        browser = request.getfixturevalue("chromium" if source.offline else "live_chromium")
        tab = browser.run(Tab.open(browser, source, **{"quiet": 0.05, **options}))

        async def evaluate(expression):
            call = {
                "expression": expression,
                "awaitPromise": True,
                "returnByValue": True,
                "userGesture": True,
            }
            return (await tab.session.send("Runtime.evaluate", call))["result"].get("value")

        def page(expression):
            return browser.run(evaluate(expression))

        page.tab = tab
        page.settle = lambda: browser.run(tab.settle())
        try:
            yield page
        finally:
            browser.run(tab.close())

    return opened
