// Restores one origin's local storage, before the page's own code runs.
function seed({ origin, localStorage: items }) {
  if (location.origin === origin) for (const { name, value } of items) localStorage.setItem(name, value);
}
