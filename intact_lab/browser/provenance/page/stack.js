// Who is running, as far as the page's own world can see. The browser's trace is the evidence; this adds
// what a trace can lose: frames past the 200th, and whether its first frame had a caller.

const formatter = { __proto__: null, value: (_, sites) => sites, writable: true, configurable: true };

// Innermost first. Null when the page has locked `Error` so that a stack cannot be trusted.
function callSites(below) {
  const theirLimit = getOwnPropertyDescriptor(Error, "stackTraceLimit");
  const theirFormatter = getOwnPropertyDescriptor(Error, "prepareStackTrace");
  if (!theirLimit || !hasOwn(theirLimit, "value") || !theirLimit.writable) return null;
  if (!defineProperty(Error, "prepareStackTrace", formatter)) return null;
  try {
    Error.stackTraceLimit = Infinity;
    const holder = { __proto__: null };
    captureStackTrace(holder, below);
    const sites = holder.stack;
    if (typeof sites !== "object") return null;
    // A function that only awaits this one did not call it.
    while (sites.length && sites[sites.length - 1].isAsync()) sites.length--;
    return sites;
  } finally {
    Error.stackTraceLimit = theirLimit.value;
    restore(Error, "prepareStackTrace", theirFormatter);
  }
}

// V8 freezes the methods of a call site, and `sourceURL` changes neither a script's hash nor its URL.
// Built-ins and these wrappers have neither, and built-ins have no lines.
const isNameless = (site) => !site.getScriptHash() && !site.getFileName() && !site.isEval();
const isOurs = (site, name) => isNameless(site) && site.getFunctionName() === name && !!site.getLineNumber();

/** The keys of the scripts on a stack. */
function scriptsOn(sites) {
  let keys = SEPARATOR;
  let lastHash = false;
  let lastUrl;
  for (let i = 0; i < sites.length; i++) {
    const site = sites[i];
    if (shared.relays && isOurs(site, "relayed"))
      while (i < sites.length && !isOurs(sites[i], "offered")) i++;
    const hash = site.getScriptHash();
    const url = site.getFileName();
    if ((hash === lastHash && url === lastUrl) || (!hash && !url && !site.isEval())) continue;
    const key = `${hash ?? ""} ${url ?? ""}${SEPARATOR}`;
    if (keys === SEPARATOR || !includes(keys, SEPARATOR + key)) keys += key;
    lastHash = hash;
    lastUrl = url;
  }
  return keys;
}

const KNOWN = "known";
const currentScript = getterOf(Document.prototype, "currentScript");
const addressOf = getterOf(Document.prototype, "URL");

/**
 * How a stack began. It is known if nobody else can be behind it: a callback that carries its origin, or a
 * script's top level. Any other function may be resuming from an `await` or serving as a thenable, so Python is
 * told where it starts.
 */
function startOf(sites) {
  if (!sites?.length) return "";
  const first = sites[sites.length - 1];
  if (isOurs(first, "enters")) return KNOWN;
  if (first.isConstructor()) return "constructor";
  const line = first.getEnclosingLineNumber();
  const column = first.getEnclosingColumnNumber();
  if (first.getFunctionName() || !first.isToplevel()) return `function ${line} ${column}`;
  const offset = line === first.getLineNumber() ? first.getPosition() - first.getColumnNumber() + column : -1;
  if ((line === 1 && column === 1) || offset === 0) return KNOWN;
  // Only Python knows where in its document an inline script starts.
  const isInline = offset < 0 && currentScript(document) && first.getFileName() === addressOf(document);
  return `${isInline ? "inline" : "function"} ${line} ${column}`;
}

/** Four parts: how the stack began, the run that it is part of, the scripts on it and the carried ones. */
const signatureOf = (sites) =>
  `${startOf(sites)}\t${shared.run}\t${sites ? scriptsOn(sites) : ""}\t${allCarried()}`;
