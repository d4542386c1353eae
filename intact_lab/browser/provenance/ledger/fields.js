// What a field holds is no part of the DOM, so no observer sees it change. It is compared around each call.

const VALUE = Symbol("the last value that a script, a person or the markup accounts for");

/** The call behind a person's own editing. */
const PERSON = {};

const WAS_PASSWORD = Symbol("a button that shows a password does not make it less of one");

function notePassword(element) {
  if (tagOf(element) !== "input") return;
  if (element.type === "password" || /-password\b/.test(element.autocomplete)) element[WAS_PASSWORD] = true;
}

function fieldsOf(node) {
  if (!node || !isElement(node)) return [];
  switch (tagOf(node)) {
    case "input":
    case "textarea":
    case "select":
      return [node];
    case "option":
      return [node, node.closest("select")].filter(Boolean);
    default:
      return [];
  }
}

const choiceOf = (field) => field.checked ?? field.selected ?? field.selectedIndex;
const statesOf = (node) => fieldsOf(node).map((field) => [field, field.value, choiceOf(field)]);

function changedField(field, property, call) {
  if (property === "value") field[VALUE] = field.value;
  if (call !== PERSON) record(field, newWrite("changed", call, property));
  revision++;
}

function compareStates(states, call) {
  for (const [field, value, choice] of states) {
    if (choiceOf(field) !== choice) changedField(field, "checked" in field ? "checked" : "value", call);
    else if (field.value !== value) changedField(field, "value", call);
  }
}

function watchInput(target) {
  listen(target, "beforeinput", beforeInput, true);
  listen(target, "input", afterInput, true);
  listen(target, "reset", beforeReset, true);
}

const beforeInput = () => flush();

function beforeReset({ target, isTrusted }) {
  if (isTrusted) calls.at(-1)?.states.push(...[...formFields(target)].flatMap(statesOf));
}

// The browser fires this for a person, and also inside `click()` and `execCommand()`.
function afterInput(event) {
  if (!event.isTrusted) return;
  const call = calls.at(-1) ?? PERSON;
  flush(call);
  for (const field of fieldsOf(event.composedPath()[0])) {
    changedField(field, /^(checkbox|radio)$/.test(field.type) ? "checked" : "value", call);
  }
}

const FREE_TEXT = /^(text|search|tel|email|url|textarea)$/;
const compact = (text) => text.replace(/\s+/g, "");

/** The witness for values: text that no call, person or markup put there has an unknown author. */
function checkValue(field) {
  const { value } = field;
  if (!value || value === field[VALUE] || !FREE_TEXT.test(field.type)) return;
  if (compact(value) !== compact(field.defaultValue)) changedField(field, "value", NOBODY);
}
