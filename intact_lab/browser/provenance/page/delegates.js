// React and jQuery listen on an ancestor and route events by tables that only this world can read.
// The tables belong to the page, so what they say adds a capability and is never evidence of an author.

const REACT_HANDLER = /^on([A-Z]\w+?)(Capture)?$/;
const selectAll = unbind(Document.prototype.querySelectorAll);

function* reactRoutes(elements) {
  for (const element of elements) {
    const props = element[Object.keys(element).find((key) => key.startsWith("__reactProps$"))];
    for (const name in props) {
      const type = typeof props[name] === "function" && REACT_HANDLER.exec(name)?.[1].toLowerCase();
      if (type) yield [element, type === "doubleclick" ? "dblclick" : type];
    }
  }
}

function* jQueryRoutes(elements) {
  const { jQuery } = window;
  if (!jQuery?._data) return;
  for (const ancestor of [document, ...elements]) {
    if (!jQuery.hasData(ancestor)) continue;
    for (const handlers of Object.values(jQuery._data(ancestor, "events") ?? {})) {
      for (const { selector, origType } of handlers) {
        if (selector) for (const element of jQuery(ancestor).find(selector).get()) yield [element, origType];
      }
    }
  }
}

function reportDelegates() {
  const elements = selectAll(document, "*");
  for (const routes of [reactRoutes, jQueryRoutes]) {
    try {
      for (const [element, type] of routes(elements)) {
        tellNode(SAY.delegate, element);
        tellText(SAY.delegated, type);
      }
    } catch {
      // A table of another shape says nothing, and the page must not hear of it.
    }
  }
}
