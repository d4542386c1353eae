// The least that a page without instrumentation needs to be called settled by the same rule.
globalThis.lastChange = performance.now();
new MutationObserver((changes) => {
  if (changes.some(({ attributeName }) => attributeName !== "style")) globalThis.lastChange = performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
globalThis.quietFor = () => (performance.now() - globalThis.lastChange) / 1000;
