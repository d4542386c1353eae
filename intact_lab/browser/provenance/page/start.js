performance.addEventListener(SAY.reportDelegates, reportDelegates);
wrapSurface();
wrapListeners();
wrapCallbacks();
