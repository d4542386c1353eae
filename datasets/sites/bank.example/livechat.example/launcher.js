const chat = document.createElement("div");
chat.attachShadow({ mode: "closed" }).innerHTML = `
  <button id="open-chat" aria-expanded="false" onclick="this.ariaExpanded = 'true'"
    style="position:fixed;right:24px;bottom:24px;padding:14px 22px;border:0;border-radius:30px;color:#fff;background:#6a3fb5">
    Chat with an adviser</button>`;
document.body.append(chat);
