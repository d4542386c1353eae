// It clones the site's own card, so its offer looks just like the others.
const promoted = document.querySelector(".quote").cloneNode(true);
promoted.querySelector("b").textContent = "Zipcover (promoted)";
promoted.querySelector(".price").textContent = "£399*";
Object.assign(promoted.querySelector("a"), { href: "https://leadgen.example/zipcover", textContent: "View Zipcover quote" });
document.querySelector("#promoted").append(promoted);
