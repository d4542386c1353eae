// Both worlds of every frame meet at one event target: that of the highest frame which shares their DOM.
// Event names start with a secret that no page script can learn, so none can listen or speak there.

function highestSameOrigin() {
  const { get: parentOf } = Object.getOwnPropertyDescriptor(window, "parent");
  const { get: performanceOf } = Object.getOwnPropertyDescriptor(window, "performance");
  let highest = window;
  try {
    for (let above; (above = parentOf.call(highest)) && above !== highest; highest = above)
      performanceOf.call(above);
  } catch {
    // Another origin.
  }
  // Unlike `window` and `document`, it keeps its listeners through `document.open()`.
  return [highest, performanceOf.call(highest)];
}

const [host, channel] = highestSameOrigin();

const MESSAGES = `enter pass leave sign made copied cut reached attached chosen draws opened writing styled code address
  listens stopsListening sample carries evaluates mayHideRoots delegate delegated join share`;
const SAY = Object.fromEntries(MESSAGES.split(/\s+/).map((name) => [name, SECRET + name]));
// The page's own code runs during this one event and can read its name, so it gives away only a part.
SAY.reportDelegates = SECRET.slice(0, 8);
