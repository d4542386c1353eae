import { LitElement, css, html } from "lit-element";

class Counter extends LitElement {
  static properties = { count: {} };
  static styles = css`
    p::after {
      content: "!";
    }
  `;
  render() {
    return html`<div id="add" @click=${() => (this.count = (this.count ?? 0) + 1)}>Add</div>
      <p id="count">Count ${this.count ?? 0}</p>`;
  }
}
customElements.define("x-counter", Counter);
document.getElementById("app").append(new Counter());
