performance.addEventListener(SAY.reportDelegates, reportDelegates);
// Among what loads are the scripts that may have wrapped something.
document.addEventListener("load", surroundWrappers, true);
wrapSurface();
wrapCallbacks();
wrapListeners();
wrapRelays();
watchEvaluation();
