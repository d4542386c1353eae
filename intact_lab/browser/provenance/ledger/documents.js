// The documents that this ledger serves: its own, and those of the same-origin frames below it.

/** The document of each frame, by the key that Python knows it by. */
const documents = new Map();
/** The windows of frames that still show their first, empty document, by key. */
const provisional = new Map();
/** How often markup that can declare a closed shadow root has been parsed. */
let parsings = 0;
const PARSING = Symbol("sees a document's changes in batches, one for each task, until it is parsed");

const TEMPLATES_OF = Symbol("on the inert document that holds another's templates");
const XHTML = "http://www.w3.org/1999/xhtml";

function parsedDocumentOf(node) {
  const doc = documentOf(node) ?? node;
  return doc[TEMPLATES_OF] ?? doc;
}

function adopt(doc, key) {
  for (const [oldKey, old] of documents)
    if (!old.defaultView && !provisional.has(oldKey)) documents.delete(oldKey);
  documents.set(key, doc);
  if (doc.URL === "about:blank") provisional.set(key, doc.defaultView);
  watch(doc);
  listenTo(doc);
  if (doc.readyState !== "loading" && doc.documentElement) return;
  doc[PARSING] = { batch: null, observer: new MutationObserver(() => closeBatch(doc)) };
  doc[PARSING].observer.observe(doc, EVERYTHING);
  doc.createElementNS(XHTML, "template").content.ownerDocument[TEMPLATES_OF] = doc;
}

// An empty document hands its window to a same-origin successor, and our programs are not run again.
// The wrappers are still there, so until the next call only the parser can have written to it.
function adoptSuccessors() {
  for (const [key, view] of provisional) {
    const old = documents.get(key);
    if (old.defaultView) continue;
    provisional.delete(key);
    if (view.closed || !Object.getPrototypeOf(view) || view.document[WATCHED]) continue;
    const doc = view.document;
    created(doc, { isBatch: true, trace: takeTrace("markup") });
    parsings++;
    adopt(doc, key);
    revision++;
    console.debug("succeeds", key);
  }
}

/** Again after `document.open()`, which drops every listener. */
function listenTo(doc) {
  if (!doc.defaultView) return;
  watchInput(doc.defaultView);
  watchStirs(doc.defaultView);
  listen(doc.defaultView, "readystatechange", parsingEnded, true);
  listen(doc, "load", resourceLoaded, true);
}

// A stylesheet or an image changes the page without changing its DOM.
const resourceLoaded = () => void revision++;

/** The stand-in for a call, for changes that the parser may have made. */
function parsingBatch(node) {
  const doc = parsedDocumentOf(node);
  const parsing = doc[PARSING];
  if (parsing) return (parsing.batch ??= { isBatch: true });
  // What a script wrote after `document.open()` may wait behind a script of its own.
  return doc.readyState === "loading" && doc[OWED]?.length
    ? { trace: doc[OWED].at(-1).calls[0].trace, writesMarkup: true }
    : null;
}

// In an observer's callback, a trace shows what made the first change: a script, or nothing for the parser.
function closeBatch(doc) {
  flush();
  const parsing = doc[PARSING];
  if (parsing?.batch) parsing.batch.trace = takeTrace("batch");
  if (parsing) parsing.batch = null;
  sendCodeReports();
}

function parsingEnded({ target: doc, isTrusted }) {
  if (!isTrusted || doc.readyState === "loading" || !doc[PARSING]) return;
  if (calls.length) flush();
  closeBatch(doc);
  doc[PARSING].observer.disconnect();
  doc[PARSING] = null;
  parsings++;
}
