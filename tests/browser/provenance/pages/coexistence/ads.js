const kept = { eval, page: document.documentElement.outerHTML };
for (const [owner, name] of [
  [window, "fetch"],
  [XMLHttpRequest.prototype, "open"],
  [history, "pushState"],
  [EventTarget.prototype, "addEventListener"],
]) {
  const original = owner[name];
  owner[name] = function (...args) {
    return original.apply(this, args);
  };
}
new MutationObserver(() => document.body.innerText).observe(document, { subtree: true, childList: true });

onload = () => {
  document.querySelector("base").remove();
  unlabelled.labels[0].remove();
  relabelled.labels[0].htmlFor = "nobody";
  object.parentNode.remove();
  renamed.id = "other";
  choices.options[1].selected = true;
  deafened.onclick = () => {};
  deafened.onclick = null;
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = '@property --badge { syntax: "*"; inherits: true; initial-value: "Free"; }';
};
