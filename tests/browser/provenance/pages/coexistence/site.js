const done = (id) => (document.getElementById(id).textContent = "done");
function askFirst() {}

setTimeout(new Function("done('compiled')"));
setTimeout(done, 0, "timer");
Promise.resolve("promise").then(done);
fetch("/site.js").then(() => done("fetched"));
const request = new XMLHttpRequest();
request.open("GET", "/site.js");
request.onload = () => done("requested");
request.send();
document.addEventListener("DOMContentLoaded", () => done("ready"));
handled.click();
async function doneSoon(id) {
  await fetch("/site.js");
  for (let i = 0; i < 100; i++) done(id);
}
(async () => {
  await null;
  await doneSoon("awaited");
})();
clicked.click();
new ResizeObserver(() => done("observed")).observe(observed);
const channel = new BroadcastChannel("site");
channel.onmessage = () => done("messaged");
new BroadcastChannel("site").postMessage(0);

appended.appendChild(document.createElement("b")).id = "child";
done("child");
for (const link of [rewritten, decoy, document.getElementById("kept")]) link.setAttribute("href", "https://shop.example/cart");
spoilt.setAttribute("href", new URL("https://shop.example/cart"));
doubled.prepend("1");

customElements.define(
  "site-later",
  class Later extends HTMLElement {
    constructor() {
      super();
      doneSoon("constructed");
    }
  },
);
customElements.define(
  "site-card",
  class extends HTMLElement {
    connectedCallback() {
      done(this.id);
    }
  },
);
deafened.onclick = askFirst;
revealed.attributes.type.value = "text";

const results = [];
const spare = document.createElement("p");
spare.onclick = askFirst;
results.push(spare.onclick === askFirst);

let calls = 0;
const count = () => calls++;
for (let i = 0; i < 2; i++) spare.addEventListener("ping", count);
spare.dispatchEvent(new Event("ping"));
const frame = document.body.appendChild(document.createElement("iframe"));
const borrowed = frame.contentWindow.EventTarget.prototype;
borrowed.removeEventListener.call(spare, "ping", count);
spare.dispatchEvent(new Event("ping"));
results.push(calls);

const view = {
  handleEvent(given) {
    results.push(this === view, given === window.event);
  },
};
borrowed.addEventListener.call(spare, "pong", function () {
  results.push(this === spare && window.event.type === "pong");
});
spare.addEventListener("pong", view);
frame.remove();
spare.dispatchEvent(new Event("pong"));
listeners.textContent = results.join(" ");
