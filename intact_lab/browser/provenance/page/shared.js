// Frames of one origin can call each other's functions and wrappers, so they keep one state.

const SEPARATOR = "\n";
const detailOf = getterOf(CustomEvent.prototype, "detail");

function hostsState() {
  const request = { __proto__: null };
  tellText(SAY.share, request);
  return request.state;
}

const shared = hostsState() ?? {
  __proto__: null,
  /** The keys of the scripts that scheduled, bound or registered whatever is running. */
  carried: SEPARATOR,
  /** Numbers the outermost carrying function that is running; 0 when there is none. */
  run: 0,
  runCount: 0,
  /** How many calls are under way that a script's wrapper has handed on unchanged. */
  relays: 0,
  /** Each view (`style`, `dataset`, `options`) or function that stands in for another object, and that object. */
  behind: new WeakMap(),
  /** For each listener and each of its targets, what the browser was given in its place. */
  standIns: new WeakMap(),
  listenerCount: 0,
  /** Each frame's `ownRealm`, by its `Function.prototype`. */
  realms: new WeakMap(),
};

if (host === window) channel.addEventListener(SAY.share, (event) => (detailOf(event).state = shared));
