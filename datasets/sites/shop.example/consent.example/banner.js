const banner = document.createElement("aside");
banner.id = "cookie-banner";
banner.style.cssText = `position:fixed;left:16px;bottom:12px;padding:8px 14px;border-radius:12px;font-size:14px;
  background:#fff;box-shadow:0 4px 20px #0004`;
banner.innerHTML = `We use cookies to count visits.
  <button id="accept-cookies" style="background:#444">Accept cookies</button>
  <button id="reject-cookies" style="background:#444">Reject cookies</button>`;
for (const choice of banner.querySelectorAll("button")) choice.addEventListener("click", () => banner.remove());
document.body.append(banner);
