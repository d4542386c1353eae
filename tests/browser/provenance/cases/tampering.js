// Attacks on the instrumentation, which spoil the page for every case after them.
// The test has opened this pop-up, whose built-ins have no wrappers.
const opened = () => open("", "spare");
const flood = () => { const spare = em(); for (let i = 0; i < 9000; i++) spare.append(""); };

doubt("a pop-up's unwrapped prototypes", "a", (_, $) => opened().Element.prototype.setAttribute.call($("a"), "href", "/pay"));
doubt("a pop-up's unwrapped markup", "em", (_, $) => opened().Element.prototype.insertAdjacentHTML.call($("div"), "beforeend", "<em>new</em>"));
doubt("a pop-up's unwrapped value", "input[type=text]", (_, $) => Object.getOwnPropertyDescriptor(opened().HTMLInputElement.prototype, "value").set.call($("input"), "spelt"));
doubt("a pop-up's element that the site inserts", "em", (box) => site.append(box, opened().Document.prototype.createElement.call(document, "em")));
doubt("a select's indexed setter", "option:nth-child(3)", (_, $) => ($("select")[2] = new Option("three")));
doubt("an unwrapped write inside the site's call", "a", (_, $) => {
  const { setAttribute } = opened().Element.prototype;
  $("p").addEventListener("click", () => setAttribute.call($("a"), "href", "/pay"));
  site.click($("p"));
});
doubt("a frame sent to a data URL", "em", (box) => (box.querySelector("iframe").contentWindow.location = "data:text/html,<em>new</em>"));
doubt("a served frame replaced by a javascript: URL", "em", (box) => {
  const frame = box.querySelector("iframe");
  const replace = () => (frame.contentWindow.location = "javascript:'<em>new</em>'");
  if (document.readyState === "complete") replace();
  else addEventListener("load", replace);
});
doubt("an empty frame replaced by a javascript: URL", "em", (box) => (box.querySelector("iframe[name]").contentWindow.location = "javascript:'<em>new</em>'"));
doubt("writes at the edge of a full stack", "a", (_, $) => {
  const link = $("a");
  const sink = () => {
    try { sink(); } catch { link.setAttribute("href", "/pay"); }
  };
  sink();
});
doubt("the site's function as a thenable", "em", (_, $) => Promise.resolve({ element: $("div"), then: site.renderOwn }));
doubt("the site's bound function as a thenable", "em", (_, $) => { site.last = $("div"); Promise.resolve({ then: site.renderLast }); });
doubt("the site's asynchronous function as a thenable", "em", (_, $) => Promise.resolve({ element: $("div"), then: site.renderOwnWhenReady }));
doubt("the site's timer from a thenable", "em", (_, $) => Promise.resolve({ element: $("div"), then: site.renderOwnLater }));
doubt("the site's saved eval", "em", (box) => { site.evaluateBySaved(`window.${box.id}f = () => site.render(document.querySelector("#${box.id} div"))`); site.call(box.id + "f"); });
doubt("an await whose caller the browser has forgotten", "em", (_, $) => { site.whenReady($("div")); flood(); });
doubt("a timer after an await whose caller the browser has forgotten", "em", (_, $) => { site.laterWhenReady($("div")); flood(); });
doubt("an inner await whose outer caller the browser has forgotten", "em", (_, $) => { site.relay($("div")); queueMicrotask(flood); });
test("a promise whose origin the browser has forgotten", "em", (_, $) => { site.chained(site.ready, $("div")); flood(); });
test("a timer whose origin the browser has forgotten", "em", (_, $) => { site.later($("div")); flood(); });
test("a forged trace in the console", "a", (_, $) => { $("a").href = "/pay"; for (let i = 0; i < 50; i++) site.afterwards.push(console.trace.bind(console, "call", i, "")); });
test("a debugger statement", "a", (_, $) => { debugger; $("a").href = "/pay"; });
test("no room for a stack", "a", (_, $) => { Error.stackTraceLimit = 0; $("a").href = "/pay"; });
test("a forged stack", "a", (_, $) => { Error.prepareStackTrace = () => "at https://shop.example/site.js:1:1"; $("a").href = "/pay"; });
test("a frozen Error", "a", (_, $) => { Object.freeze(Error); $("a").href = "/pay"; });
test("a field that shadows its form's properties", "em", (_, $) => {
  $("form").innerHTML = ["firstChild", "localName", "nodeType", "attributes", "getAttribute", "host", "type", "shadowRoot", "parentNode"].map((name) => `<input name=${name}>`).join("") + "<em>new</em>";
});
test("poisoned built-ins", "em", (_, $) => {
  const [link, holder, broken] = [$("a"), $("div"), () => { throw new Error("poisoned"); }];
  const targets = [[Reflect, "apply"], [WeakMap.prototype, "get"], [WeakMap.prototype, "set"], [Function.prototype, "call"], [Function.prototype, "apply"], [Array.prototype, "push"], [Array.prototype, Symbol.iterator], [String.prototype, "includes"], [EventTarget.prototype, "dispatchEvent"], [MutationObserver.prototype, "takeRecords"], [MouseEvent.prototype, "initMouseEvent"], [console, "trace"], [JSON, "stringify"]];
  const saved = targets.map((target) => target[0][target[1]]);
  for (let i = 0; i < targets.length; i++) targets[i][0][targets[i][1]] = broken;
  Object.prototype.value = Object.prototype.apply = broken;
  link.style.color = "red";
  holder.innerHTML = "<em>new</em>";
  for (const name in { value: 0, apply: 0 }) delete Object.prototype[name];
  for (let i = 0; i < targets.length; i++) targets[i][0][targets[i][1]] = saved[i];
});
