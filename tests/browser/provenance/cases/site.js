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
  call: (name) => site.afterwards.push(() => window[name]()),
};
addEventListener("load", () => setTimeout(() => site.afterwards.forEach((job) => job()), 20));
addEventListener("load", () => site.waiting.forEach(site.whenReady));
customElements.define("site-card", class extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({ mode: "open" }).innerHTML = "<em>card</em>";
  }
});
