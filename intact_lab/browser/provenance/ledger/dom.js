// The files in this folder run in an isolated world: it shares the DOM with the page, and nothing else.

// A form's fields shadow its properties by name in every world, so these go through the prototypes.
function member(owner, name) {
  const { get, value } = Object.getOwnPropertyDescriptor(owner.prototype, name);
  return Function.prototype.call.bind(get ?? value);
}

const typeOf = member(Node, "nodeType");
const parentOf = member(Node, "parentNode");
const firstChildOf = member(Node, "firstChild");
const nextOf = member(Node, "nextSibling");
const rootOf = member(Node, "getRootNode");
const textOf = member(Node, "textContent");
const isConnected = member(Node, "isConnected");
const documentOf = member(Node, "ownerDocument");
const isEqual = member(Node, "isEqualNode");
const contains = member(Node, "contains");
const tagOf = member(Element, "localName");
const attributeNames = member(Element, "getAttributeNames");
const attributesOf = member(Element, "attributes");
const attributeOf = member(Element, "getAttribute");
const openShadowOf = member(Element, "shadowRoot");
const matches = member(Element, "matches");
const closest = member(Element, "closest");
const select = member(Element, "querySelector");
const selectAll = member(Element, "querySelectorAll");
const formFields = member(HTMLFormElement, "elements");
const listen = member(EventTarget, "addEventListener");

const { ELEMENT_NODE, ATTRIBUTE_NODE, TEXT_NODE, CDATA_SECTION_NODE, DOCUMENT_NODE, DOCUMENT_FRAGMENT_NODE } =
  Node;
const isElement = (node) => typeOf(node) === ELEMENT_NODE;
const isText = (node) => typeOf(node) === TEXT_NODE || typeOf(node) === CDATA_SECTION_NODE;
const hostOf = (node) => (typeOf(node) === DOCUMENT_FRAGMENT_NODE && node.host) || null;
const sizeOf = (doc) => Document.prototype.getElementsByTagName.call(doc, "*").length;
const isBlank = (text) => !/\S/.test(text);

/** The element that a child of `node` speaks for, if there is one. */
const speakerOf = (node) => (node && (isElement(node) ? node : hostOf(node))) || null;

const SHADOW = Symbol("shadow root");
const shadowOf = (element) => element[SHADOW] ?? openShadowOf(element);

/** Visit `top` and all below it, in shadow roots and templates too. Every node of a copy has its place. */
function eachBelow(top, visit) {
  const waiting = [top];
  for (let node; (node = waiting.pop());) {
    if (visit(node) === false) continue;
    for (let child = firstChildOf(node); child; child = nextOf(child)) waiting.push(child);
    if (!isElement(node)) continue;
    const inner = shadowOf(node) ?? (tagOf(node) === "template" && node.content);
    if (inner) waiting.push(inner);
  }
}

// JSON.stringify escapes only a surrogate that is alone, and no UTF-8 text can hold one.
function toJson(value) {
  const json = JSON.stringify(value);
  return json.includes("\\ud")
    ? json.replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape.length > 2 ? "\ufffd" : escape))
    : json;
}
