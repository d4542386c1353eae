// Functions that run after whoever arranged it has left the stack.

/** Well under the number of asynchronous steps that a trace holds, so that a loop is seen near its start. */
const SAMPLE_EVERY = 8;
const scheduled = new WeakMap();

const scheduling = (callbacks) =>
  function schedules(native, self, args) {
    const sites = callSites(schedules);
    const keys = origin(sites);
    if (keys === SEPARATOR) return apply(native, self, args);
    const carrier = carrierOf(keys);
    const count = (lookUp(scheduled, carrier) ?? 0) + 1;
    store(scheduled, carrier, count);
    if (count % SAMPLE_EVERY === 0) sample("", sites);
    return apply(native, self, carryArguments(args, callbacks, keys));
  };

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
    outbox.keys = merged(outbox.keys, origin());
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

const REACTIONS = [
  "connected",
  "disconnected",
  "adopted",
  "attributeChanged",
  "formAssociated",
  "formReset",
].map((name) => `${name}Callback`);

// The browser reads an element's callbacks once, so they are replaced only for that moment.
function defining(native, self, args) {
  const prototype = args.length > 1 && isObject(args[1]) && args[1].prototype;
  if (!isObject(prototype)) return apply(native, self, args);
  const keys = origin();
  const own = { __proto__: null };
  for (let i = 0; i < REACTIONS.length; i++) {
    const name = REACTIONS[i];
    const before = getOwnPropertyDescriptor(prototype, name);
    const get = () => {
      delete own[name];
      restore(prototype, name, before);
      return carryArguments([prototype[name]], 1, keys)[0];
    };
    if (name in prototype && defineProperty(prototype, name, { __proto__: null, get, configurable: true }))
      own[name] = before;
  }
  try {
    return apply(native, self, args);
  } finally {
    for (const name in own) restore(prototype, name, own[name]);
  }
}

/** Where a callback is the first argument. What is not here is traced as far as the browser can. */
const CALLS_BACK = {
  window: "requestAnimationFrame requestIdleCallback queueMicrotask",
  Scheduler: "postTask",
  Document: "startViewTransition",
  HTMLCanvasElement: "toBlob",
};
const OBSERVERS = ["Mutation", "Resize", "Intersection", "Performance"];

function wrapCallbacks() {
  followMessageChannels();
  followWindowMessages();
  wrap(XMLHttpRequest.prototype, "send", "value", scheduling(0));
  const later = scheduling(1);
  for (const [owner, names] of Object.entries(CALLS_BACK)) {
    for (const name of names.split(" ")) wrap(window[owner].prototype ?? window, name, "value", later);
  }
  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, "value", (native, self, args) => {
      if (args.length === 0 || typeof args[0] === "function") return later(native, self, args);
      const code = textOf(args, 0);
      return bracket(native, self, args, null, () => tellText(SAY.code, code));
    });
  }
  for (const kind of OBSERVERS) {
    wrapConstructor(`${kind}Observer`, (native, args, heir) =>
      construct(native, carryArguments(args, 1, origin()), heir),
    );
  }
  window.WebKitMutationObserver = MutationObserver;
  wrap(CustomElementRegistry.prototype, "define", "value", defining);
  wrap(Promise.prototype, "then", "value", scheduling(2));
  wrap(Function.prototype, "bind", "value", (native, self, args) =>
    apply(native, typeof self === "function" ? around(self, carrierOf(origin())) : self, args),
  );
}
