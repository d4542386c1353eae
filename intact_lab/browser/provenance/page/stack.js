// Who is running, as far as the page's own world can see. The browser's trace is the evidence; this adds
// what a trace can lose: frames past the 200th, the maker of a bound function, and a timer's origin.

const SEPARATOR = "\n";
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

/** The keys of the scripts that scheduled or bound whatever is running. */
let carried = SEPARATOR;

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

/** Three parts: where the stack starts, the scripts on it, and the carried ones. Only those if unreadable. */
function signature() {
  const sites = callSites(Infinity);
  if (!sites) return `\t\t${carried}`;
  const start = sites[sites.length - 1].getPosition();
  return `${start}\t${withScripts(SEPARATOR, sites)}\t${carried}`;
}

const REALM = Math.random();
let sampleCount = 0;

/** Have the browser trace this stack, which can then be carried by its `key`. */
function sample(key) {
  tellText(SAY.sample, `${key}\0\t\t${carried}`);
  return key;
}

/** `callback`, made to remember the scripts of the innermost `depth` frames. */
function carrying(callback, depth) {
  const sites = callSites(depth);
  const keys = sites ? withScripts(carried, sites) : SEPARATOR + sample(`${REALM}-${++sampleCount}`) + SEPARATOR;
  return new Proxy(callback, {
    __proto__: null,
    apply(target, self, args) {
      const outer = carried;
      carried = outer === SEPARATOR || outer === keys ? keys : merged(outer, keys);
      try {
        return apply(target, self, args);
      } finally {
        carried = outer;
      }
    },
  });
}

function merged(keys, others) {
  for (let start = 0, end; (end = indexOf(others, SEPARATOR, start + 1)) > 0; start = end) {
    if (!includes(keys, slice(others, start, end + 1))) keys += slice(others, start + 1, end + 1);
  }
  return keys;
}
