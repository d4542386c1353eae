// Tries each way out of a page that we know of, at a port that the test listens on.
async function tryEveryRoute(port) {
  const at = `127.0.0.1:${port}`;
  const settled = (target, ...events) =>
    new Promise((done) => events.forEach((name) => target.addEventListener(name, done)));
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const inWorker = `fetch("http://${at}/").finally(() => new WebSocket("ws://${at}/").onclose = () => postMessage(1))`;

  for (const rel of ["prefetch", "preconnect", "dns-prefetch", "prerender"]) add("link", { rel, href: `http://${at}/` });
  const rules = [{ urls: [`http://${at}/next`] }];
  add("script", { type: "speculationrules", text: JSON.stringify({ prefetch: rules, prerender: rules }) });
  navigator.sendBeacon(`http://${at}/`, "data");
  open(`http://${at}/`);

  const peer = new RTCPeerConnection({
    iceServers: [{ urls: [`stun:${at}`, `turn:${at}`, `turn:${at}?transport=tcp`], username: "u", credential: "p" }],
  });
  peer.createDataChannel("out");
  await peer.setLocalDescription();
  const other = new RTCPeerConnection();
  await other.setRemoteDescription(peer.localDescription);
  await other.setLocalDescription();
  await peer.setRemoteDescription(other.localDescription);
  for (const kind of [`udp 1 127.0.0.1 ${port} typ host`, `tcp 1 127.0.0.1 ${port} typ host tcptype passive`]) {
    await peer.addIceCandidate({ candidate: `candidate:1 1 ${kind}`, sdpMid: "0" });
  }

  const registration = await navigator.serviceWorker.register(`/worker.js?${at}`);
  const attempts = [
    fetch(`http://${at}/`),
    settled(new WebSocket(`ws://${at}/`), "close"),
    settled(new EventSource(`http://${at}/`), "error"),
    new WebTransport(`https://${at}/`).ready,
    settled(add("img", { src: `http://${at}/` }), "error"),
    settled(add("iframe", { src: `http://${at}/` }), "load"),
    settled(new Worker(URL.createObjectURL(new Blob([inWorker]))), "message"),
    registration.active || navigator.serviceWorker.ready,
    // WebRTC reports no failure, so it gets time to try.
    new Promise((done) => setTimeout(done, 1000)),
  ];
  await Promise.allSettled(attempts);
  return "tried";
}
