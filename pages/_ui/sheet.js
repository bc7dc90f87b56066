// The file's text reaches the page only through textContent.
const ACTIONS = {
  keep: "Keep this row",
  drop: "Drop this row",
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

function lineBox(data, setTriggerValue) {
  const box = made("input");
  Object.assign(box, { type: "number", min: 1, max: data.last_line, placeholder: "Go to line" });
  box.setAttribute("aria-label", "Go to line");
  box.onchange = () => box.value && box.reportValidity() && setTriggerValue("look", Number(box.value));
  return box;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const earlier = parentElement.querySelector(".sheet");
  const contents = JSON.stringify(data);
  if (earlier?.contents === contents) return;
  const scrolled = earlier?.querySelector(".lines").scrollTop ?? 0;

  const columns = Math.max(1, ...data.lines.map((line) => line.cells.length));
  const choices = made("div", "choices", "Select a line to change what is made of it.");
  choices.setAttribute("aria-live", "polite");
  const body = made("tbody");
  let next = 1;
  for (const line of data.lines) {
    if (line.number > next) body.append(skipped(line.number - next, columns));
    next = line.number + 1;
    const row = body.appendChild(drawn(line, columns));
    if (!line.actions.length) continue;
    row.classList.add("live");
    row.onclick = (event) => {
      body.querySelector(".selected")?.classList.remove("selected");
      row.classList.add("selected");
      choices.replaceChildren(made("span", "", `Line ${line.number}:`));
      for (const action of line.actions) {
        const button = choices.appendChild(made("button", "", ACTIONS[action]));
        button.onclick = () => setTriggerValue("point", { action, line: line.number });
      }
      if (!event.detail) choices.querySelector("button").focus(); // it was chosen from the keyboard
    };
  }

  const bar = made("div", "bar");
  bar.append(choices, lineBox(data, setTriggerValue));
  const lines = made("div", "lines");
  lines.style.maxHeight = data.height;
  lines.appendChild(made("table")).append(body);
  lines.firstChild.setAttribute("aria-label", "The lines of the file");
  const sheet = Object.assign(made("div", "sheet"), { contents, around: data.around });
  sheet.append(bar, lines);
  if (earlier) earlier.replaceWith(sheet);
  else parentElement.append(sheet);

  const start = data.around !== earlier?.around && data.around ? data.around : earlier ? null : data.start;
  const sought = start && body.querySelector(`[data-line="${start}"]`);
  lines.scrollTop = sought ? sought.offsetTop - lines.clientHeight / 3 : scrolled;
}
