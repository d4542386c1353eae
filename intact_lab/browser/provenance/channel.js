// Both worlds of every frame meet at one event target: that of the highest frame which shares their DOM.
// Event names start with a secret that no page script can learn, so none can listen or speak there.

function highestSameOrigin() {
  const { get: parentOf } = Object.getOwnPropertyDescriptor(window, "parent");
  const { get: performanceOf } = Object.getOwnPropertyDescriptor(window, "performance");
  let highest = window;
  for (let frame = window; frame !== window.top; ) {
    frame = parentOf.call(frame);
    if (!frame) break;
    try {
      performanceOf.call(frame);
      highest = frame;
    } catch {
      // Another origin: a frame further up may still be ours.
    }
  }
  // Unlike `window` and `document`, it keeps its listeners through `document.open()`.
  return [highest, performanceOf.call(highest)];
}

const [host, channel] = highestSameOrigin();

const MESSAGES = `enter pass leave sign made copied cut reached attached chosen draws opened writing styled code address
  listens stopsListening sample evaluates mayHideRoots delegate delegated reportDelegates wrapped join`;
const SAY = Object.fromEntries(MESSAGES.split(/\s+/).map((name) => [name, SECRET + name]));
