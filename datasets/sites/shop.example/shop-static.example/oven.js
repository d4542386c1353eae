// The shop's own code on its second domain: a third party until a policy trusts it.
const reserve = document.createElement("button");
reserve.id = "reserve";
reserve.textContent = "Reserve today's focaccia";
reserve.style.cssText = "background:#fff;color:#7b3414;font-weight:600";
reserve.addEventListener("click", () => (reserve.textContent = "Reserved until noon"));
document.querySelector("#oven").append(reserve);
