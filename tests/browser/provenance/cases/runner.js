// Goes before each file of cases. A case is `test(name, selector, write)`: `write` gets a section that the
// parser made from box.html, and the selector finds what it wrote. `doubt` is a case that leaves no evidence.
const script = document.currentScript;
const HERE = new URL(script.src).origin;
let caseCount = 0;

function test(_name, _selector, write) {
  const id = `case${caseCount++}`;
  const run = () => {
    const box = document.getElementById(id);
    write(box, (selector) => box.querySelector(selector));
  };
  if (!script.dataset.only) addEventListener("load", run);
  else if (script.dataset.only === id) run();
}
const doubt = test;
const em = () => Object.assign(document.createElement("em"), { textContent: "new" });
const frameIn = (box, properties) => box.appendChild(Object.assign(document.createElement("iframe"), properties));
const rangeIn = (node, start, end) => {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return range;
};
const styleIn = (box, css) => box.append(Object.assign(document.createElement("style"), { textContent: css }));
