const offer = new DOMParser().parseFromString(
  `<form id="hotel-search" action="https://staywell.example/hotels">
     <h3>Need a room?</h3>
     <input name="city" aria-label="Hotel city" placeholder="Hotel city" size="12">
     <p><button style="background:#0a7d5a">Find hotels</button></p>
   </form>`,
  "text/html",
);
document.querySelector("#hotels").append(document.adoptNode(offer.forms[0]));
