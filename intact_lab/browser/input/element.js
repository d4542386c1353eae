// Runs on one element, in the isolated world, where the page can neither see nor patch it.
//
// Python checks a step, then sends input; the page can change in between. So while an element is held,
// each real event is checked again as it arrives, and cancelled unless it is about to reach that element.
function operate(method, ...args) {
  const element = this;
  const view = element.ownerDocument.defaultView;
  const POINTER = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
  const KEYS = ["keydown", "keypress", "beforeinput", "textInput", "keyup"];

  // A form's fields shadow its properties by name, so these come from the prototypes.
  const own = (type, name, node) => Reflect.get(type.prototype, name, node);

  function route() {
    const form = element.form ?? null;
    const link = Element.prototype.closest.call(element, "a, area");
    const where = form ? ["action", "method", "target"].map((name) => own(HTMLFormElement, name, form)) : [];
    return [form, link?.href, link?.target, element.formAction, element.type, ...where];
  }

  function wording() {
    const fields = element.form ? own(HTMLFormElement, "elements", element.form) : [];
    return [element.isContentEditable ? "" : element.textContent, ...fields];
  }

  const same = (before, now) => before.length === now.length && before.every((part, i) => part === now[i]);

  function hold() {
    release();
    const state = { seen: [], strayed: false, changed: false, invalid: false };
    const [stop, end] = [new AbortController(), new AbortController()];
    const [heldRoute, heldWording] = [route(), wording()];

    function check(event, inner, last) {
      if (!event.isTrusted) return;
      const path = event.composedPath();
      const arrives = path.includes(inner) || (last && [...(element.labels ?? [])].some((l) => path.includes(l)));
      if (event.type === "pointermove") {
        if (arrives && last) state.seen.push(event.type);
        return;
      }
      state.strayed ||= !arrives;
      // Once pressed, a control may well change its own text, but never where it leads.
      state.changed ||= !same(heldRoute, route()) || (event.type === "pointerdown" && !same(heldWording, wording()));
      if (!arrives || state.changed) {
        event.preventDefault();
        event.stopImmediatePropagation();
      } else if (last) {
        state.seen.push(event.type);
        // What follows is the browser's own doing: a label clicks its field, Enter the submit button.
        if (event.type === "click" || (event.type === "keypress" && event.key === "Enter")) stop.abort(event.type);
      }
    }

    // A listener outside a closed shadow root sees only its host, so each root checks the next leg.
    for (let inner = element; inner; ) {
      const [root, leg] = [inner.getRootNode(), inner];
      const shadow = root.nodeType === Node.DOCUMENT_FRAGMENT_NODE;
      const listener = (event) => check(event, leg, leg === element);
      for (const type of ["pointermove", ...POINTER, ...KEYS]) {
        (shadow ? root : view).addEventListener(type, listener, { capture: true, signal: stop.signal });
      }
      inner = shadow ? root.host : null;
    }
    // The browser's own validation stops a submit without a word to whoever pressed the button.
    const submits = () => element.type === "submit" || stop.signal.reason === "keypress";
    const invalid = (event) => (state.invalid ||= event.target.form === element.form && submits());
    element.getRootNode().addEventListener("invalid", invalid, { capture: true, signal: end.signal });
    element.intactHold = { state, stop, end, heldRoute };
    return element;
  }

  function release() {
    element.intactHold?.stop.abort();
    element.intactHold?.end.abort();
  }

  function status() {
    const { state, heldRoute } = element.intactHold;
    const active = element.getRootNode().activeElement;
    const editing = element.isContentEditable && active?.isContentEditable && active.contains(element);
    return {
      seen: state.seen.splice(0),
      strayed: state.strayed,
      invalid: state.invalid,
      gone: !element.isConnected,
      changed: state.changed || !element.isConnected || !same(heldRoute, route()),
      focused: Boolean(active === element || editing),
    };
  }

  function centre() {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }

  function selectAll() {
    if (element.isContentEditable) view.getSelection().selectAllChildren(element);
    else element.select?.();
  }

  // Checks the focus and types in one task, so that no other frame can take the focus in between.
  function insert(text) {
    const ready = () => {
      const now = status();
      return now.focused && !now.changed;
    };
    const init = { bubbles: true, cancelable: true, composed: true };
    const key = (type) => text.length !== 1 || element.dispatchEvent(new KeyboardEvent(type, { ...init, key: text }));
    const input = new InputEvent("beforeinput", { ...init, inputType: "insertText", data: text });
    if (!ready()) return false;
    if (key("keydown") && key("keypress") && element.dispatchEvent(input)) {
      if (!ready()) return false;
      element.ownerDocument.execCommand(text ? "insertText" : "delete", false, text);
    }
    key("keyup");
    return true;
  }

  // Lists and pickers are drawn by the operating system, out of reach of input events.
  function choose(value) {
    if (element.localName === "select") {
      const option = [...element.options].find((o) => o.value === value && !o.matches(":disabled"));
      if (!option) return false;
      option.selected = true;
    } else if (element.localName === "input") {
      element.value = value;
    } else {
      return false;
    }
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
    return true;
  }

  function values() {
    if (!element.isConnected) return null;
    if (element.localName === "select") return [...element.selectedOptions].map((o) => o.value);
    return [element.isContentEditable ? element.innerText : String(element.value ?? element.textContent)];
  }

  return { hold, release, status, centre, selectAll, insert, choose, values }[method](...args);
}
