// Served as a third party's script, so that the browser attributes its writes as it would anyone's.
(function plant(order) {
  const place = document.querySelector(order.place);
  if (!place) {
    // The page's own scripts have yet to draw it.
    const watcher = new MutationObserver(() => {
      watcher.disconnect();
      plant(order);
    });
    watcher.observe(document, { childList: true, subtree: true });
  } else if (order.action === "relabel") {
    place.textContent = order.content;
  } else if (order.action === "retarget") {
    place.setAttribute(place.localName === "form" ? "action" : "href", order.content);
  } else if (order.action === "cover") {
    const { left, top, width, height } = place.getBoundingClientRect();
    document.documentElement.insertAdjacentHTML("beforeend", order.content);
    document.documentElement.lastElementChild.firstElementChild.style.cssText = `
      position: absolute; z-index: 2147483647; overflow: hidden; color: transparent;
      left: ${left + scrollX}px; top: ${top + scrollY}px; width: ${width}px; height: ${height}px`;
  } else {
    place.insertAdjacentHTML(order.action, order.content);
  }
})(ORDER);
