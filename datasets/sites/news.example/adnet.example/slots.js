for (const slot of document.querySelectorAll(".ad-slot")) {
  slot.innerHTML = '<iframe title="Advertisement" src="https://creative.example/van.html" width="300" height="250" style="border:0"></iframe>';
}
const stories = ["Homeowners rush to fit this tiny heater", "The weather trick that sailors swear by", "Ten cruises cheaper than rent"];
document.querySelector("#sponsored").insertAdjacentHTML(
  "beforeend",
  `<span class="kicker">From around the web</span>` +
    stories.map((title, index) => `<h3><a href="https://adnet.example/click?story=${index}">${title}</a></h3>`).join(""),
);
