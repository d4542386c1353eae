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
    standIn.callback = entering(callback, () => withPosters(standIn.keys), realmOf(listener));
    store(behind, standIn.callback, listener);
    store(byTarget, target, standIn);
  }
  return lookUp(byTarget, target);
}

function changeListeners(native, self, args, name, key) {
  const target = listenerTarget(self);
  return bracket(
    () => apply(native, self, args),
    self,
    [],
    target,
    () => tellText(name, `${target === self ? "" : "window"}${key}`),
  );
}

const eventTargets = EventTarget.prototype;
const sourceOf = unbind(Function.prototype.toString);

// jQuery registers one listener for all who use it, so it is not the first user's.
function isJQuerys(listener) {
  const source = typeof listener === "function" ? sourceOf(listener) : "";
  return includes(source, ".event.triggered") || (source.length < 400 && includes(source, ".ready()"));
}

/** The stand-in, which now also carries whoever is registering it. */
function register(listener, target) {
  const standIn = standInFor(listener, target);
  const sites = callSites(register);
  const keys = sites && isJQuerys(listener) ? scriptsOn(sites) : "";
  const caller = slice(keys, 0, indexOf(keys, SEPARATOR, 1) + 1);
  standIn.keys = merged(standIn.keys, caller || origin(sites));
  return standIn;
}

const listening = (name) => (native, self, args) => {
  const node = listenerTarget(self);
  if (!isObject(node ?? self) || args.length < 2 || !isObject(args[1])) return apply(native, self, args);
  const standIn = (name === SAY.listens ? register : standInFor)(args[1], node ?? self);
  const { call } = realmOf(args[1]);
  args[1] = standIn.callback;
  if (!node) return call(native, self, args);
  const options = args.length > 2 ? args[2] : false;
  const capture = !!(isObject(options) ? options.capture : options);
  // Read once, so that the browser and the ledger agree on which listener is meant.
  if (isObject(options)) args[2] = { __proto__: options, capture };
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
  wrap(owner, property, "get", gettingHandler);
  wrap(owner, property, "set", (native, self, args) => {
    const node = listenerTarget(self);
    if (typeof args[0] === "function" && isObject(node ?? self))
      args[0] = register(args[0], node ?? self).callback;
    if (!node) return apply(native, self, args);
    return changeListeners(native, self, args, isObject(args[0]) ? SAY.listens : SAY.stopsListening, key);
  });
}

const gettingHandler = (native, self, args) => real(apply(native, self, args));

/** Besides nodes and the window. */
const WITH_HANDLERS = `AbortSignal Animation BroadcastChannel EventSource FileReader FontFaceSet IDBOpenDBRequest
  IDBRequest IDBTransaction MediaQueryList MessagePort WebSocket Worker XMLHttpRequest XMLHttpRequestEventTarget`;

function wrapListeners() {
  store(shared.realms, Function.prototype, ownRealm);
  const [adding, removing] = [listening(SAY.listens), listening(SAY.stopsListening)];
  wrap(eventTargets, "addEventListener", "value", adding);
  wrap(eventTargets, "removeEventListener", "value", removing);
  // These are the same list of listeners as that of its "change" event.
  for (const [name, trap] of Object.entries({ add: adding, remove: removing })) {
    wrap(MediaQueryList.prototype, `${name}Listener`, "value", (native, self, args) =>
      args.length
        ? trap((_, standIn) => apply(native, self, [standIn]), self, ["change", args[0]])
        : apply(native, self, args),
    );
  }
  for (const name of WITH_HANDLERS.split(/\s+/).filter((name) => name in window)) {
    const { prototype } = window[name];
    for (const key of Object.keys(prototype)) if (key.startsWith("on")) wrapHandler(prototype, key);
  }
}
