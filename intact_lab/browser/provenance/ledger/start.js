// What the wrappers can tell the ledger, and what Python can ask of it.

let taskIsOpen = false;

function atEndOfTask() {
  if (taskIsOpen) return;
  taskIsOpen = true;
  queueMicrotask(() => {
    taskIsOpen = false;
    calls.length = 0;
    forgetSignatures();
    sendCodeReports();
  });
}

let leaving = null;
let delegate = null;

/** Each gets the node or the text of a message, and the innermost call. */
const HEARD = {
  enter(subject) {
    flush();
    stirred();
    atEndOfTask();
    adoptSuccessors();
    if (subject) meet(subject, calls.at(-1));
    if (subject && isElement(subject) && tagOf(subject) === "template" && subject.content)
      reach(subject.content, subject);
    calls.push({
      subject,
      parent: subject && parentOf(subject),
      passed: [],
      states: statesOf(subject),
      used: false,
      trace: null,
    });
    return true;
  },
  pass(node, call) {
    meet(node, calls.at(-2));
    call.passed.push(node);
  },
  leave() {
    const call = (leaving = calls.pop());
    flush(call);
    compareStates(call.states, call);
    if (call.drawing) compareDrawing(call);
    noteAttributeNodes(call);
    call.subject = call.parent = call.passed = call.states = call.drawing = null;
    return call.used;
  },
  sign: (signature) => sign(leaving, signature),
  sample(text) {
    atEndOfTask();
    const [key, signature] = text.split("\0");
    if (key && ++tracedInTask > TRACED_ONE_BY_ONE.function) return;
    console.trace("sample", key, signature);
    return true;
  },
  carries: (text) => console.debug("carries", ...text.split("\0")),
  evaluates(signature) {
    console.trace("evaluates", signature);
    // Libraries also reach for it only to keep it, and must not answer for the next script's code.
    queueMicrotask(() => console.debug("evaluated"));
  },
  made(node, call) {
    // A custom element that is upgraded, and a table's existing head, were made before.
    if (node[WATCHED] || rootOf(node) !== node) return;
    watch(node);
    created(node, call);
  },
  copied(copy, call) {
    flush();
    copyHistories(call.passed[0] ?? call.subject, copy);
    HEARD.copy(copy, call);
  },
  cut(fragment, call) {
    flush();
    // Which text of the range each piece holds is not known, so each gets the past of all the texts.
    const texts = document.createTextNode("");
    eachBelow(call.passed[0], (node) => inherit(texts, node));
    eachBelow(fragment, (node) => (node[WATCHED] ? false : inherit(node, texts)));
    HEARD.copy(fragment, call);
  },
  copy(copy, call) {
    if (rootOf(copy) === copy) watch(copy);
    created(copy, call);
    eachBelow(
      copy,
      (node) =>
        void (isElement(node) && /^(input|textarea)$/.test(tagOf(node)) && (node[VALUE] = node.value)),
    );
  },
  reached: (root, { subject }) => reach(root, root.host ?? subject),
  draws: (_, call) => void (call.drawing = attributeValues(call.subject)),
  attached(root, call) {
    watchInner(root);
    // From now on the root decides how much of its host's content is shown.
    if (saysSomething(root.host)) record(root.host, newWrite("removed", call));
    revision++;
  },
  chosen: (button, call) => button.checked && changedField(button, "checked", call),
  opened: (doc) => typeOf(doc) === DOCUMENT_NODE && listenTo(doc),
  writing(markup, call) {
    call.writesMarkup = true;
    owe(call.subject, markup, call);
    parsings++;
  },
  mayHideRoots() {
    parsings++;
    conceals();
  },
  styled: noteStyle,
  code: (code, call) => reportCode(code, [call]),
  address: (url, call) => report(["address", url], [call]),
  listens(key, call) {
    const listeners = (call.subject[LISTENERS] ??= new Map());
    // Adding a listener again does nothing, so its first author stays.
    if (listeners.has(key) && !/^(window)?on /.test(key)) return;
    HEARD.stopsListening(key, call);
    listeners.set(key, newWrite("listens", call, key.slice(key.indexOf(" ") + 1)));
    call.used = true;
    revision++;
  },
  stopsListening(key, call) {
    const { subject } = call;
    const handler = `on${key.slice(key.indexOf(" ") + 1)}`;
    const maker = subject[LISTENERS]?.get(key)?.call;
    const isInline = key.startsWith("on ") && isElement(subject) && attributeOf(subject, handler) !== null;
    if (!maker && !isInline) return;
    subject[LISTENERS]?.delete(key);
    // Taking away another's listener changes what the element does.
    record(subject, newWrite("removed", call, handler, isInline ? null : maker));
    revision++;
  },
  delegate: (element) => void (delegate = element),
  delegated: (type) => void delegates.set(delegate, (delegates.get(delegate) ?? new Set()).add(type)),
};

function serve() {
  for (const name of Object.keys(HEARD).filter((name) => name in SAY)) {
    listen(channel, SAY[name], (event) => {
      const content = event.relatedTarget === undefined ? event.detail : event.relatedTarget;
      if (HEARD[name](content, calls.at(-1)) === true) event.preventDefault();
    });
  }
  listen(channel, SAY.join, ({ relatedTarget, detail }) => {
    adopt(relatedTarget, detail);
    console.debug("serves", detail);
  });
  globalThis.ledger = {
    judge,
    supplySheets: (sheets) => sheets.forEach(([href, text]) => supplySheet(href, text)),
    read: (key, limits) => (adoptSuccessors(), toJson(read(documents.get(key), limits))),
    document: (key) => documents.get(key),
    element: (key, number) =>
      documents.get(key)[NUMBERED].find((it) => it[NUMBER] === number && isConnected(it)),
    identify(node) {
      if (node[Symbol.toStringTag] === "CSSPseudoElement") node = node.element;
      const element = speakerOf(node) ?? speakerOf(parentOf(node));
      adoptSuccessors();
      return element && [...documents.values()].includes(documentOf(element)) ? numberOf(element) : 0;
    },
    reach: (root) => reach(root),
    quietFor: () => (adoptSuccessors(), performance.now() - lastChange) / 1000,
    scene: () => (adoptSuccessors(), scene()),
    revision: () => (adoptSuccessors(), revision),
  };
}

if (host === window) serve();
const key = crypto.getRandomValues(new Int32Array(1))[0];
channel.dispatchEvent(new MouseEvent(SAY.join, { relatedTarget: document, detail: key }));
console.trace("born", key, document.URL);
