// A frame's first document hands its window, already wrapped, to a same-origin successor.
const ownChannel = performance;
if (dispatch(ownChannel, new Event(SAY.wrapped, { cancelable: true }))) {
  ownChannel.addEventListener(SAY.wrapped, unbind(Event.prototype.preventDefault));
  ownChannel.addEventListener(SAY.reportDelegates, reportDelegates);
  wrapSurface();
  wrapCallbacks();
}
