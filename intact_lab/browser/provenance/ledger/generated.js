// Text that stylesheets generate, and whose stylesheets they are.

const MAY_GENERATE = /(?<![\w-])content|list-style|quotes|counter-style|--|\\/i;
const STRING = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"/g;
const COUNTER = /\bcounters?\(|-quote\b/;
/** Whether it calls a function, so that its text cannot be told from the rule. */
const isComputed = (value) => value.replace(STRING, "").includes("(");

/** The rules of each sheet that the page's origin may not read, by URL; null if Python has no text for it. */
const fetchedSheets = new Map();
/** For each declared value that scripts wrote through the CSSOM, their calls. */
const styleWriters = new Map();
let styleWrites = [];
let generatorsBySheet = new WeakMap();

function noteStyle(text, call) {
  revision++;
  if (!MAY_GENERATE.test(text)) return;
  call.used = true;
  styleWrites.push([text, call]);
  if (styleWrites.length > 1000) readStyleWrites();
}

function parseSheet(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

function readStyleWrites() {
  if (styleWrites.length) generatorsBySheet = new WeakMap();
  for (const [text, call] of styleWrites.splice(0)) {
    for (const { style } of styleRules(parseSheet(text).cssRules)) {
      for (const property of style) {
        const value = style.getPropertyValue(property);
        if (!/["'(]|-quote/.test(value)) continue;
        if (!styleWriters.has(value)) styleWriters.set(value, new Map());
        styleWriters.get(value).set(call.trace ? referenceOf(call) : call, call);
      }
    }
  }
}

/** What an at-rule or a `style` attribute amounts to. */
const ruleOf = (declarations) => parseSheet(`* { ${declarations} }`).cssRules[0];

function* styleRules(rules) {
  for (const rule of rules) {
    if (rule.style) yield rule;
    else if (rule.initialValue) yield ruleOf(`${CSS.escape(rule.name)}: ${rule.initialValue}`);
    else if (rule instanceof CSSCounterStyleRule)
      yield Object.assign(ruleOf(`content: counter(any, ${CSS.escape(rule.name)})`), { defines: rule.name });
    if (rule.cssRules?.length) yield* styleRules(rule.cssRules);
  }
}

/** What a reader sees of a `content` value: icon fonts and spacing say nothing. */
function shownText(content) {
  const text = Array.from(content.matchAll(STRING), ([, string]) => string ?? "").join("");
  const plain = text.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/gi,
    (_, hex, letter) => letter ?? String.fromCodePoint(parseInt(hex, 16)),
  );
  return /[^\s\p{Co}\p{Cf}]/u.test(plain) ? plain : "";
}

const speaks = (value) => shownText(value) || COUNTER.test(value);

/** The sheet and those that it imports, each as its rules and the URLs that led to it. */
function* withImports(sheet, href, urls, unread) {
  if (href) {
    if (urls.includes(href)) return;
    urls = [...urls, href];
  }
  let imports;
  try {
    imports = [...sheet.cssRules]
      .filter((rule) => rule.styleSheet)
      .map(({ styleSheet }) => [styleSheet, styleSheet.href]);
  } catch {
    // Another origin served it.
    if (!fetchedSheets.has(href)) return void unread.add(href);
    ({ sheet, imports } = fetchedSheets.get(href));
  }
  yield [sheet, urls];
  for (const [imported, address] of imports) yield* withImports(imported, address, urls, unread);
}

const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"')\s;]+)/gi;

function supplySheet(href, text) {
  const imports = Array.from(text?.matchAll(IMPORT) ?? [], ([, address]) => [
    null,
    URL.parse(address, href)?.href,
  ]);
  // A sheet whose text cannot be had may be behind any generated text.
  const sheet = parseSheet(text ?? "*::before, *::after { content: var(--any) }");
  fetchedSheets.set(href, { sheet, imports: imports.filter(([, address]) => address) });
}

function generatorsOf(sheet) {
  if (!generatorsBySheet.has(sheet)) {
    const generators = [];
    for (const rule of styleRules(sheet.cssRules)) {
      const { style } = rule;
      // A shorthand that calls a function has no parts until it is computed.
      for (const value of [style.content, style.listStyleType || style.listStyle, style.quotes]) {
        if (isComputed(value) || speaks(value))
          generators.push({ rule, value, isInherited: value !== style.content });
      }
    }
    generatorsBySheet.set(sheet, generators);
  }
  return generatorsBySheet.get(sheet);
}

/** They show a list style or quotation marks that they inherit. */
const HEIRS = "li, q";
const INLINE_GENERATORS = `:is([style*=list-style i], [style*=quotes i]):is([style*='"'], [style*="'"], [style*="("])`;
const REACHES_OUT = /&|:host|:scope|::part|::slotted/i;

/** The elements that a rule may apply to; all of them if its selector cannot be run by itself. */
function candidates({ rule: { selectorText, parentRule }, isInherited }, root, everything) {
  if (!selectorText || parentRule?.selectorText || REACHES_OUT.test(selectorText)) return everything;
  try {
    const selector = selectorText
      .replace(/(^|[\s>+~(,])(?=::)/g, "$1*")
      .replace(/::(before|after|marker)\b/g, "");
    return root.querySelectorAll(isInherited ? `${selector}, :is(${selector}) :is(${HEIRS})` : selector);
  } catch {
    return everything;
  }
}

/** Each sheet of these roots, as `{ sheet, urls, root, owner }`. Adds to `unread` those that Python must fetch. */
function sheetsOf(roots, unread) {
  return roots.flatMap((root) => [
    ...[...root.styleSheets, ...root.adoptedStyleSheets].flatMap((top) =>
      Array.from(withImports(top, top.href, [], unread), ([sheet, urls]) => ({
        sheet,
        urls,
        root,
        owner: top.ownerNode,
      })),
    ),
    ...Array.from(root.querySelectorAll(INLINE_GENERATORS), (owner) => ({
      sheet: { cssRules: [ruleOf(attributeOf(owner, "style"))] },
      urls: [],
      root,
      owner,
      only: [owner, ...selectAll(owner, HEIRS)],
    })),
  ]);
}

/** The calls and the URLs behind one declared value of a sheet. */
function blameSheet(found, { urls, owner }, value) {
  const writers = [...(styleWriters.get(value)?.values() ?? [])];
  if (owner) for (const { call } of writesOf(owner[HISTORY])) found.calls.add(call);
  else if (!writers.length) found.calls.add(NOBODY);
  for (const call of writers) found.calls.add(call);
  for (const url of urls) found.urls.add(url);
}

function blameVariables(found, sheets, element, value, seen = new Set()) {
  for (const [, name] of value.matchAll(/var\(\s*(--[^\s,)]+)/gi)) {
    if (seen.has(name)) continue;
    seen.add(name);
    for (const [source, declared] of declarationsOf(sheets, name)) {
      blameSheet(found, source, declared);
      blameVariables(found, sheets, element, declared, seen);
    }
    for (let node = element; node; node = speakerOf(parentOf(node))) {
      if (!attributeOf(node, "style")?.includes(name)) continue;
      for (const { call, detail } of writesOf(node[HISTORY])) if (detail === "style") found.calls.add(call);
    }
  }
}

function declarationsOf(sheets, name) {
  sheets.variables ??= new Map();
  if (!sheets.variables.has(name)) {
    const all = sheets.flatMap((source) =>
      Array.from(styleRules(source.sheet.cssRules), ({ style }) => [source, style.getPropertyValue(name)]),
    );
    sheets.variables.set(
      name,
      all.filter(([, declared]) => declared),
    );
  }
  return sheets.variables.get(name);
}

function contentOf(element, pseudo) {
  const { display, visibility, content } = getComputedStyle(element, pseudo);
  return display === "none" || visibility !== "visible" ? "" : content;
}

/** The computed marker, list style, `::before`, `::after` and quotation marks. */
function generatedValues(element) {
  const own = getComputedStyle(element);
  if (!isRendered(element) && own.display !== "contents") return [];
  const marker = own.display.includes("list-item")
    ? [getComputedStyle(element, "::marker").content, own.listStyleType]
    : ["", ""];
  const sides = [contentOf(element, "::before"), contentOf(element, "::after")];
  return [...marker, ...sides, sides.some((side) => side.includes("-quote")) ? own.quotes : ""];
}

function mayBeBehind({ rule, value }, computed) {
  if (rule.defines) return computed.some((each) => each.includes(rule.defines));
  if (isComputed(value)) return computed.some(speaks);
  return computed.some((each) => speaks(each) && shownText(each) === shownText(value));
}

/** For each element with generated text: `{ before, after, calls, urls }`. */
function generatedText(sheets, elements) {
  readStyleWrites();
  const values = new Map();
  const generated = new Map();
  for (const source of sheets) {
    for (const generator of generatorsOf(source.sheet)) {
      for (const element of source.only ?? candidates(generator, source.root, elements)) {
        if (!values.has(element)) values.set(element, generatedValues(element));
        if (!mayBeBehind(generator, values.get(element))) continue;
        if (!generated.has(element)) {
          const texts = values.get(element).map(shownText);
          generated.set(element, {
            before: texts.slice(0, 3).join(""),
            after: texts[3],
            calls: new Set(),
            urls: new Set(),
          });
        }
        blameSheet(generated.get(element), source, generator.value);
        blameVariables(generated.get(element), sheets, element, generator.value);
      }
    }
  }
  return generated;
}
