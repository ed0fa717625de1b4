function saveFile(title, suffix, content) {
  const name = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80);
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: `${name || "kalends"}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveButton(format, title, content) {
  async function save({ target }) {
    try {
      saveFile(title, format.toLowerCase(), await content());
    } catch (error) {
      target.parentNode.after(failure(error));
    }
  }
  const name = `Save as ${format}: ${title}`;
  return button(format, save, { class: "save", "aria-label": name, title: `Save as ${format}` });
}

// As in the tables that Kalends writes, text that a spreadsheet would run gets an apostrophe.
const FORMULA = /^'*(?:\s*[=+@-].|[\t\r=])/s;
const SIGNED_NUMBER = /^[+-]\d+([.,]\d+)?([eE][+-]?\d+)?$/;

function csvCell(value) {
  const text = `${value ?? ""}`;
  const safe = FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
  // Where the comma is a decimal mark, spreadsheets split at semicolons.
  return /^ |[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Without the byte-order mark, Excel reads UTF-8 as the local code page. */
const asCsv = (rows) => `\ufeff${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;

const PAINT = [
  ...["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"],
  ...["stroke-linejoin", "paint-order", "font-size", "font-weight"],
];
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A chart that stands alone: with its colours, its title and its key. */
function asSvg(drawing, title, key) {
  const copy = drawing.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((node, place) => {
    const style = getComputedStyle(node);
    for (const name of PAINT) copies[place].setAttribute(name, style.getPropertyValue(name));
    copies[place].removeAttribute("href");
  });
  const { width, height } = drawing.viewBox.baseVal;
  const { color, backgroundColor } = getComputedStyle(drawing.closest(".card"));
  const { entries, bottom } = drawnKey(key, width, color);
  const whole = { width, height: bottom + height };
  const file = svg(
    "svg",
    { ...whole, viewBox: `0 0 ${whole.width} ${whole.height}`, "font-family": "sans-serif" },
    svg("rect", { ...whole, fill: backgroundColor }),
    svg("text", { x: 8, y: 18, fill: color, "font-size": 14, "font-weight": 700 }, title),
    entries,
    filled(copy, { y: bottom, width, height }, []),
  );
  return new XMLSerializer().serializeToString(file).replace(NOT_IN_XML, " ");
}

function drawnKey(key, width, ink) {
  let [x, y] = [8, 36];
  const entries = [...key.children].map((entry) => {
    const mark = getComputedStyle(entry, "::before");
    const room = 26 + 7 * entry.textContent.length;
    if (x > 8 && x + room > width) [x, y] = [8, y + 16];
    const symbol = svg("tspan", { fill: mark.color }, mark.content.slice(1, -1));
    const text = svg("text", { x, y, fill: ink, "font-size": 12 }, symbol, entry.textContent);
    x += room;
    return text;
  });
  return { entries, bottom: entries.length ? y + 10 : 28 };
}

/** A chart under its title and key, with a button that saves it. */
function figure(title, key, drawing) {
  const shownKey = key instanceof Node ? key : legend(key);
  const save = saveButton("SVG", title, () => asSvg(drawing, title, shownKey));
  drawing.setAttribute("aria-label", title);
  const caption = html("figcaption", { class: "bar" }, html("h3", {}, title), shownKey, save);
  return html("figure", {}, caption, html("div", { class: "drawing" }, drawing));
}
