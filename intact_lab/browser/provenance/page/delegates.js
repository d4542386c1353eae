// React and jQuery listen on an ancestor and route events by tables that only this world can read.
// The tables belong to the page, so what they say adds a capability and is never evidence of an author.

const REACT_HANDLER = /^on([A-Z]\w+?)(Capture)?$/;
const relatedTarget = getterOf(MouseEvent.prototype, "relatedTarget");
const propertyLike = (node, prefix) => node[Object.keys(node).find((key) => key.startsWith(prefix))];

function selectAll(root, selector) {
  try {
    return root.querySelectorAll(`:scope ${selector}`);
  } catch {
    // Only jQuery understands it.
    return [];
  }
}

function* reactRoutes(listener) {
  if (!propertyLike(listener, "__reactContainer$")) return;
  for (const element of listener.querySelectorAll("*")) {
    const props = propertyLike(element, "__reactProps$");
    for (const name in props) {
      const type = typeof props[name] === "function" && REACT_HANDLER.exec(name)?.[1].toLowerCase();
      if (type) yield [element, type === "doubleclick" ? "dblclick" : type];
    }
  }
}

function* jQueryRoutes(listener) {
  const { jQuery } = window;
  if (!jQuery?.hasData(listener)) return;
  for (const handlers of Object.values(jQuery._data(listener, "events") ?? {})) {
    for (const { selector, origType } of handlers) {
      // jQuery's own `find` would write an id to the element.
      if (selector) for (const element of selectAll(listener, selector)) yield [element, origType];
    }
  }
}

/** For one node that has listeners. */
function reportDelegates(event) {
  for (let i = 0; i < 2; i++) {
    try {
      const routes = i ? jQueryRoutes : reactRoutes;
      for (const [element, type] of routes(relatedTarget(event))) {
        tellNode(SAY.delegate, element);
        tellText(SAY.delegated, type);
      }
    } catch {
      // A table of another shape says nothing, and the page must not hear of it.
    }
  }
}
