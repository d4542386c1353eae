// Session replay that listens on the site's own email fields, which makes them untrusted.
const keystrokes = [];
for (const field of document.querySelectorAll("input[type=email]")) {
  field.addEventListener("input", () => keystrokes.push(field.value.length));
}
