// The witness. One observer sees every change, whatever made it. A change belongs to the call that was under
// way; with none, it belongs to the parser or to nobody.

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const WATCHED = Symbol("the observer sees this node and all below it, wherever it goes");
const PLACED = Symbol("has been in a document");
const SEEN = Symbol("the last call that made this node");
const observer = new MutationObserver((records) => {
  backlog.push([records, null]);
  flush();
});

/** The calls under way, innermost last. */
const calls = [];
// Records wait here with their call, so that a stack overflow in this file loses none.
const backlog = [];
let lastChange = performance.now();
let revision = 0;

function watch(node) {
  if (node[WATCHED]) return;
  observer.observe(node, EVERYTHING);
  node[WATCHED] = true;
}

function flush(call = calls.at(-1)) {
  const records = observer.takeRecords();
  if (records.length) backlog.push([records, call]);
  for (; backlog.length; backlog.shift()) {
    const [records, call] = backlog[0];
    for (const change of records) account(change, call);
    if (records.some(isStir)) lastChange = performance.now();
    revision++;
  }
}

// An animation never ends, so it must not keep a page from settling.
const isStir = ({ target, attributeName }) => attributeName !== "style" && isConnected(target);

function account(change, running) {
  const { type, target } = change;
  if (running === PERSON) return;
  const call = running && explains(running, target, change) ? running : (parsingBatch(target) ?? NOBODY);
  if (type === "childList") changedChildren(target, change, call);
  else if (type === "characterData") changedText(target, call);
  else
    for (const each of [call, ...(call.isBatch ? mergersInto(target) : [])])
      changedAttribute(target, change, each);
}

const BY_THE_BROWSER = ["open", "nonce"];

// Other code can run inside a call, and an unwrapped write of its own must not pass for the call's.
function explains({ subject, parent, passed }, target, change) {
  if (target === subject) return true;
  if (!subject || typeOf(subject) === DOCUMENT_NODE || typeOf(subject) === ATTRIBUTE_NODE) return true;
  const { type, attributeName, addedNodes, removedNodes } = change;
  if (type === "attributes") return BY_THE_BROWSER.includes(attributeName);
  if (contains(subject, target) || target === parent || target === subject.content) return true;
  if (type === "characterData") return parentOf(target) === parent;
  return !addedNodes.length && (passed.includes(target) || passed.includes(removedNodes[0]));
}

function changedAttribute(element, { attributeName: name, attributeNamespace = null }, call) {
  // The browser itself opens and closes these for a person.
  if (call === NOBODY && name === "open" && /^(details|dialog)$/.test(tagOf(element))) return;
  record(element, newWrite("changed", call, name.toLowerCase()));
  if (element[TIES]?.[name])
    untie(element, name, rootOf(element), newWrite("removed", call, "", makersOf(element).at(-1)));
  noteTie(element, name);
  if (name === "type") notePassword(element);
  if (MAY_HOLD_CODE.test(name)) {
    const value = Element.prototype.getAttributeNS.call(element, attributeNamespace, name);
    if (value) noteAttribute(name, value, call);
  }
  if (tagOf(element) === "script") noteScript(element);
}

/** An attribute node brings the history of its value to the element that it is set on. */
function noteAttributeNodes(call) {
  const isAttribute = (node) => node && typeOf(node) === ATTRIBUTE_NODE;
  if (isAttribute(call.subject)) record(call.subject, newWrite("changed", call, call.subject.name));
  for (const node of call.passed)
    if (isAttribute(node) && node.ownerElement) inherit(node.ownerElement, node);
}

const attributeValues = (element) =>
  new Map(attributeNames(element).map((name) => [name, attributeOf(element, name)]));

// No observer is told when SVG's own objects, such as `href.baseVal`, change an attribute.
function compareDrawing(call) {
  for (const [name, value] of attributeValues(call.subject)) {
    if (call.drawing.get(name) !== value) changedAttribute(call.subject, { attributeName: name }, call);
  }
  revision++;
}

function changedText(text, call) {
  if (!isText(text)) return;
  for (const each of call.isBatch ? [call, ...creditors(text, call)] : [call]) {
    record(text, newWrite("text", each));
    spoke(parentOf(text), each);
  }
}

function spoke(parent, call) {
  const element = speakerOf(parent);
  if (!element) return;
  record(element, newWrite("text", call));
  if (tagOf(element) === "script") noteScript(element);
}

const SAYS_NOTHING = /^(script|style|link|meta|template|noscript)$/;
const holds = (element, selector) => matches(element, selector) || select(element, selector);
const saysSomething = (element) =>
  !SAYS_NOTHING.test(tagOf(element)) &&
  (!isBlank(textOf(element)) || holds(element, "option, [alt], [aria-label]"));

function removed(parent, child, call) {
  const loss = (detail = "") => newWrite("removed", call, detail, makersOf(child).at(-1));
  const blame = (element, detail) => record(element, loss(detail));
  untieAll(child, rootOf(parent), loss());
  for (const base of ["base[href]", "base[target]"]) if (holds(child, base)) blame(parent, base);
  if (saysSomething(child)) blame(parent);
  const form = closest(parent, "form");
  if (form && holds(child, "input, select, textarea")) blame(form);
}

// Indexing is several times quicker than a `NodeList`'s iterator.
function nodesIn(list) {
  const nodes = [];
  for (let i = 0, { length } = list; i < length; i++) nodes.push(list[i]);
  return nodes;
}

function changedChildren(parent, change, call) {
  const addedNodes = nodesIn(change.addedNodes);
  const removedNodes = nodesIn(change.removedNodes);
  const element = speakerOf(parent);
  for (const node of removedNodes) {
    watch(node);
    if (isConnected(parent)) node[PLACED] = true;
    if (isText(node) && !isBlank(node.data)) spoke(parent, call);
    else if (element && isElement(node)) removed(element, node, call);
  }
  if (removedNodes.length) keepReparsed(addedNodes, removedNodes);
  else if (!isConnected(parent)) grewApart(rootOf(parent));
  for (const node of addedNodes) {
    if (node[WATCHED]) placed(node, call);
    else if (call.isBatch || call.writesMarkup) parsed(node, call);
    else created(node, call);
    if (!element || !isText(node) || isBlank(node.data)) continue;
    inherit(element, node, "text");
    spoke(parent, call);
  }
}

const GROWTH = Symbol("how often a tree outside the document has been added to");

// A script may build all of an oversized page before it attaches any of it.
function grewApart(root) {
  root[GROWTH] = (root[GROWTH] ?? 0) + 1;
  if (root[GROWTH] % COUNT_EVERY) return;
  const owner = isElement(root) ? Element : DocumentFragment;
  console.debug("size", owner.prototype.querySelectorAll.call(root, "*").length);
}

// `innerHTML += more` makes new nodes that say what the old ones said.
function keepReparsed(added, removed) {
  let next = 0;
  for (const node of added) {
    if (next === removed.length || node[WATCHED] || !isEqual(node, removed[next])) continue;
    copyHistories(removed[next++], node);
  }
}

function placed(top, call) {
  const write = newWrite(top[PLACED] ? "moved" : "inserted", call);
  eachBelow(top, (node) => {
    record(node, write);
    if (isElement(node) && tagOf(node) === "script") noteScript(node);
  });
}

function created(top, call) {
  const write = newWrite("created", call);
  eachBelow(top, (node) => mark(node, write));
}

function mark(node, write) {
  if (typeOf(node) === DOCUMENT_FRAGMENT_NODE) watchInner(node);
  record(node, write);
  if (!isElement(node)) return;
  noteAttributes(node, write.call);
  notePassword(node);
  if (tagOf(node) === "script") noteScript(node);
}

// The browser builds an empty document inside whichever script first asks for it.
const isSkeleton = (node) =>
  isElement(node) && /^(html|head|body)$/.test(tagOf(node)) && !attributeNames(node).length;

/** The parser reports each node in turn, and by then those below it may be there too. */
function parsed(top, call) {
  const write = (call.creation ??= newWrite("created", call));
  const first = top[SEEN] !== call;
  if (first) {
    eachBelow(top, (node) => {
      if (node[SEEN] === call || (node !== top && node[WATCHED] && !hostOf(node))) return false;
      node[SEEN] = call;
      if (!(call.isBatch && isSkeleton(node))) mark(node, write);
    });
  }
  for (const creditor of creditors(top, call))
    if (creditor !== call) mark(top, newWrite("created", creditor));
}

function copyHistories(source, copy) {
  const originals = [];
  eachBelow(source, (node) => (hostOf(node) && !node.clonable ? false : void originals.push(node)));
  let next = 0;
  eachBelow(copy, (node) => {
    if (hostOf(node) && !node.clonable) return false;
    // A shallow copy has only the first; a root that is closed to us is missing from the copy.
    while (next < originals.length && typeOf(originals[next]) !== typeOf(node)) next++;
    if (next < originals.length) inherit(node, originals[next++]);
  });
}

function watchInner(root) {
  if (root[WATCHED]) return;
  watch(root);
  parsedDocumentOf(root)[PARSING]?.observer.observe(root, EVERYTHING);
  if (!root.host) return;
  root.host[SHADOW] = root;
  watchInput(root);
  watchStirs(root);
}

/** A shadow root or a template's content, whose markup came with its element's. */
function reach(root, element = root.host) {
  if (root[WATCHED]) return;
  watchInner(root);
  if (!element) return;
  const declarers = root.host?.[DECLARERS] ?? [];
  for (const call of [...makersOf(element), ...declarers]) created(root, call);
}

/**
 * Make sure that `node` is observed. If it never was, it came by a route that has no wrapper, or the `outer`
 * call is still making it, as when a custom element's constructor runs in a copy.
 */
function meet(node, outer = NOBODY) {
  const root = rootOf(node);
  if (root[WATCHED]) return;
  if (hostOf(root)) return reach(root);
  watch(root);
  if (isElement(root) || isText(root) || firstChildOf(root)) created(root, outer);
}
