// Analytics that listens on the document and leaves the site's elements as they are.
const visits = [];
document.addEventListener("click", (event) => visits.push(event.target.localName), { passive: true });
