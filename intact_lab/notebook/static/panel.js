// Connects a panel's HTML to its traits: see panel.py. The kernel escapes all page text in that HTML.

const TYPING_PAUSE = 120;

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "intact panel";
  // Keys pressed in a panel must not reach the notebook, where "d d" deletes the cell.
  root.dataset.lmSuppressShortcuts = "true";
  root.innerHTML = model.get("_shell");
  el.append(root);

  const ending = new AbortController();
  const watch = (name, show) => {
    const update = () => show(model.get(name));
    model.on(`change:${name}`, update);
    ending.signal.addEventListener("abort", () => model.off(`change:${name}`, update));
    update();
  };
  const set = (name, value) => {
    model.set(name, value);
    model.save_changes();
  };
  const act = (action, value) => {
    const fields = {};
    for (const field of root.querySelectorAll("[data-bind]:is(textarea, [type=text])")) {
      fields[field.dataset.bind] = field.value;
      // Otherwise the kernel's echo of this text would replace whatever is typed next.
      set(field.dataset.bind, field.value);
    }
    model.send({ action, value, fields });
  };
  const panel = { root, watch, set, act, signal: ending.signal };

  for (const region of root.querySelectorAll("[data-region]")) fill(region, panel);
  for (const control of root.querySelectorAll("[data-bind]")) bind(control, panel);
  watch("busy", (busy) => root.setAttribute("aria-busy", busy));
  listen(panel);
  for (const enliven of [enlivenPage, enlivenEditor, enlivenPlayer]) enliven(panel);
  return () => ending.abort();
}

function fill(region, { watch }) {
  let followed;
  watch(region.dataset.region, (html) => {
    const opened = [...region.querySelectorAll("details[open]")].map((each) => each.dataset.name);
    region.innerHTML = html;
    for (const each of region.querySelectorAll("details")) each.open = opened.includes(each.dataset.name);
    const current = region.querySelector("[data-follow]");
    if (current && current.dataset.follow !== followed) requestAnimationFrame(() => follow(current));
    followed = current?.dataset.follow;
  });
}

// scrollIntoView would move the whole notebook too.
function follow(target) {
  const pane = target.closest(".scrolls");
  if (!pane) return;
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.top + Math.min(inner.height, outer.height / 2) > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  const start = target.querySelector(".twisty")?.getBoundingClientRect().left ?? outer.left;
  if (start < outer.left || start > outer.left + outer.width / 2) {
    pane.scrollLeft += start - outer.left - outer.width / 4;
  }
}

function bind(control, { watch, set }) {
  const name = control.dataset.bind;
  if (control.matches("button")) {
    watch(name, (value) => control.setAttribute("aria-pressed", value === control.value));
    control.addEventListener("click", () => set(name, control.value));
    return;
  }
  let timer;
  const send = () => set(name, control.type === "range" ? control.valueAsNumber : control.value);
  watch(name, (value) => {
    if (control.value !== String(value)) control.value = value;
  });
  control.addEventListener("input", () => {
    clearTimeout(timer);
    if (control.matches("select, [type=range]")) send();
    else timer = setTimeout(send, TYPING_PAUSE);
  });
}

function listen({ root, act }) {
  root.addEventListener("click", ({ target }) => {
    const source = target.closest("[data-action]");
    if (source) act(source.dataset.action, source.dataset.value ?? "");
  });
  root.addEventListener("keydown", (event) => {
    if (event.target.matches("[role=tree]") && event.key.startsWith("Arrow")) {
      event.preventDefault();
      act("key", event.key);
    }
  });
}

export default { render };
