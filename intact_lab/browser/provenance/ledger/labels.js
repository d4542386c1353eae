// An element can lose its label, or a part of it, with no change to itself and none left to see.

const TIES = Symbol("an element's `id` and `for`, as last seen");
/** Every id that an `aria-labelledby` has named, so that losing any other costs no search. */
const labelIds = new Set();

function noteTie(element, name) {
  if (name === "id" || name === "for")
    (element[TIES] ??= { __proto__: null })[name] = attributeOf(element, name);
  else if (name === "aria-labelledby")
    for (const id of attributeOf(element, name)?.split(/\s+/) ?? []) labelIds.add(id);
}

/** Record `write` on whatever `element` labelled in `root`, by its attribute `name`. */
function untie(element, name, root, write) {
  const id = element[TIES]?.[name];
  if (!id || (name === "id" && !labelIds.has(id)) || isElement(root)) return;
  const selector = name === "id" ? `[aria-labelledby~="${CSS.escape(id)}"]` : `#${CSS.escape(id)}`;
  for (const labelled of root.querySelectorAll(selector)) record(labelled, write);
}

function untieAll(top, root, write) {
  const selector = labelIds.size ? "[id], label[for]" : "label[for]";
  for (const element of [top, ...selectAll(top, selector)])
    for (const name in element[TIES]) untie(element, name, root, write);
}
