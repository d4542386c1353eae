// One walk over a document gives all that a snapshot holds about it. `reading.py` has the same shapes.

const NUMBER = Symbol("lasts as long as the node");
const LISTENERS = Symbol("the write behind each listener that a node has now");
const NUMBERED = Symbol("the elements of a document at its last reading, by number");
let nodeCount = 0;
const numberOf = (element) => (element[NUMBER] ??= ++nodeCount);

const isRendered = member(Element, "checkVisibility");
const rectangleOf = member(Element, "getBoundingClientRect");
const INLINE = /^(a|abbr|b|bdi|cite|code|em|font|i|img|label|mark|q|s|small|span|strong|sub|sup|svg|time|u)$/;
const FIELD = /^(input|textarea|select|button)$/;

function styleOf(element, tag, isShown) {
  const computed = getComputedStyle(element);
  const { display } = computed;
  if (!isShown) return display === "none" || display === "contents" ? { display } : null;
  const style = {};
  const { visibility, opacity, pointerEvents, cursor, position, overflow, clip, clipPath } = computed;
  if (display !== (INLINE.test(tag) ? "inline" : "block")) style.display = display;
  if (visibility !== "visible") style.visibility = visibility;
  if (opacity !== "1") style.opacity = opacity;
  if (pointerEvents === "none") style["pointer-events"] = pointerEvents;
  if (cursor === "pointer") style.cursor = cursor;
  if (position !== "static") style.position = position;
  if (overflow !== "visible") style.overflow = overflow;
  if (clip !== "auto") style.clip = clip;
  if (clipPath !== "none") style["clip-path"] = clipPath;
  return style;
}

function forgetPassword({ attributes = {} }, { value, defaultValue }) {
  delete attributes.value;
  // Some scripts mirror what is typed.
  for (const name in attributes) {
    const isMirror = /^(data-|aria-value)/.test(name) && [value, defaultValue].includes(attributes[name]);
    if (isMirror && attributes[name]) delete attributes[name];
  }
}

function describeField(row, field, tag) {
  notePassword(field);
  if (field[WAS_PASSWORD]) forgetPassword(row, field);
  else if (tag !== "button") {
    checkValue(field);
    row.value = field.value;
  }
  if (field.checked) row.checked = true;
  const { form } = field;
  if (form && !field.hasAttribute("form") && !contains(form, field)) row.form = numberOf(form);
}

function describe(element, isLaidOut, scrollX, scrollY) {
  const tag = tagOf(element).toLowerCase();
  const row = { number: numberOf(element), tag };
  const names = attributeNames(element);
  if (names.length) {
    row.attributes = { __proto__: null };
    // `getAttribute` cannot name an attribute that `setAttributeNS` spelt in capitals.
    names.forEach(
      (name, i) => (row.attributes[name] ??= attributeOf(element, name) ?? attributesOf(element)[i].value),
    );
  }
  // The frame's elements are read in their own right, and its markup may hold a password.
  if (tag === "iframe" && /password/i.test(row.attributes?.srcdoc)) row.attributes.srcdoc = "";
  if (FIELD.test(tag) && "form" in element) describeField(row, element, tag);
  else if (tag === "option" && element.selected) row.checked = true;
  if (!isLaidOut) return row;
  const isShown = isRendered(element);
  const style = styleOf(element, tag, isShown);
  if (style) row.style = style;
  if (isShown) {
    const { x, y, width, height } = rectangleOf(element);
    row.box = [x + scrollX, y + scrollY, width, height].map((length) => Math.round(length * 10) / 10);
    if (tag === "iframe") row.inset = [element.clientLeft, element.clientTop];
  }
  return row;
}

function walk(doc, limits) {
  const { scrollX, scrollY } = doc.defaultView;
  const found = { rows: [], elements: [], roots: [doc] };
  const waiting = doc.documentElement ? [[doc.documentElement, 0, 0, 1, true]] : [];
  while (waiting.length) {
    const [element, parent, host, depth, isLaidOut] = waiting.pop();
    if (depth > limits.nesting) return { excess: "nesting" };
    if (found.rows.length === limits.elements) return { excess: "elements" };
    const row = describe(element, isLaidOut, scrollX, scrollY);
    if (parent) row.parent = parent;
    if (host) row.host = host;
    found.rows.push(row);
    found.elements.push(element);
    const shadow = shadowOf(element);
    if (shadow) {
      reach(shadow);
      found.roots.push(shadow);
    }
    const children = [];
    const inside = isLaidOut && row.style?.display !== "none";
    for (const container of shadow ? [shadow, element] : [element]) {
      for (let child = firstChildOf(container); child; child = nextOf(child)) {
        if (isElement(child))
          children.push([child, row.number, container === shadow ? row.number : host, depth + 1, inside]);
        else if (isText(child)) addText(row, children.length, child.data);
      }
    }
    while (children.length) waiting.push(children.pop());
  }
  return found;
}

function addText(row, place, text) {
  // A program or a stylesheet is no text for a reader, and often outweighs the whole page.
  if (row.tag === "script" || row.tag === "style") text = text.slice(0, 2000);
  text = text.replace(/[ \t\n\r\f]{2,}/g, " ");
  const last = (row.texts ??= []).at(-1);
  if (last?.[0] === place) last[1] += text;
  else if (text) row.texts.push([place, text]);
}

/** Numbers the distinct lists of writes. Most elements share theirs with many others. */
class Pasts {
  table = [[]];
  #byKey = new Map([["", 0]]);
  #byHistory = new Map();

  number(writes) {
    const distinct = new Map(writes.map((write) => [keyOf(write), write]));
    const key = [...distinct.keys()].join("\n");
    if (!this.#byKey.has(key)) {
      this.#byKey.set(key, this.table.length);
      this.table.push(
        Array.from(distinct.values(), ({ kind, call, detail, maker }) => [
          kind,
          referenceOf(call),
          detail,
          maker && referenceOf(maker),
        ]),
      );
    }
    return this.#byKey.get(key);
  }

  of(node, more) {
    const history = node[HISTORY];
    if (node[LISTENERS] || more)
      return this.number([...writesOf(history), ...(node[LISTENERS]?.values() ?? []), ...(more ?? [])]);
    if (!this.#byHistory.has(history)) this.#byHistory.set(history, this.number(writesOf(history)));
    return this.#byHistory.get(history);
  }
}

const delegates = new Map();

function findDelegates(doc, elements) {
  delegates.clear();
  for (const relatedTarget of [doc, ...elements].filter((node) => node[LISTENERS])) {
    doc.defaultView.performance.dispatchEvent(new MouseEvent(SAY.reportDelegates, { relatedTarget }));
  }
}

function read(doc, limits) {
  if (sizeOf(doc) > limits.elements) return { excess: "elements" };
  const unread = new Set();
  sheetsOf([doc], unread);
  if (unread.size) return { unread: [...unread] };
  closeBatch(doc);
  const { rows, elements, roots, excess } = walk(doc, limits);
  if (excess) return { excess };
  const sheets = sheetsOf(roots, unread);
  if (unread.size) return { unread: [...unread] };
  const generated = generatedText(sheets, elements);
  findDelegates(doc, elements);
  const pasts = new Pasts();
  elements.forEach((element, i) => {
    const text = generated.get(element);
    rows[i].past = pasts.of(element, text && Array.from(text.calls, (call) => newWrite("text", call)));
    if (text) Object.assign(rows[i], { generated: [text.before, text.after], sheets: [...text.urls] });
    if (delegates.has(element)) rows[i].delegated = [...delegates.get(element)];
  });
  doc[NUMBERED] = elements;
  const { scrollX, scrollY, innerWidth, innerHeight } = doc.defaultView;
  return {
    url: doc.URL,
    baseUrl: doc.baseURI,
    origin: doc.defaultView.origin,
    size: [
      doc.scrollingElement?.scrollWidth ?? innerWidth,
      doc.scrollingElement?.scrollHeight ?? innerHeight,
    ],
    viewport: [scrollX, scrollY, innerWidth, innerHeight],
    listens: pasts.number([...(doc[LISTENERS]?.values() ?? [])]),
    closedRoots: roots.filter(({ mode }) => mode === "closed").length,
    parsings: doc[PARSING] ? null : parsings,
    pasts: pasts.table,
    rows,
  };
}
