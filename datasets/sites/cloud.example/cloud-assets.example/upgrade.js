// Nimbus's own code on its second domain: a third party until a policy trusts it.
document.querySelector("nav").insertAdjacentHTML("beforeend", '<a id="upgrade" href="/plans" style="color:#fbbf24">Upgrade your plan</a>');
