// The documents that this ledger serves: its own, and those of the same-origin frames below it.

const documents = new Map();
const PARSING = Symbol("sees a document's changes in batches, one for each task, until it is parsed");

function adopt(doc, key) {
  for (const [oldKey, old] of documents) if (!old.defaultView) documents.delete(oldKey);
  documents.set(key, doc);
  watch(doc);
  doc[PARSING] = { batch: null, observer: new MutationObserver(() => closeBatch(doc)) };
  doc[PARSING].observer.observe(doc, EVERYTHING);
  listenTo(doc);
  console.debug("serves", key);
}

/** Again after `document.open()`, which drops every listener. */
function listenTo(doc) {
  if (!doc.defaultView) return;
  watchInput(doc.defaultView);
  listen(doc.defaultView, "readystatechange", parsingEnded, true);
}

/** The stand-in for a call, for changes that the parser may have made. */
function parsingBatch(node) {
  const doc = documentOf(node) ?? node;
  const parsing = doc[PARSING];
  if (parsing) return (parsing.batch ??= { isBatch: true });
  // What a script wrote after `document.open()` may wait behind a script of its own.
  return doc.readyState === "loading" && doc[OWED]?.length ? { trace: doc[OWED].at(-1).calls[0].trace, writesMarkup: true } : null;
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
  doc[MAY_HIDE_ROOTS] = true;
}

const MAY_HIDE_ROOTS = Symbol("markup may have declared a closed shadow root since the last search");
