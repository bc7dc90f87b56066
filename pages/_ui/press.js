function (click) {
  const pressed = (window.samescalePressed ??= new Set());
  let triesLeft = 600;
  (function attempt() {
    const button = document.querySelector(`.st-key-${click} button`);
    if (pressed.has(click) || !triesLeft--) return;
    if (!button) return setTimeout(attempt, 25);
    pressed.add(click);
    button.click();
  })();
}
