performance.addEventListener(SAY.reportDelegates, reportDelegates);
wrapSurface();
wrapCallbacks();
wrapListeners();
