// A wrapper does not know what its call does. It brackets the call, and the ledger's observer sees the rest.

const { behind } = shared;
const views = new WeakMap();
const real = (value) => lookUp(behind, value) ?? value;

/**
 * Run `native` as one call on the node `subject`. `note(self, args, result)` tells the ledger what no
 * observer can see. A call that had an effect is signed while its callers are still on the stack.
 */
function bracket(native, self, args, subject, note) {
  if (!tellNode(SAY.enter, subject)) {
    if (isClosed(host)) return apply(native, self, args);
    // Only a full stack keeps the ledger from answering, and then the write must not happen unseen.
    throw new RangeError("Maximum call stack size exceeded");
  }
  try {
    for (let i = 0; i < args.length; i++) if (isNode(args[i])) tellNode(SAY.pass, args[i]);
    const result = apply(native, self, args);
    if (note) note(self, args, result);
    return result;
  } finally {
    if (tellNode(SAY.leave, null)) tellText(SAY.sign, signatureOf(callSites(bracket)));
  }
}

/** A proxy keeps the name, the length and the `[native code]` of the function that it stands for. */
function around(native, trap, constructing = construct) {
  const proxy = new Proxy(native, {
    __proto__: null,
    apply: trap,
    construct: (_, args, kind) => constructing(native, args, kind === proxy ? native : kind),
  });
  return proxy;
}

function wrap(owner, name, part, trap) {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.configurable) return;
  descriptor[part] = around(descriptor[part], trap);
  defineProperty(owner, name, descriptor);
}

const asNode = (self) => (isNode(self) ? self : null);

const bracketing = (subjectOf, note) => (native, self, args) => {
  self = real(self);
  return bracket(native, self, args, subjectOf(self), note);
};

// Named and indexed setters have no function to wrap, so the page gets a proxy of the whole object.
function viewOf(target, writing, reading = (value) => value) {
  let view = lookUp(views, target);
  if (view) return view;
  view = new Proxy(target, {
    __proto__: null,
    get: (_, key) => reading(get(target, key)),
    set: (_, key, value) => writing((it) => set(target, key, it), target, [value]),
    defineProperty: (_, key, descriptor) =>
      writing(() => defineProperty(target, key, descriptor), target, []),
    deleteProperty: (_, key) => writing(() => deleteProperty(target, key), target, []),
  });
  store(views, target, view);
  store(behind, view, target);
  return view;
}
