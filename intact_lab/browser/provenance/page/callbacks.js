// Functions that run after whoever arranged it has left the stack.

/** Our own frames, and then the caller's. */
const CALLER = 6;
/** Well under the number of asynchronous steps that a trace holds, so that a loop is seen near its start. */
const SAMPLE_EVERY = 8;
const scheduled = { __proto__: null };

function scheduling(depth, callbacks) {
  return (native, self, args) => {
    for (let i = 0; i < callbacks && i < args.length; i++) {
      if (typeof args[i] === "function") args[i] = carrying(args[i], depth);
    }
    const { carried } = shared;
    scheduled[carried] = (scheduled[carried] ?? 0) + 1;
    if (scheduled[carried] % SAMPLE_EVERY === 0) sample("");
    return apply(native, self, args);
  };
}

function followMessageChannels() {
  const ends = ["port1", "port2"].map((name) => getterOf(MessageChannel.prototype, name));
  const listen = unbind(EventTarget.prototype.addEventListener);
  const outboxes = new WeakMap();

  function connect(sender, receiver) {
    const outbox = { __proto__: null, keys: SEPARATOR, waiting: 0 };
    store(outboxes, sender, outbox);
    listen(receiver, "message", (event) => {
      if (!event.isTrusted) return;
      store(posters, event, outbox.keys);
      if (--outbox.waiting <= 0) outbox.keys = SEPARATOR;
    });
  }

  for (const name of ["port1", "port2"]) {
    wrap(MessageChannel.prototype, name, "get", (native, self, args) => {
      const port = apply(native, self, args);
      if (!lookUp(outboxes, port)) for (let i = 0; i < 2; i++) connect(ends[i](self), ends[1 - i](self));
      return port;
    });
  }
  wrap(MessagePort.prototype, "postMessage", "value", (native, self, args) => {
    apply(native, self, args);
    const outbox = lookUp(outboxes, self);
    if (!outbox) return;
    outbox.keys = merged(outbox.keys, origin(Infinity));
    outbox.waiting++;
  });
}

// A trace ends at the edge of its process, so the sender of a message from another one goes by its origin.
function followWindowMessages() {
  const senderOf = getterOf(MessageEvent.prototype, "origin");
  const { origin: own } = ownWindow;
  const note = (event) => {
    if (event.isTrusted && senderOf(event) !== own)
      store(posters, event, `${SEPARATOR}from ${senderOf(event)}${SEPARATOR}`);
  };
  ownWindow.addEventListener("message", note, true);
}

// A wrapper would make every direct `eval` an indirect one. A getter that returns the real function does not.
function watchEval() {
  const original = getOwnPropertyDescriptor(window, "eval");
  defineProperty(window, "eval", {
    get() {
      tellNode(SAY.evaluates, null);
      return original.value;
    },
    set: (value) => defineProperty(ownWindow, "eval", { __proto__: null, ...original, value }),
  });
}

function wrapCallbacks() {
  watchEval();
  followMessageChannels();
  followWindowMessages();
  wrap(XMLHttpRequest.prototype, "send", "value", scheduling(0, 0));
  const later = scheduling(Infinity, 1);
  for (const name of ["requestAnimationFrame", "requestIdleCallback", "queueMicrotask"]) {
    wrap(window, name, "value", later);
  }
  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, "value", (native, self, args) => {
      if (args.length === 0 || typeof args[0] === "function") return later(native, self, args);
      const code = textOf(args, 0);
      return bracket(native, self, args, null, () => tellText(SAY.code, code));
    });
  }
  wrap(Promise.prototype, "then", "value", scheduling(CALLER, 2));
  wrap(Function.prototype, "bind", "value", (native, self, args) =>
    apply(native, typeof self === "function" ? carrying(self, CALLER) : self, args),
  );
}
