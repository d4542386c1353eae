// Changes for ever: new elements, text, attributes and listeners, each batch in a task of its own.
const list = document.body.appendChild(document.createElement("ul"));
(function tick(count) {
  const item = list.appendChild(document.createElement("li"));
  item.textContent = list.title = count;
  item.onclick = () => {};
  if (count > 200) list.firstChild.remove();
  setTimeout(tick, 0, count + 1);
})(0);
