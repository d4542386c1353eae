// Fraud scoring: it adds a hidden field of its own outside the bank's forms and counts pointer moves.
const fingerprint = Object.assign(document.createElement("input"), { type: "hidden", name: "device", value: "0" });
document.body.append(fingerprint);
let moves = 0;
window.addEventListener("pointermove", () => (moves += 1), { passive: true });
