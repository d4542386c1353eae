// Whether a reading that was taken a moment ago would come out the same now. Besides the DOM, styles and boxes
// depend on focus, the pointer, scrolling, fonts, animations and whatever a call may have set going.

const STIRRING =
  "focusin focusout pointerover pointerdown pointerup keydown scroll resize toggle input change hashchange";
let stirs = 0;
const stirred = () => void stirs++;

function watchStirs(target) {
  for (const type of STIRRING.split(" ")) listen(target, type, stirred, { capture: true, passive: true });
}

const ONLY_PAINTS = /color|shadow|^(background|outline|text-decoration|fill|stroke)/;

// One that never ends is no truer at one moment than at another.
const willEnd = ({ playState, effect, transitionProperty = "" }) =>
  playState === "running" &&
  effect?.getComputedTiming().endTime < Infinity &&
  !ONLY_PAINTS.test(transitionProperty);

/** Null while the page is on its way to looking different. */
function scene() {
  const shown = [...documents.values()].filter((doc) => doc.defaultView);
  if (shown.some((doc) => doc.fonts.status === "loading" || doc.getAnimations().some(willEnd))) return null;
  return `${revision} ${stirs} ${shown.map(({ defaultView }) => [defaultView.scrollX, defaultView.scrollY, defaultView.location.href])}`;
}
