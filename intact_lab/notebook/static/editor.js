// The policy editor: a transparent text area over lines that the kernel highlights.

function enlivenEditor({ root, watch, act }) {
  const input = root.querySelector(".editor textarea");
  if (!input) return;
  const listing = root.querySelector(".editor .listing");

  // Lines that the kernel has not seen yet show plain, so that typing never waits for it.
  const catchUp = () => {
    const [typed, shown] = [input.value.split("\n"), [...listing.children]];
    while (typed.length && typed[0] === shown[0]?.textContent) typed.shift(), shown.shift();
    let after = null;
    while (typed.length && typed.at(-1) === shown.at(-1)?.textContent) typed.pop(), (after = shown.pop());
    for (const line of shown) line.remove();
    for (const textContent of typed) {
      listing.insertBefore(Object.assign(document.createElement("div"), { textContent }), after);
    }
  };
  watch("_listing", catchUp);
  input.addEventListener("input", catchUp);

  input.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "s") {
      event.preventDefault();
      act("save", "");
    }
  });
  root.addEventListener("click", ({ target }) => {
    const [line, column] = target.closest("[data-at]")?.dataset.at.split(":").map(Number) ?? [];
    if (!line) return;
    const start = input.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    input.focus({ preventScroll: true });
    input.setSelectionRange(start, start);
    follow(listing.children[line - 1]);
  });
}
