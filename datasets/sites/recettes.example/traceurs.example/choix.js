customElements.define(
  "choix-cookies",
  class extends HTMLElement {
    connectedCallback() {
      this.attachShadow({ mode: "open" }).innerHTML = `
        <div style="position:fixed;right:14px;bottom:14px;padding:14px;font:14px sans-serif;background:#fff;border:2px solid #38302a">
          Ce site vit de la publicité. <button id="accepter">Accepter les cookies</button> <button id="refuser">Refuser les cookies</button>
        </div>`;
      for (const bouton of this.shadowRoot.querySelectorAll("button")) bouton.onclick = () => this.remove();
    }
  },
);
document.body.append(document.createElement("choix-cookies"));
