// Each probe returns something that must be the same with instrumentation as without.
const attempt = (probe) => {
  try {
    return probe();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const policy = trustedTypes.createPolicy("probe", { createHTML: (text) => text });
const fresh = (markup) =>
  Object.assign(document.body.appendChild(document.createElement("div")), {
    innerHTML: policy.createHTML(markup),
  }).firstChild;

const PROBES = {
  directEval() {
    const local = 41;
    return [eval("local + 1"), (0, eval)("typeof local"), window.eval === eval];
  },
  compiled() {
    const AsyncFunction = (async () => {}).constructor;
    class Callable extends Function {}
    return [
      Function.toString(),
      (() => {}).constructor === Function,
      Object.getPrototypeOf(AsyncFunction) === Function,
      attempt(() => [Function("a", "return a + 1")(1), `${new AsyncFunction("await 1")}`]),
      attempt(() => new Callable("") instanceof Callable),
    ];
  },
  reactions() {
    class Base extends HTMLElement {
      connectedCallback() {}
    }
    class Heir extends Base {
      disconnectedCallback() {}
    }
    const shape = () => JSON.stringify(Object.getOwnPropertyDescriptors(Heir.prototype));
    const before = shape();
    const refusal = attempt(() => customElements.define("invalid", Heir));
    customElements.define("x-heir", Heir);
    return [refusal, shape() === before];
  },
  otherListeners() {
    const [target, query, request] = [new EventTarget(), matchMedia("print"), new XMLHttpRequest()];
    let count = 0;
    const listener = () => count++;
    target.addEventListener("ping", listener);
    target.dispatchEvent(new Event("ping"));
    target.removeEventListener("ping", listener);
    target.dispatchEvent(new Event("ping"));
    query.addListener(listener);
    query.dispatchEvent(new Event("change"));
    query.removeEventListener("change", listener);
    query.dispatchEvent(new Event("change"));
    request.onload = listener;
    return [count, request.onload === listener];
  },
  globals: () => Object.getOwnPropertyNames(window).sort(),
  enumerableGlobals: () => Object.keys(window).sort(),
  markers: () =>
    [
      Reflect.ownKeys(fresh("<p>")),
      Reflect.ownKeys(document),
      Reflect.ownKeys(Error),
      Error.stackTraceLimit,
    ].map(String),
  functions: () =>
    [
      Node.prototype.appendChild,
      setTimeout,
      Image,
      Promise.prototype.then,
      function named(a, b) {}.bind(null, 1),
    ].map((fn) => [fn.name, fn.length, /\[native code\]/.test(fn)]),
  errors: () =>
    [
      () => document.body.appendChild(1),
      () => Node.prototype.appendChild.call({}),
      () => document.createElement(""),
      () => Image(),
      () => setTimeout(),
      () => addEventListener("x"),
      () => Function.prototype.bind.call(1),
    ].map(attempt),
  constructors() {
    class Note extends Text {}
    const Bound = class {
      constructor(n) {
        this.n = [n, new.target.name];
      }
    }.bind(null, 1);
    return [
      new Image() instanceof HTMLImageElement,
      new Option("a", "b").outerHTML,
      new Text("a").constructor === Text,
      new Note() instanceof Note,
      new Bound().n,
      new Bound() instanceof Bound,
      HTMLElement.prototype.constructor === HTMLElement,
      Object.getPrototypeOf(HTMLDivElement) === HTMLElement,
    ];
  },
  customElements() {
    const calls = [];
    fresh("<x-probe a=1>");
    customElements.define(
      "x-probe",
      class extends HTMLElement {
        static observedAttributes = ["a"];
        connectedCallback() {
          calls.push("connected");
        }
        attributeChangedCallback(...change) {
          calls.push(change);
        }
      },
    );
    document.body.append(document.createElement("x-probe"));
    document.querySelector("x-probe").setAttribute("a", 2);
    return [calls, attempt(() => new HTMLElement())];
  },
  views() {
    const { style, dataset } = fresh("<p style='top: 1px' data-a-b=c>");
    const { options } = fresh("<select><option>a<option id=b>b");
    const { baseVal } = fresh("<svg><g transform='scale(2)'>").firstChild.transform;
    style.setProperty("left", "2px");
    return [
      [...style],
      style.length,
      "top" in style,
      `${style}`,
      style instanceof CSSStyleDeclaration,
      { ...dataset },
      options.namedItem("b").text,
      [...options].length,
      baseVal.getItem(0).matrix.a,
      [...baseVal].length,
      document.body.style === document.body.style,
    ];
  },
  listeners() {
    const [target, seen] = [fresh("<p>"), []];
    const listener = { handleEvent: (event) => seen.push([event.eventPhase, window.event === event]) };
    target.addEventListener("ping", listener, {
      once: true,
      get passive() {
        return seen.push("passive") > 0;
      },
    });
    target.dispatchEvent(new Event("ping"));
    target.dispatchEvent(new Event("ping"));
    target.onclick = listener.handleEvent;
    return [seen, target.onclick === listener.handleEvent];
  },
  conversions() {
    let count = 0;
    fresh("<p>").setAttribute("a", { toString: () => `${++count}` });
    setTimeout({ toString: () => `${++count}` });
    return count;
  },
  async order() {
    const seen = [];
    const observer = new MutationObserver((records) => seen.push(records.length));
    observer.observe(document.body, { childList: true, attributes: true, subtree: true });
    Promise.resolve().then(() => seen.push("promise"));
    fresh("<p>").id = "a";
    queueMicrotask(() => seen.push("microtask"));
    seen.push(
      await new Promise((resolve) =>
        setTimeout(
          function (value) {
            resolve([value, this === window]);
          },
          0,
          "timer",
        ),
      ),
    );
    return seen;
  },
  trustedTypes() {
    const inner = document.body.appendChild(document.createElement("iframe")).contentDocument;
    inner.write(policy.createHTML("<b>written</b>"));
    inner.close();
    return inner.body.innerHTML;
  },
  markup: () => document.documentElement.outerHTML,
};

window.results = (async () => {
  const results = {};
  for (const name in PROBES) results[name] = await attempt(PROBES[name]);
  return results;
})();
