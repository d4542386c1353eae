// The picture of a page: clicks, the outline that follows the pointer through a list, and scrolling.

function enlivenPage({ root, set, act }) {
  const sheet = root.querySelector(".sheet");
  if (!sheet) return;
  const pane = sheet.closest(".scrolls");
  const glint = sheet.querySelector(".glint");

  sheet.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    act("point", [(clientX - left) / width, (clientY - top) / height]);
  });
  root.addEventListener("pointerover", ({ target }) => {
    glint.style.cssText = target.closest("[data-place]")?.dataset.place || "display:none";
  });
  root.addEventListener("pointerleave", () => (glint.style.cssText = "display:none"));
  pane.addEventListener("scroll", () => {
    const bands = Number(sheet.querySelector("[data-bands]").dataset.bands);
    set("_band", Math.floor((bands * pane.scrollTop) / sheet.offsetHeight));
  });
}
