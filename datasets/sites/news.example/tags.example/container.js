// A tag manager: it writes nothing visible, and loads everyone who does.
function loadVendors() {
  for (const source of ["adnet.example/slots.js", "sharebar.example/share.js", "choices.example/notice.js"]) {
    document.head.append(Object.assign(document.createElement("script"), { src: `https://${source}` }));
  }
}
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", loadVendors);
else loadVendors();
