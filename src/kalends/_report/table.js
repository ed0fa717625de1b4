// Rows are added as the reader scrolls, so a long table opens as quickly as a short one.
const ROWS_AT_ONCE = 100;
const collator = new Intl.Collator("en", { numeric: true });

const searchable = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/\s\s+|[^\S ]/g, " ");

/** Numbers by value, then words; `direction` is 1 or -1, and empty cells stay last. */
function compareCells(a, b, direction) {
  const [aEmpty, bEmpty] = [a, b].map((cell) => cell === null || cell === "");
  if (aEmpty || bEmpty) return aEmpty - bEmpty;
  const [aWord, bWord] = [isNaN(a), isNaN(b)];
  return direction * (aWord && bWord ? collator.compare(a, b) : aWord - bWord || a - b);
}

/** Fill the table of estimates, and call `open` with each document that the reader chooses. */
function showTable(columns, documents, open) {
  const [head, body, scroller] = ["thead", "tbody", ".scroll"].map((selector) =>
    byId("results").querySelector(selector),
  );
  const sorted = [...documents];
  let [shown, chosen] = [sorted, null];

  function addRows() {
    for (const entry of shown.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
      const row = choosable(tableRow(entry.cells), () => {
        markCurrent(body, row);
        open((chosen = entry));
      });
      body.append(row);
      if (entry === chosen) markCurrent(body, row);
    }
  }

  function refresh() {
    const wanted = searchable(byId("search").value).trim();
    const words = (entry) => (entry.words ??= searchable(`${entry.cells.join(" ")} ${entry.text}`));
    shown = wanted ? sorted.filter((entry) => words(entry).includes(wanted)) : sorted;
    const total = `${count(documents.length)} document${documents.length === 1 ? "" : "s"}`;
    byId("count").textContent = wanted ? `${count(shown.length)} of ${total}` : total;
    body.replaceChildren();
    scroller.scrollTop = 0;
    addRows();
    if (!shown.includes(chosen)) body.rows[0]?.click();
  }

  function sortBy(column, heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    head.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    sorted.sort((a, b) => compareCells(a.cells[column], b.cells[column], direction));
    refresh();
  }

  head.append(headRow(columns.map((name) => html("button", { dir: "auto" }, name))));
  head.querySelectorAll("th").forEach((th, column) => (th.onclick = () => sortBy(column, th)));
  scroller.onscroll = () => {
    if (scroller.scrollTop + 3 * scroller.clientHeight > scroller.scrollHeight) addRows();
  };
  byId("search").oninput = refresh;
  refresh();
}
