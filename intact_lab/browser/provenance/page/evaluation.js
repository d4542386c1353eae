// Of code that is compiled from a string, the browser names only the frame that compiled it. A wrapper would
// take that place, and make every direct `eval` an indirect one. So the stack is traced just before.

function evaluates() {
  tellText(SAY.evaluates, signatureOf(callSites(evaluates)));
}

function watchEvaluation() {
  const original = getOwnPropertyDescriptor(window, "eval");
  defineProperty(window, "eval", {
    get: () => (evaluates(), original.value),
    set: (value) => defineProperty(ownWindow, "eval", { __proto__: null, ...original, value }),
  });
  // A proxy looks for its trap at each call. This one finds none, and so calls its target directly.
  const handler = Object.create(null, { apply: { get: evaluates }, construct: { get: evaluates } });
  for (const { constructor } of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    const value = new Proxy(constructor, handler);
    store(behind, value, constructor);
    defineProperty(constructor.prototype, "constructor", { value });
    if (constructor.name === "Function") window.Function = value;
    else setPrototypeOf(constructor, Function);
  }
  // Vue 2 knows `Function` by the name in its source text, which a proxy lacks.
  wrap(Function.prototype, "toString", "value", passThrough);
}
