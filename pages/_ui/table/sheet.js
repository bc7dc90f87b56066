// The file's text reaches the page only through textContent.
const ACTIONS = {
  keep: "Keep this row",
  drop: "Drop this row",
  "drop like": "Drop every row like this",
  join: "Join it to the header",
  stack: "Stack the blocks, with their titles",
  table: "Read this table",
  header: "This is the header",
  "no header": "There is no header",
  last: "This is the last row",
};

function made(tag, className, text) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (text !== undefined) element.textContent = text;
  return element;
}

function skipped(count, columns) {
  const cell = made("td", "", `${count.toLocaleString("en")} more ${count === 1 ? "line" : "lines"}`);
  cell.colSpan = columns + 1;
  const row = made("tr", "skipped");
  row.append(made("th", "", "⋮"), cell);
  return row;
}

function drawn(line, columns) {
  const row = made("tr", line.kind);
  row.dataset.line = line.number;
  const number = made("th");
  if (line.actions.length) {
    const button = made("button", "", line.number);
    button.setAttribute("aria-label", `Line ${line.number}`);
    number.append(button);
  } else if (line.number) number.textContent = line.number;
  row.append(number, made("td", "why", line.reason));
  // A title or a note may run on across the empty cells after it, as in a spreadsheet.
  const filled = line.cells.findLastIndex((cell) => cell) + 1;
  for (const text of line.cells.slice(0, filled)) {
    const cell = made("td", "", text);
    cell.title = text;
    row.append(cell);
  }
  if (filled < columns) {
    const last = filled && line.kind !== "data" ? row.lastChild : row.appendChild(made("td"));
    last.colSpan = columns - row.children.length + 3;
    last.className = "runs-on";
  }
  return row;
}

function lineBox(lastLine, goTo) {
  const box = made("input");
  Object.assign(box, { type: "number", min: 1, max: lastLine, placeholder: "Go to line" });
  box.setAttribute("aria-label", "Go to line");
  // An `onkeydown` that returned false would cancel the key, be it a digit or Tab.
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !box.value || !box.reportValidity()) return;
    event.preventDefault(); // or the same Enter would press the line that takes the focus
    goTo(Number(box.value));
  });
  return box;
}

function moveByArrow(event) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const next = buttons[buttons.indexOf(event.target) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

// The lines are one stop for the Tab key, however many there are. The arrow keys move among them.
function makeTabStop(body, stop) {
  for (const button of body.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const old = parentElement.querySelector(".sheet");
  const contents = JSON.stringify(data);
  if (old?.contents === contents) return;
  const sameFile = old?.file === data.file;
  const scrolled = old?.querySelector(".lines").scrollTop;
  const hadFocus = old?.matches(":focus-within");

  const columns = Math.max(1, ...data.lines.map((line) => line.cells.length));
  const choices = made("div", "choices", "Select a line to change what is made of it.");
  choices.setAttribute("aria-live", "polite");
  const body = made("tbody");
  body.onkeydown = moveByArrow;
  const lines = made("div", "lines");
  lines.appendChild(made("table")).append(body);
  lines.firstChild.setAttribute("aria-label", "The lines of the file");

  function select(line, row) {
    body.querySelector(".selected")?.classList.remove("selected");
    row.classList.add("selected");
    choices.replaceChildren(made("span", "", `Line ${line.number}:`));
    for (const action of line.actions) {
      const button = choices.appendChild(made("button", "", ACTIONS[action]));
      button.onclick = () => setTriggerValue("point", { action, line: line.number });
    }
  }

  function reveal(number) {
    const row = body.querySelector(`[data-line="${number}"]`);
    if (row) lines.scrollTop = row.offsetTop - lines.clientHeight / 3;
    return row;
  }

  function goTo(number, focus = true) {
    const row = reveal(number);
    if (row) select(data.lines.find((line) => line.number === number), row);
    if (focus) row?.querySelector("button")?.focus({ preventScroll: true });
    return row;
  }

  let next = 1;
  for (const line of data.lines) {
    if (line.number > next) body.append(skipped(line.number - next, columns));
    next = line.number + 1;
    const row = body.appendChild(drawn(line, columns));
    if (!line.actions.length) continue;
    row.classList.add("live");
    row.onclick = (event) => {
      select(line, row);
      if (!event.detail) choices.querySelector("button").focus(); // it was chosen from the keyboard
    };
  }

  makeTabStop(body, body.querySelector("button"));
  body.addEventListener("focusin", (event) => makeTabStop(body, event.target));

  const bar = made("div", "bar");
  bar.append(choices, lineBox(data.last_line, (number) => goTo(number) || setTriggerValue("look", number)));
  const sheet = Object.assign(made("div", "sheet"), { contents, file: data.file });
  sheet.append(bar, lines);
  if (old) old.replaceWith(sheet);
  else parentElement.append(sheet);

  if (sameFile && data.around) goTo(data.around, hadFocus);
  else if (!reveal(data.start) && sameFile) lines.scrollTop = scrolled;
}
