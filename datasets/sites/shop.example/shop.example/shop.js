const basket = [];
for (const button of document.querySelectorAll(".add")) {
  button.addEventListener("click", () => {
    basket.push(button.parentElement.querySelector("h3").textContent);
    document.querySelector("#basket").textContent = `In your basket: ${basket.join(", ")}.`;
  });
}
