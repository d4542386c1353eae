// Messages to the ledger. Each is answered at once: true if the ledger cancelled the event.

const nodeEvent = new MouseEvent("");
const textEvent = new CustomEvent("");
const initNodeEvent = unbind(MouseEvent.prototype.initMouseEvent);
const initTextEvent = unbind(CustomEvent.prototype.initCustomEvent);
const isClosed = getterOf(window, "closed");

function tellNode(name, node) {
  initNodeEvent(nodeEvent, name, false, true, null, 0, 0, 0, 0, 0, false, false, false, false, 0, node);
  return !dispatch(channel, nodeEvent);
}

function tellText(name, text) {
  initTextEvent(textEvent, name, false, true, text);
  return !dispatch(channel, textEvent);
}
