// Keeps the page where it is, so that one link can be clicked both ways.
addEventListener("click", (event) => event.preventDefault(), true);
