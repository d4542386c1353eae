document.body.insertAdjacentHTML(
  "beforeend",
  `<div id="notice" role="dialog" aria-label="Privacy choices"
        style="position:fixed;inset:auto 0 0;padding:12px;text-align:center;font:14px sans-serif;color:#fff;background:#23324a">
     We and 214 partners use cookies to choose adverts.
     <button id="agree" style="background:#2e7d32">Agree to all</button>
     <button id="essential" style="background:#56657d">Essential cookies only</button>
   </div>`,
);
const notice = document.querySelector("#notice");
notice.addEventListener("click", (event) => event.target.matches("button") && notice.remove());
