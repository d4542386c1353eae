// What a third party can do without becoming an author of the selected element.
test("reading", "*", (box, $) => [box.innerHTML, $("a").href, $("p").style.color, $("p").dataset.kind, $("input").value, $("a").getBoundingClientRect(), $("circle").transform.baseVal[0].matrix.inverse(), $("template").content, $("span").shadowRoot.innerHTML]);
test("copying", "*", (box) => box.cloneNode(true));
test("focusing and selecting", "*", (_, $) => { $("input").focus(); $("input").select(); $("p").scrollIntoView(); });
test("adding a child", "div", (_, $) => $("div").append(em()));
test("adding markup with white space around it", "div", (_, $) => $("div").insertAdjacentHTML("beforeend", "\n<em>new</em>\n"));
test("taking its own child back", "div", (_, $) => $("div").appendChild(em()).remove());
test("changing a sibling", "a", (_, $) => ($("p").textContent = "Pay"));
test("changing the parent's class", "b", (_, $) => $("p").classList.add("loud"));
test("a listener that is removed", "div", (_, $) => { $("div").addEventListener("click", em, { capture: true }); $("div").removeEventListener("click", em, true); });
test("a listener on the window", "p", () => addEventListener("scroll", () => {}));
test("a call that fails", "a", (_, $) => { try { $("a").setAttribute("", ""); } catch {} });
test("a stylesheet that only colours", "a", (box) => styleIn(box, `#${box.id} a { color: red; justify-content: center; }`));
test("an icon and a clearfix", "a", (box) => styleIn(box, `#${box.id} a::before { content: "\\f101"; } #${box.id} a::after { content: " "; }`));
test("sharing a promise with the site", "div em", (_, $) => { site.whenReady($("p")); site.waiting.push($("div")); });
test("its element reacting inside the site's call", "div", (box, $) => {
  customElements.define(`ad-${box.id}`, class extends HTMLElement { connectedCallback() { this.append(em()); } });
  $("div").append(document.createElement(`ad-${box.id}`));
  site.append(box, $("div"));
});
