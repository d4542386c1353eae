const template = document.createElement("template");
template.innerHTML = `
  <div style="position:fixed;top:20px;right:20px;width:190px;padding:16px;border-radius:10px;background:#fef3c7">
    <p>New here? See the basics in two minutes.</p><button id="start-tour">Start product tour</button>
  </div>`;
document.body.append(template.content.cloneNode(true));
document.querySelector("#start-tour").addEventListener("click", (event) => event.target.parentElement.remove());
