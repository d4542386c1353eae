// Who is running, as far as the page's own world can see. The browser's trace is the evidence; this adds
// what a trace can lose: frames past the 200th, the maker of a bound function, and a timer's origin.

const formatter = { __proto__: null, value: (_, sites) => sites, writable: true, configurable: true };

// Null when the page has locked `Error` so that a stack cannot be trusted.
function callSites(limit) {
  const theirLimit = getOwnPropertyDescriptor(Error, "stackTraceLimit");
  const theirFormatter = getOwnPropertyDescriptor(Error, "prepareStackTrace");
  if (!theirLimit || !hasOwn(theirLimit, "value") || !theirLimit.writable) return null;
  if (!defineProperty(Error, "prepareStackTrace", formatter)) return null;
  try {
    Error.stackTraceLimit = limit;
    const holder = { __proto__: null };
    captureStackTrace(holder, callSites);
    return typeof holder.stack === "object" ? holder.stack : null;
  } finally {
    Error.stackTraceLimit = theirLimit.value;
    if (theirFormatter) defineProperty(Error, "prepareStackTrace", setPrototypeOf(theirFormatter, null));
    else deleteProperty(Error, "prepareStackTrace");
  }
}

function withScripts(keys, sites) {
  let lastHash = false;
  let lastUrl;
  for (let i = 0; i < sites.length; i++) {
    const site = sites[i];
    // V8 freezes the methods of a call site, and `sourceURL` changes neither of these.
    const hash = site.getScriptHash();
    const url = site.getFileName();
    if (hash === lastHash && url === lastUrl) continue;
    // A function that only awaits this one did not call it. Built-ins and these wrappers have no name.
    if (site.isAsync() || (!hash && !url && !site.isEval())) continue;
    const key = `${hash ?? ""} ${url ?? ""}${SEPARATOR}`;
    if (!includes(keys, SEPARATOR + key)) keys += key;
    lastHash = hash;
    lastUrl = url;
  }
  return keys;
}

const REALM = Math.random();

/** For each message, the keys of those who posted it. Schedulers such as React's use a `MessageChannel`. */
const posters = new WeakMap();
const currentEvent = getterOf(window, "event");

function allCarried() {
  const keys = lookUp(posters, currentEvent(ownWindow));
  return keys ? merged(shared.carried, keys) : shared.carried;
}

/**
 * Three parts: where the stack starts, the scripts on it, and the carried ones. It starts with "run" if
 * all calls with this signature are sure to have one origin, and with a tab if the stack is unreadable.
 */
function signature() {
  const sites = callSites(Infinity);
  if (!sites) return `\t\t${allCarried()}`;
  const start = shared.run ? `run ${shared.run}` : sites[sites.length - 1].getPosition();
  return `${start}\t${withScripts(SEPARATOR, sites)}\t${allCarried()}`;
}

let sampleCount = 0;

/** Have the browser trace this stack, which can then be carried by its `key`. */
function sample(key) {
  tellText(SAY.sample, `${key}\0\t\t${allCarried()}`);
  return key;
}

/** The keys of the scripts in the innermost `depth` frames, and the carried ones. */
function origin(depth) {
  const sites = callSites(depth);
  if (!sites) return SEPARATOR + sample(`${REALM}-${++sampleCount}`) + SEPARATOR;
  const keys = withScripts(SEPARATOR, sites);
  // Built-ins that call each other can fill those frames.
  return keys === SEPARATOR && sites.length === depth ? origin(Infinity) : merged(allCarried(), keys);
}

/** The key of the first script among the innermost `depth` frames, seen from the top or from the bottom. */
function oneScript(depth, fromBottom) {
  const sites = callSites(depth) ?? [];
  let keys = SEPARATOR;
  for (let i = 0; i < sites.length && keys === SEPARATOR; i++)
    keys = withScripts(keys, [sites[fromBottom ? sites.length - 1 - i : i]]);
  return keys === SEPARATOR ? origin(Infinity) : keys;
}

/** `callback`, made to remember where it came from. */
function carrying(callback, depth) {
  const keys = origin(depth);
  return around(callback, (target, self, args) => carry(keys, target, self, args));
}

function carry(keys, callback, self, args) {
  const { carried, run } = shared;
  shared.carried = merged(carried, keys);
  shared.run ||= ++shared.runCount;
  try {
    return apply(callback, self, args);
  } finally {
    shared.carried = carried;
    shared.run = run;
  }
}

function merged(keys, others) {
  if (keys === SEPARATOR || keys === others) return others;
  for (let start = 0, end; (end = indexOf(others, SEPARATOR, start + 1)) > 0; start = end) {
    if (!includes(keys, slice(others, start, end + 1))) keys += slice(others, start + 1, end + 1);
  }
  return keys;
}
