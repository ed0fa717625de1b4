// Users' text enters the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child != null) node.append(child);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function headRow(names) {
  return html("tr", {}, names.map((name) => html("th", { scope: "col" }, name)));
}

function tableRow(cells) {
  const cell = (value) => html("td", { title: value }, html("bdi", {}, value));
  return html("tr", {}, cells.map((value) => cell(`${value ?? ""}`)));
}

/** Let a table row be chosen with the mouse, Enter, or the arrow keys from the row beside it. */
function choosable(row, choose) {
  row.tabIndex = 0;
  row.onclick = choose;
  row.onkeydown = (event) => {
    const rows = { ArrowUp: row.previousSibling, ArrowDown: row.nextSibling, Enter: row };
    const target = rows[event.key];
    if (!target) return;
    event.preventDefault();
    target.focus();
    target.click();
  };
  return row;
}

function markCurrent(body, row) {
  body.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
}

function caption(title, key = {}) {
  const entries = Object.entries(key).map(([kind, name]) => html("span", { class: kind }, name));
  const legend = html("p", { class: "key" }, entries);
  return html("figcaption", { class: "bar" }, html("h3", {}, title), legend);
}

/**
 * A text with its spans, which may overlap, marked. Offsets count code points, as Python's do.
 * A span is {start, end, kind} and may have a `passage` number or a `title`.
 */
function markedText(text, spans) {
  const characters = Array.from(text);
  const edges = new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  const waiting = [...spans].sort((a, b) => b.start - a.start);
  const fragment = document.createDocumentFragment();
  let open = [];
  for (let n = 0; n + 1 < cuts.length; n++) {
    while (waiting.at(-1)?.start <= cuts[n]) open.push(waiting.pop());
    open = open.filter((span) => span.end > cuts[n]);
    const piece = characters.slice(cuts[n], cuts[n + 1]).join("");
    fragment.append(open.length ? markFor(open, piece) : piece);
  }
  return fragment;
}

function markFor(spans, piece) {
  const mark = html("mark", {}, piece);
  const passages = [];
  for (const span of spans) {
    mark.classList.add(span.kind);
    if (span.title) mark.title = span.title;
    if (span.passage !== undefined) passages.push(span.passage);
  }
  if (passages.length) mark.dataset.passages = passages.join(" ");
  return mark;
}
