// A script that wraps an API is on the stack of everyone's calls. If it hands a call on unchanged, it had no
// part in it. So its wrapper gets one of ours around it, and stacks are read without the frames from `relayed`
// up to `offered`.

const RELAYED = [
  [Node.prototype, "appendChild insertBefore removeChild replaceChild"],
  [Element.prototype, "append prepend setAttribute"],
  [Document.prototype, "createElement"],
  [EventTarget.prototype, "addEventListener removeEventListener"],
  [window, "setTimeout setInterval requestAnimationFrame"],
];

const argument = (args, i) => (i < args.length ? args[i] : undefined);

function isUnchanged({ offer, takesObjects }, self, args) {
  if (!offer || (offer.self ?? ownWindow) !== (self ?? ownWindow)) return false;
  for (let i = 0; i < args.length || i < offer.args.length; i++) {
    const value = argument(args, i);
    if (value !== argument(offer.args, i)) return false;
    // The wrapper could have changed what is in it.
    if (typeof value === "object" && value !== null && !takesObjects && !isNode(value)) return false;
  }
  return true;
}

function offered(wrapper, self, args, api) {
  const { offer } = api;
  api.offer = { __proto__: null, self, args, carried: shared.carried };
  try {
    return apply(wrapper, self, args);
  } finally {
    api.offer = offer;
  }
}

function relayed(call, target, self, args, api) {
  const { carried } = shared;
  shared.carried = api.offer.carried;
  // A second call is the wrapper's own.
  api.offer = null;
  shared.relays++;
  try {
    return call(target, self, args, api);
  } finally {
    shared.relays--;
    shared.carried = carried;
  }
}

const relaying = (api, call) => (target, self, args) =>
  isUnchanged(api, self, args) ? relayed(call, target, self, args, api) : call(target, self, args, api);

/** The places where a script may put its wrapper. */
const slots = [];
const relayers = new WeakMap();

function surroundWrappers() {
  for (let i = 0; i < slots.length; i++) {
    const { owner, name, api } = slots[i];
    const found = getOwnPropertyDescriptor(owner, name);
    if (!found || !hasOwn(found, "value") || typeof found.value !== "function") continue;
    if (lookUp(relayers, found.value)) continue;
    const value = around(found.value, relaying(api, offered));
    store(relayers, value, true);
    store(behind, value, found.value);
    defineProperty(owner, name, { __proto__: null, value });
    api.handler.apply ??= relaying(api, apply);
  }
}

function wrapRelays() {
  for (const [holder, names] of RELAYED) {
    for (const name of names.split(" ")) {
      // With no trap until it is needed, it adds no frame to any stack.
      const api = { offer: null, handler: { __proto__: null }, takesObjects: holder === eventTargets };
      store(relayers, (holder[name] = new Proxy(holder[name], api.handler)), true);
      for (const owner of new Set([holder, document, window]))
        if (name in owner) slots.push({ owner, name, api });
    }
  }
}
