// A node's history is an immutable list of writes, so that nodes with the same past share one.

const HISTORY = Symbol("history");
const SHORT = 12;

/** `maker` is, for a removal, the call that created the child or added the listener. */
const newWrite = (kind, call, detail = "", maker = null) => ({
  kind,
  call,
  detail,
  maker,
  from: 0,
  to: null,
});

/** Often enough that Python hears of an oversized page while it is still being built. */
const COUNT_EVERY = 20_000;
let recorded = 0;

function record(node, write) {
  if (++recorded % COUNT_EVERY === 0) console.debug("size", sizeOf(documentOf(node) ?? node));
  const before = node[HISTORY];
  write.call.used = true;
  if (write.from !== before) {
    const last = before?.write;
    if (last?.call === write.call && last.kind === write.kind && last.detail === write.detail && !write.maker)
      return;
    const history = { write, before, length: (before?.length ?? 0) + 1, limit: before?.limit ?? SHORT };
    write.from = before;
    write.to = history.length > history.limit ? compacted(history) : history;
  }
  node[HISTORY] = write.to;
}

/** Oldest first. */
function writesOf(history) {
  const writes = [];
  for (; history; history = history.before) writes.push(history.write);
  return writes.reverse();
}

const keyOf = ({ kind, call, detail, maker }) =>
  `${kind} ${referenceOf(call)} ${maker ? referenceOf(maker) : ""} ${detail}`;

// Keeps a page that changes for ever in bounded memory.
function compacted(history) {
  const distinct = new Map();
  for (const write of writesOf(history)) {
    // A call that is still under way has no reference yet.
    const key = write.call.trace ? keyOf(write) : write;
    if (!distinct.has(key)) distinct.set(key, newWrite(write.kind, write.call, write.detail, write.maker));
  }
  const limit = distinct.size * 2 + SHORT;
  let before;
  for (const write of distinct.values()) before = { write, before, length: (before?.length ?? 0) + 1, limit };
  return before;
}

/** Add the writes of `source` to those of `node`, each as the kind `as` if that is given. */
function inherit(node, source, as) {
  if (!as && !node[HISTORY]) node[HISTORY] = source[HISTORY];
  else
    for (const { kind, call, detail, maker } of writesOf(source[HISTORY])) {
      record(node, as ? newWrite(as, call) : newWrite(kind, call, detail, maker));
    }
}

const makersOf = (node) =>
  writesOf(node[HISTORY])
    .filter(({ kind }) => kind === "created")
    .map(({ call }) => call);
