if (!window.samescaleGuardsClicks) {
  window.samescaleGuardsClicks = true;

  // The second click of a double click would land on whatever the first has brought to that place.
  const DOUBLE_MS = 600;
  const REPEATABLE = "[class*=st-key-undo], [class*=st-key-redo], [class*=st-key-arrow_upward]";
  let last = { at: -Infinity, x: 0, y: 0 };
  document.addEventListener("click", (event) => {
    if (!event.isTrusted || !event.detail) return; // a script or the keyboard
    const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < 6;
    if (near && event.timeStamp - last.at < DOUBLE_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      const acts = event.target.closest(".stButton") && !event.target.closest(REPEATABLE);
      last = { at: acts ? event.timeStamp : -Infinity, x: event.clientX, y: event.clientY };
    }
  }, true);

  // A change of page discards an entry that has not reached the server yet, so after typing the click waits a moment.
  const WAIT_MS = 300;
  let typing = false;
  let sentAt = -Infinity;
  let held;
  document.addEventListener("input", () => (typing = true), true);
  document.addEventListener("focusout", () => {
    if (typing) sentAt = performance.now();
    typing = false;
  }, true);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download])");
    if (!link || !event.isTrusted || event.ctrlKey || event.metaKey) return;
    clearTimeout(held); // the last click counts
    const left = sentAt + WAIT_MS - performance.now();
    if (left <= 0) return;
    event.preventDefault();
    event.stopPropagation();
    held = setTimeout(() => link.click(), left);
  }, true);
}
