// `document.write` can leave markup for the parser to reach after the call has returned: behind a script
// that it loads, or in an unfinished tag. Such markup is owed to the writer until its nodes have appeared.

const OWED = Symbol("markup that scripts wrote and the parser may not have reached");
const FORMATTERS = Symbol("the writers of each formatting element that scripts wrote");
const START_TAG = /<([a-z][^\t\n\f\r />]*)/gi;
const FINISHED_TAG = /<[a-z/!][^>]*>/gi;
const UNFINISHED_TAG = /<[^<>]*$/;
const RAW_TEXT = /^(script|style|textarea|title|noscript|iframe|xmp)$/;
/** The parser opens these again, attributes and all, around whatever follows an unclosed one. */
const FORMATTING = /^(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)$/;
/** Elements that the parser makes without a start tag of that name, and names that it rewrites. */
const IMPLIED = /^(html|head|body|tbody|tr|colgroup|br)$|[^a-z\d-]/;

const mayBeImplied = (element, tag) => IMPLIED.test(tag) || (tag === "p" && !firstChildOf(element));

const tagsIn = (markup) => Array.from(markup.matchAll(START_TAG), ([, name]) => name.toLowerCase());
const lettersIn = (text) => text.replace(/\s+/g, "").length;

function owe(doc, markup, call) {
  call.used = true;
  const debts = (doc[OWED] ??= []);
  // A tag may be split over several calls.
  const earlier = debts.findLast(({ unfinished }) => unfinished);
  const whole = (earlier?.unfinished ?? "") + markup;
  if (earlier) earlier.unfinished = "";
  if (/shadowrootmode/i.test(whole)) declaresRoot(doc, call);
  const finished = whole.replace(UNFINISHED_TAG, "");
  debts.push({
    calls: [...new Set([call, ...(earlier?.calls ?? [])])],
    tags: tagsIn(finished).map((tag) => (tag === "image" ? "img" : tag)),
    // A character reference is at most two letters.
    letters: lettersIn(
      finished
        .replace(FINISHED_TAG, "")
        .replace(/&nbsp;/g, "")
        .replace(/&#?\w+;/g, "&&"),
    ),
    unfinished: whole.slice(finished.length),
  });
}

const DECLARERS = Symbol("the writers of markup that may have given this element its shadow root");

// The root goes to whichever element the parser has open, and no observer is told.
function declaresRoot(doc, call) {
  conceals();
  eachBelow(doc, (node) => void (isElement(node) && !shadowOf(node) && (node[DECLARERS] ??= []).push(call)));
}

function take(tags, tag) {
  const place = tags.indexOf(tag);
  if (place >= 0) tags.splice(place, 1);
  return place >= 0;
}

/** The calls that wrote a node that the parser has just made. The latest write is parsed first. */
function creditors(node, call) {
  const doc = parsedDocumentOf(node);
  if (!doc[OWED]) return [];
  const calls = isElement(node) ? writersOfElement(doc, node, call) : writersOfText(doc, node);
  doc[OWED] = doc[OWED].filter(({ tags, letters, unfinished }) => tags.length || letters > 0 || unfinished);
  return calls;
}

function writersOfElement(doc, element, call) {
  const tag = tagOf(element).toLowerCase();
  let debt = doc[OWED].findLast(({ tags }) => take(tags, tag));
  if (!debt && (debt = doc[OWED].findLast(({ unfinished }) => unfinished))) debt.unfinished = "";
  if (FORMATTING.test(tag)) {
    const key = JSON.stringify([tag, ...attributeValues(element)]);
    const formatters = (doc[FORMATTERS] ??= new Map());
    if (debt && attributeNames(element).length) formatters.set(key, debt.calls);
    return debt?.calls ?? formatters.get(key) ?? [];
  }
  // An element that nobody wrote is the document's own, and so all that was written lies before it.
  if (!debt && call.isBatch && !mayBeImplied(element, tag)) doc[OWED] = [];
  return debt?.calls ?? [];
}

function writersOfText(doc, node) {
  let text = node.data ?? "";
  const parent = speakerOf(parentOf(node));
  // What looks like a tag here will never be an element.
  if (!isText(node) || (parent && RAW_TEXT.test(tagOf(parent)))) {
    for (const tag of tagsIn(text)) doc[OWED].findLast(({ tags }) => take(tags, tag));
    text = isText(node) ? text.replace(FINISHED_TAG, "") : "";
  }
  // Several writes can end up in one text node.
  const calls = [];
  for (let left = lettersIn(text), debt; left && (debt = doc[OWED].findLast(({ letters }) => letters > 0));) {
    const paid = Math.min(left, debt.letters);
    debt.letters -= paid;
    left -= paid;
    calls.push(...debt.calls);
  }
  return calls;
}

/** A second `<html>` or `<body>` tag makes no element, but adds its attributes to the first. */
const mergersInto = (element) =>
  (documentOf(element)[OWED] ?? [])
    .filter(({ tags }) => tags.includes(tagOf(element)))
    .flatMap(({ calls }) => calls);
