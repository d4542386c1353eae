// One delegated listener, as a framework would install.
document.querySelector("main").addEventListener("click", ({ target }) => {
  if (target.role === "switch") target.ariaChecked = String(target.ariaChecked !== "true");
  if (target.role === "tab") for (const tab of target.parentElement.children) tab.ariaSelected = String(tab === target);
  if (target.matches("section > button")) target.textContent = "Requested";
});
