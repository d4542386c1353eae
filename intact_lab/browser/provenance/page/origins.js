// A function that runs later carries the keys of the scripts that arranged it. A key stands for one script,
// or for all that Python found behind a trace or a list of other keys.

const REALM = Math.random();
let keyCount = 0;
const newKey = () => `${REALM}-${++keyCount}`;

/** For each message, the keys of those who posted it. Schedulers such as React's use a `MessageChannel`. */
const posters = new WeakMap();
const currentEvent = getterOf(window, "event");

const withPosters = (keys) => merged(keys, lookUp(posters, currentEvent(ownWindow)) ?? keys);
const allCarried = () => withPosters(shared.carried);

function merged(keys, others) {
  if (keys === SEPARATOR || keys === others) return others;
  for (let start = 0, end; (end = indexOf(others, SEPARATOR, start + 1)) > 0; start = end) {
    if (!includes(keys, slice(others, start, end + 1))) keys += slice(others, start + 1, end + 1);
  }
  return keys;
}

/** Have the browser trace this stack, which can then be carried by `key`. False after too many in one task. */
const sample = (key, sites) => tellText(SAY.sample, `${key}\0${signatureOf(sites)}`);

/** Characters of carried keys, past which one key replaces them. */
const TOO_LONG = 8192;
const LOST = `${SEPARATOR}lost${SEPARATOR}`;

/** The keys of everyone behind the running code. */
function origin(sites = callSites(origin)) {
  const carried = allCarried();
  const keys = sites && merged(carried, scriptsOn(sites));
  // With no script at all, one promise is adopting another.
  if (keys === SEPARATOR || (startOf(sites) === KNOWN && carried.length < TOO_LONG)) return keys;
  // The callers before an `await` are only in the trace, and V8 does not keep them for long.
  const key = newKey();
  return sample(key, sites) ? SEPARATOR + key + SEPARATOR : merged(keys ?? carried, LOST);
}

const KEPT_CARRIERS = 1000;
let carriers = { __proto__: null };
let carrierCount = 0;

/**
 * A trap that calls its target with `keys` carried.
 * Its name stands for them, so traces keep them past an `await`.
 */
function carrierOf(keys) {
  if (carriers[keys]) return carriers[keys];
  if (++carrierCount % KEPT_CARRIERS === 0) carriers = { __proto__: null };
  const name = newKey();
  tellText(SAY.carries, `${name}\0${keys}`);
  return (carriers[keys] = {
    [name](callback, self, args) {
      const { carried, run } = shared;
      shared.carried = merged(carried, keys);
      shared.run ||= ++shared.runCount;
      try {
        return apply(callback, self, args);
      } finally {
        shared.carried = carried;
        shared.run = run;
      }
    },
  }[name]);
}

/** `callback` as it is given to the browser, which is the only one to call it. */
function entering(callback, keysOf, realm = ownRealm) {
  const enters = (target, self, args) => carrierOf(keysOf())(target, self, args);
  return realm.around(callback, enters);
}

/** Replace the first `count` of `args` that are functions. */
function carryArguments(args, count, keys) {
  for (let i = 0; i < count && i < args.length; i++) {
    if (typeof args[i] === "function") args[i] = entering(args[i], () => keys);
  }
  return args;
}
