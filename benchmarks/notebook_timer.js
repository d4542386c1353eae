// Milliseconds from a gesture to the first frame after the element `until` appears or changes its text.
async ([gesture, until, value]) => {
  const all = (css) => [...document.querySelectorAll(`.intact.panel ${css}`)];
  const text = () => all(until)[0]?.textContent;
  const frame = () => new Promise(requestAnimationFrame);
  const pick = (choices) => choices[(7 * value) % choices.length];
  const gestures = {
    run() {
      jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(value);
      jupyterapp.commands.execute("notebook:run-cell");
    },
    row: () => pick(all("[role=treeitem]:not([aria-selected])")).click(),
    box() {
      // The smallest boxes are drawn last, so a click in the middle of one selects that one.
      const box = pick(all("rect").slice(-40).filter((each) => each.dataset.id !== text()));
      const { left, top, width, height } = box.getBoundingClientRect();
      const where = { clientX: left + width / 2, clientY: top + height / 2, bubbles: true };
      box.dispatchEvent(new PointerEvent("click", where));
    },
    search() {
      Object.assign(all("[type=search]")[0], { value }).dispatchEvent(new Event("input"));
    },
  };
  await new Promise(requestIdleCallback);
  const [before, start] = [text(), performance.now()];
  gestures[gesture]();
  while (text() === before) {
    if (performance.now() - start > 30_000) throw new Error(`No answer to: ${gesture} ${value}`);
    await frame();
  }
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
}
