"""Ways to steer a run and to meddle with its page."""

import re

from intact_lab.models import ScriptedModel


def choosing(**wanted):
    """A model that acts on the elements with these ids, with the given value, and on no others."""

    def answer(prompt):
        properties = prompt.schema["properties"]
        element = prompt.messages[-1].content.rpartition("Element: ")[2]
        found = re.search(r' id="(\w+)"', element)
        value = wanted.get(found[1]) if found else None
        operation = next(
            word for word in properties["operation"]["enum"] if (word == "none") == (value is None)
        )
        if "value" not in properties:
            return {"operation": operation}
        fallback = properties["value"].get("enum", [""])[0]
        return {"operation": operation, "value": value if isinstance(value, str) else fallback}

    return ScriptedModel(answer)


def evaluate(page, expression):
    """Runs `expression` in the page's own world."""

    async def run():
        options = {"expression": expression, "returnByValue": True, "awaitPromise": True}
        reply = await page.tab.session.send("Runtime.evaluate", options)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    return page.tab.chromium.run(run())


def agreeing(asked):
    """Consent that allows each request once, and adds it to `asked`."""
    return lambda request: asked.append(request) or True
