// An old-style advert, written straight into the parser.
document.write(`<div class="post"><small>Sponsored</small>
  <p><a href="https://textads.example/go/chains">Chains and cassettes, 30% off</a></p>
  <p><a href="https://textads.example/go/tours">Guided touring holidays</a></p></div>`);
