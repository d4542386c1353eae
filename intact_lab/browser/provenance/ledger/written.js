// `document.write` can leave markup for the parser to reach after the call has returned: behind a script
// that it loads, or in an unfinished tag. Such markup is owed to the writer until its nodes have appeared.

const OWED = Symbol("markup that scripts wrote and the parser has not reached");
const START_TAG = /<([a-z][^\s/>]*)/gi;
const FINISHED_TAG = /<[a-z/!][^>]*>/gi;
const ALIASES = { image: "img" };

function owe(doc, markup, call) {
  call.used = true;
  const debts = (doc[OWED] ??= []);
  // A tag may be split over several calls.
  const unfinished = debts.findLast((debt) => debt.unfinished);
  const whole = (unfinished?.unfinished ?? "") + markup;
  if (unfinished) unfinished.unfinished = "";
  const [, finished, rest] = /^([^]*?)(<[^<>]*)?$/.exec(whole);
  const debt = { calls: [call, ...(unfinished?.calls ?? [])], tags: [], letters: 0, unfinished: rest ?? "" };
  count(debt, finished, 1);
  debts.push(debt);
}

const lettersIn = (text) => text.replace(/&#?\w+;?/g, "&").replace(/\s+/g, "").length;

function count(debt, markup, sign) {
  for (const [, name] of markup.matchAll(START_TAG)) {
    const tag = name.toLowerCase();
    if (sign > 0) debt.tags.push(ALIASES[tag] ?? tag);
    else take(debt.tags, ALIASES[tag] ?? tag);
  }
  debt.letters += sign * lettersIn(markup.replace(FINISHED_TAG, ""));
}

function take(tags, tag) {
  const place = tags.indexOf(tag);
  if (place >= 0) tags.splice(place, 1);
  return place >= 0;
}

/** The calls that wrote this one new node, if any did. The latest write is parsed first. */
function creditors(node) {
  const debts = documentOf(node)?.[OWED];
  if (!debts?.length) return [];
  let debt;
  if (isElement(node)) {
    const tag = tagOf(node).toLowerCase();
    debt = debts.findLast(({ tags }) => take(tags, tag)) ?? debts.findLast(({ unfinished }) => unfinished);
    if (debt?.unfinished && !debt.tags.length) debt.unfinished = "";
  } else if (!isBlank(node.data ?? "")) {
    debt = debts.findLast(({ letters }) => letters > 0);
    // What looked like tags in a script's text or in a comment will never become elements.
    if (debt) count(debt, node.data, -1);
  }
  documentOf(node)[OWED] = debts.filter(
    ({ tags, letters, unfinished }) => tags.length || letters > 0 || unfinished,
  );
  return debt?.calls ?? [];
}
