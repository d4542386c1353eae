// The site's own functions, which anyone can call.
window.site = {
  ready: new Promise((resolve) => addEventListener("load", () => setTimeout(resolve))),
  render: (element) => (element.innerHTML = "<em>rendered</em>"),
  renderHere() { site.render(this); },
  View: class { handleEvent() { site.render(this.element); } },
  poll(element, steps) {
    const request = new XMLHttpRequest();
    request.open("GET", "data:,");
    request.onload = () => (steps ? site.poll(element, steps - 1) : site.render(element));
    request.send();
  },
  later: (element) => setTimeout(() => site.render(element)),
  post(element) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => site.render(element);
    port2.postMessage(0);
  },
  evaluate: (code) => eval(code),
  compile: (code, kind = Function) => new kind(code),
  savedEval: eval,
  evaluateBySaved: (code) => site.savedEval(code),
  // Helpers that keep their callers well away from the built-in.
  nested: (depth, then) => (depth ? site.nested(depth - 1, then) : then()),
  bind: (fn, ...args) => site.nested(10, () => fn.bind(null, ...args)),
  on: (target, type, fn) => site.nested(10, () => target.addEventListener(type, (event) => fn.call(target, event))),
  chained: (promise, element) => site.nested(10, () => promise.then(() => site.render(element))),
  async laterWhenReady(element) {
    await site.ready;
    site.later(element);
  },
  async listenWhenReady(target, element) {
    await site.ready;
    target.addEventListener("click", () => site.render(element));
  },
  async relay(element) {
    await null;
    await site.whenReady(element);
  },
  /** The site's own call, below, is the first to resume. */
  async queued(element, writes = 1) {
    await site.ready;
    while (writes--) site.render(element);
  },
  renderOwn() { site.render(this.element); },
  async renderOwnWhenReady() {
    await site.ready;
    site.render(this.element);
  },
  renderOwnLater() { site.later(this.element); },
  renderFirst: ([{ target }]) => site.render(target),
  runScript(code) {
    document.head.append(Object.assign(document.createElement("script"), { text: code }));
  },
  async whenReady(element) {
    await site.ready;
    site.render(element);
  },
  deep: (depth, then) => (depth ? site.deep(depth - 1, then) + 1 : then()),
  renderDeep: (element) => site.deep(400, () => site.render(element)),
  laterFromDeep: (element) => site.deep(400, () => site.later(element)),
  chain: (element, steps) => (steps ? Promise.resolve().then(() => site.chain(element, steps - 1)) : site.render(element)),
  async loop(element, steps) {
    while (steps--) await new Promise((resolve) => queueMicrotask(resolve));
    site.render(element);
  },
  async spin(element, steps) {
    while (steps--) await null;
    site.render(element);
  },
  /** With no third party on the stack, nor among its asynchronous parents. */
  afterwards: [],
  waiting: [],
  append: (parent, child) => site.afterwards.push(() => parent.append(child)),
  appendCopy: (parent, child) => site.afterwards.push(() => parent.append(child.cloneNode(true))),
  fill: (field, then) => site.afterwards.push(() => (field.value = "spelt"), then),
  extend: (element) => site.afterwards.push(() => (element.innerHTML += "<hr>")),
  click: (element) => site.afterwards.push(() => element.click()),
  ping: (target) => site.afterwards.push(() => target.dispatchEvent(new Event("ping"))),
  send: (port) => site.afterwards.push(() => port.postMessage(0)),
  call: (name) => site.afterwards.push(() => window[name]()),
};
addEventListener("load", () => setTimeout(() => site.afterwards.forEach((job) => job()), 20));
addEventListener("load", () => site.waiting.forEach(site.whenReady));
site.renderLast = (() => site.render(site.last)).bind(null);
site.queued(document.createElement("p"), 100);
customElements.define("site-card", class extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({ mode: "open" }).innerHTML = "<em>card</em>";
  }
});
