// A change of page discards an entry that has not reached the server yet, so after typing the click waits a moment.
if (!window.samescaleMenuWaits) {
  window.samescaleMenuWaits = true;
  const WAIT_MS = 300;
  let typing = false;
  let sentAt = -Infinity;
  document.addEventListener("input", () => (typing = true), true);
  document.addEventListener("focusout", () => {
    if (typing) sentAt = performance.now();
    typing = false;
  }, true);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("header a[href], [data-testid=stSidebarNavLink], [data-testid=stPageLink-NavLink]");
    const left = sentAt + WAIT_MS - performance.now();
    if (!link || left <= 0 || !event.isTrusted || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    setTimeout(() => link.click(), left);
  }, true);
}
