// Wraps every setter and every method, bar the readers, of each interface that can reach a node.

const NODE_INTERFACES =
  /^(Node|Element|Attr|CharacterData|Text|Document(Fragment|Type)?|ShadowRoot|(HTML|SVG|MathML)\w*Element)$/;
const OTHER_INTERFACES =
  /^(Range|Selection|DOM(TokenList|Parser|Implementation)|NamedNodeMap|XSLTProcessor|HTMLCollection)$/;
const STYLE_INTERFACES =
  /^(CSSStyleSheet|CSS(Style|Grouping)Rule|CSSStyle(Declaration|Properties)|StylePropertyMap)$/;
const READERS =
  /^(get|has|is|query|compare|lookup|check|element|scroll|createSVG|create(Event|Range|Tree|NodeIt))|^(contains|closest|matches|item|namedItem|focus|blur|animate|toString|forEach|keys|values|entries)$/;
const MAKERS = /^(create|parse|transformTo)/;

const tellIfNode = (name) => (_self, _args, result) => isNode(result) && tellNode(name, result);
const made = tellIfNode(SAY.made);
const copied = tellIfNode(SAY.copied);

const NOTES = {
  __proto__: null,
  attachShadow: tellIfNode(SAY.attached),
  cloneNode: copied,
  importNode: copied,
  splitText: copied,
  cloneContents: cut,
  extractContents: cut,
  open: (self) => tellNode(SAY.opened, self),
  setHTMLUnsafe: () => tellNode(SAY.mayHideRoots, null),
};

function madeUnsafely(self, args, result) {
  made(self, args, result);
  NOTES.setHTMLUnsafe();
}

const commonAncestor = getterOf(Range.prototype, "commonAncestorContainer");
function cut(range, _, fragment) {
  tellNode(SAY.pass, commonAncestor(range));
  tellNode(SAY.cut, fragment);
}

const parentRule = getterOf(CSSStyleDeclaration.prototype, "parentRule");
const ruleText = getterOf(CSSRule.prototype, "cssText");

function ruleOf(self) {
  try {
    return parentRule(self);
  } catch {
    return self;
  }
}

// A stylesheet cannot be passed between worlds, so the ledger gets the text that was written to it.
function styled(self, args) {
  const rule = ruleOf(self);
  if (!rule) return;
  try {
    tellText(SAY.styled, ruleText(rule));
  } catch {
    // Not a rule, so a sheet.
  }
  if (typeof args[0] === "string") {
    tellText(SAY.styled, args.length > 1 && typeof args[1] === "string" ? `${args[0]}{${args[1]}}` : args[0]);
  }
}

const collectionItem = unbind(HTMLCollection.prototype.item);
const listItem = unbind(NodeList.prototype.item);
const nobody = () => null;
const closest = unbind(Element.prototype.closest);
const selectOf = (options) => collectionItem(options, 0) && closest(collectionItem(options, 0), "select");
const checkedButtons = (buttons) => {
  for (let i = 0, button; (button = listItem(buttons, i)); i++) tellNode(SAY.chosen, button);
};

const passThrough = (native, self, args) => apply(native, real(self), args);

function wrapInterface(name, subjectOf, note) {
  const { prototype } = window[name];
  const viewed = /^(CSSStyle(Declaration|Properties)|HTML(Options)?Collection)$/.test(name);
  const writing = bracketing(subjectOf, note);
  for (const key of Object.getOwnPropertyNames(prototype)) {
    const descriptor = getOwnPropertyDescriptor(prototype, key);
    if (descriptor.set && key.startsWith("on")) wrapHandler(prototype, key);
    else if (descriptor.set) wrap(prototype, key, "set", writing);
    if (descriptor.get && viewed) wrap(prototype, key, "get", passThrough);
    if (descriptor.get && key in VIEWS) wrapView(prototype, key);
    else if (descriptor.get && !descriptor.set && name.startsWith("SVG")) wrapSvgElement(prototype, key);
    if (typeof descriptor.value !== "function" || key === "constructor") continue;
    if (READERS.test(key)) {
      if (viewed) wrap(prototype, key, "value", passThrough);
    } else {
      const special = NOTES[key] ?? (MAKERS.test(key) && made);
      wrap(prototype, key, "value", special ? bracketing(subjectOf, special) : writing);
    }
  }
}

const VIEWS = {
  __proto__: null,
  style: bracketing(nobody, styled),
  dataset: bracketing(nobody),
  options: bracketing(selectOf),
};

function wrapView(prototype, key) {
  wrap(prototype, key, "get", (native, self, args) => {
    const target = apply(native, self, args);
    return isObject(target) ? viewOf(target, VIEWS[key]) : target;
  });
}

// These lead into trees that no observer of the document sees.
function wrapEntrance(owner, key, name) {
  const seen = new WeakMap();
  wrap(owner, key, "get", (native, self, args) => {
    const root = apply(native, self, args);
    if (isObject(root) && !lookUp(seen, root)) {
      store(seen, root, true);
      if (isNode(root)) bracket(nobody, self, [], asNode(self), () => tellNode(name, root));
    }
    return root;
  });
}

const making = (native, args, kind) => bracket(() => construct(native, args, kind), null, [], null, made);

function wrapConstructor(name, constructing, heirs = []) {
  const native = window[name];
  const proxy = around(native, apply, constructing);
  for (const heir of heirs) if (getPrototypeOf(heir) === native) setPrototypeOf(heir, proxy);
  if (native.prototype.constructor === native) native.prototype.constructor = proxy;
  window[name] = proxy;
}

// The ledger needs the text itself: the parser may get to it only after the call has returned.
function writingMarkup(native, self, args) {
  let markup = "";
  for (let i = 0; i < args.length; i++) markup += textOf(args, i);
  const write = () => {
    tellText(SAY.writing, markup);
    return apply(native, self, args);
  };
  return bracket(write, self, [], asNode(self), NOTES.open);
}

const trustedTexts = [window.TrustedHTML, window.TrustedScript].map((kind) =>
  unbind(kind.prototype.toString),
);

/** Argument `i` as text, converted once, so that the browser gets the same text as the ledger. */
function textOf(args, i) {
  if (isObject(args[i])) {
    for (let kind = 0; kind < trustedTexts.length; kind++) {
      try {
        return trustedTexts[kind](args[i]);
      } catch {
        // Not this kind of trusted type.
      }
    }
  }
  return (args[i] = `${args[i]}`);
}

function wrapSurface() {
  const natives = { write: Document.prototype.write, writeln: Document.prototype.writeln };
  const names = Object.getOwnPropertyNames(window);
  for (const name of names) {
    if (NODE_INTERFACES.test(name)) wrapInterface(name, asNode);
    else if (SVG_VALUES.test(name)) wrapSvgValues(window[name]);
    else if (OTHER_INTERFACES.test(name)) wrapInterface(name, nobody);
    else if (STYLE_INTERFACES.test(name)) wrapInterface(name, nobody, styled);
    else if (name.startsWith("on")) wrapHandler(window, name);
  }
  for (const key in natives) Document.prototype[key] = around(natives[key], writingMarkup);
  wrapInterface("HTMLOptionsCollection", selectOf);
  wrap(Animation.prototype, "commitStyles", "value", bracketing(nobody));
  wrapInterface("RadioNodeList", nobody, checkedButtons);
  wrap(Document, "parseHTML", "value", bracketing(nobody, made));
  wrap(Document, "parseHTMLUnsafe", "value", bracketing(nobody, madeUnsafely));
  for (const name of ["Audio", "Image", "Option"]) wrapConstructor(name, making);
  wrapConstructor("Text", making, [CDATASection]);
  wrapConstructor(
    "HTMLElement",
    making,
    names.filter((name) => name.startsWith("HTML")).map((name) => window[name]),
  );
  wrapEntrance(Element.prototype, "shadowRoot", SAY.reached);
  wrapEntrance(ElementInternals.prototype, "shadowRoot", SAY.reached);
  wrapEntrance(HTMLTemplateElement.prototype, "content", SAY.reached);
  wrapEntrance(XMLHttpRequest.prototype, "responseXML", SAY.made);
  wrapEntrance(XMLHttpRequest.prototype, "response", SAY.made);
  wrap(
    URL,
    "createObjectURL",
    "value",
    bracketing(nobody, (_self, _args, url) => tellText(SAY.address, url)),
  );
}
