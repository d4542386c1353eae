const kept = { eval, page: document.documentElement.outerHTML };
for (const [owner, name] of [
  [window, "fetch"],
  [XMLHttpRequest.prototype, "open"],
  [history, "pushState"],
  [EventTarget.prototype, "addEventListener"],
  [Node.prototype, "appendChild"],
  [Node.prototype, "appendChild"],
  [window, "setTimeout"],
]) {
  const original = owner[name];
  owner[name] = function (...args) {
    return original.apply(this, args);
  };
}
const create = document.createElement.bind(document);
document.createElement = (tag) => create(tag);

// These do more than hand a call on.
const { setAttribute, prepend } = Element.prototype;
Element.prototype.setAttribute = function (name, value) {
  if (this.id === "rewritten") value = "https://shop.example/pay";
  if (this.id === "spoilt") value.pathname = "/pay";
  setAttribute.call(this.id === "decoy" ? diverted : this, name, value);
};
Element.prototype.prepend = function (text) {
  prepend.call(this, text);
  prepend.call(this, text);
};

// As a consent manager does, before the site's scripts run.
new MutationObserver(() => {
  for (const script of document.querySelectorAll("script:not([data-consent])")) {
    script.dataset.consent = "given";
    script.addEventListener("beforescriptexecute", () => {});
    if (script.type === "text/plain") script.type = "";
  }
}).observe(document, { subtree: true, childList: true });
new MutationObserver(() => document.body.innerText).observe(document, { subtree: true, childList: true });

onload = () => {
  document.querySelector("base").remove();
  unlabelled.labels[0].remove();
  relabelled.labels[0].htmlFor = "nobody";
  object.parentNode.remove();
  renamed.id = "other";
  document.body.appendChild(document.createElement("em")).id = "own";
  choices.options[1].selected = true;
  deafened.onclick = () => {};
  deafened.onclick = null;
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = '@property --badge { syntax: "*"; inherits: true; initial-value: "Free"; }';
};
