// Four elements a row, each made by a call of its own.
for (let row = 0; row < document.currentScript.dataset.rows; row++) {
  const item = document.body.appendChild(document.createElement("p"));
  for (const tag of ["a", "b", "span"]) item.appendChild(document.createElement(tag)).textContent = row;
}
