// Changes for ever, in many tasks, so that each change has a trace of its own.
const { port1, port2 } = new MessageChannel();
window.ticks = 0;
port1.onmessage = () => {
  const clock = document.getElementById("clock");
  clock.textContent = clock.title = ++ticks;
  clock.append(document.createElement("b"));
  port2.postMessage(0);
};
port2.postMessage(0);
