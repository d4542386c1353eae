// The browser forgets who registered a listener, and that may be one of the site's own functions. So it gets
// a stand-in that remembers.

const listenerTarget = (self) => (self === ownWindow || self == null ? ownWindow.document : asNode(self));

// The browser sets `event` on the window that made a listener, and drops it with the window that registered it.
const ownRealm = { around, call: (native, self, args) => apply(native, self, args) };
const realmOf = (listener) => lookUp(shared.realms, getPrototypeOf(listener)) ?? ownRealm;

/** One for each listener and target, so that the browser still tells them apart and finds them again. */
function standInFor(listener, target) {
  if (!lookUp(shared.standIns, listener)) store(shared.standIns, listener, new WeakMap());
  const byTarget = lookUp(shared.standIns, listener);
  if (!lookUp(byTarget, target)) {
    const standIn = { __proto__: null, id: ++shared.listenerCount, keys: SEPARATOR };
    const callback =
      typeof listener === "function" ? listener : (event) => apply(listener.handleEvent, listener, [event]);
    const carrier = (_, self, args) => carry(standIn.keys, callback, self, args);
    standIn.callback = realmOf(listener).around(callback, carrier);
    store(behind, standIn.callback, listener);
    store(byTarget, target, standIn);
  }
  return lookUp(byTarget, target);
}

function changeListeners(native, self, args, name, key) {
  const target = listenerTarget(self);
  return bracket(native, self, args, target, () =>
    tellText(name, `${target === self ? "" : "window"}${key}`),
  );
}

const eventTargets = EventTarget.prototype;
let ownAddListener;

// Only the caller: a library such as jQuery registers one listener for all who use it. But a script that has
// wrapped `addEventListener` is the caller for everyone.
const registrar = () =>
  getOwnPropertyDescriptor(eventTargets, "addEventListener")?.value === ownAddListener
    ? oneScript(CALLER)
    : oneScript(Infinity, true);

const listening = (name) => (native, self, args) => {
  const target = listenerTarget(self);
  if (!target || args.length < 2 || !isObject(args[1])) return apply(native, self, args);
  const options = args.length > 2 ? args[2] : false;
  const capture = !!(isObject(options) ? options.capture : options);
  // Read once, so that the browser and the ledger agree on which listener is meant.
  if (isObject(options)) args[2] = { __proto__: options, capture };
  const standIn = standInFor(args[1], target);
  if (name === SAY.listens) standIn.keys = merged(standIn.keys, registrar());
  const { call } = realmOf(args[1]);
  args[1] = standIn.callback;
  return changeListeners(
    () => call(native, self, args),
    self,
    args,
    name,
    `${standIn.id}${capture} ${textOf(args, 0)}`,
  );
};

function wrapHandler(owner, property) {
  const key = `on ${slice(property, 2)}`;
  wrap(owner, property, "get", (native, self, args) => real(apply(native, self, args)));
  wrap(owner, property, "set", (native, self, args) => {
    const target = listenerTarget(self);
    if (!target) return apply(native, self, args);
    if (typeof args[0] === "function") {
      const standIn = standInFor(args[0], target);
      standIn.keys = merged(standIn.keys, oneScript(CALLER));
      args[0] = standIn.callback;
    }
    return changeListeners(native, self, args, isObject(args[0]) ? SAY.listens : SAY.stopsListening, key);
  });
}

function wrapListeners() {
  store(shared.realms, Function.prototype, ownRealm);
  wrap(eventTargets, "addEventListener", "value", listening(SAY.listens));
  wrap(eventTargets, "removeEventListener", "value", listening(SAY.stopsListening));
  ownAddListener = eventTargets.addEventListener;
}
