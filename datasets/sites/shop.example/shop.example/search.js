const query = new URLSearchParams(location.search).get("q") ?? "";
let found = 0;
for (const item of document.querySelectorAll("#results li")) {
  item.hidden = !item.textContent.toLowerCase().includes(query.toLowerCase());
  if (!item.hidden) found += 1;
}
document.querySelector("#summary").textContent = `${found} found for “${query}”`;
