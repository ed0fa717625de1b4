// A cell is a plain value, or {value, node}: `value` is sorted and saved, and `node()` is shown.

// Rows are added as the reader scrolls, so a long table opens as quickly as a short one.
const ROWS_AT_ONCE = 40;
const collator = new Intl.Collator("en", { numeric: true });

const plainValue = (cell) => (cell?.node ? cell.value : cell);

/** Numbers and dates BC by value, then words; `direction` is 1 or -1, and empty cells stay last. */
function compareCells(a, b, direction) {
  const [aEmpty, bEmpty] = [a, b].map((cell) => cell == null || cell === "");
  if (aEmpty || bEmpty) return aEmpty - bEmpty;
  const [x, y] = [a, b].map((cell) => Number(`${cell}`.replace(/^(\d+) BC\b.*/, "-$1")));
  const [aWord, bWord] = [isNaN(x), isNaN(y)];
  return direction * (aWord && bWord ? collator.compare(a, b) : aWord - bWord || x - y);
}

function tableCell(cell, name) {
  const text = `${plainValue(cell) ?? ""}`;
  const shown = cell?.node ? cell.node() : isolated(text);
  const title = text && (shown.textContent || text) || null;
  return html("td", { title, "data-name": name }, shown);
}

/** A table that sorts and saves. A column without a name holds buttons, and does neither. */
class Table {
  /**
   * `choose` is called with the row that the reader picks, and `sorted` after each sort.
   * `everything` fetches the rows to save, where only some are shown.
   */
  constructor(title, columns, rows, { choose, sorted, everything } = {}) {
    Object.assign(this, { columns, choose, sorted });
    this.headings = columns.map((name, column) => {
      const sort = () =>
        this.sortBy(column, this.order?.column === column ? -this.order.direction : 1);
      return html(
        "th",
        { scope: "col", "data-name": name },
        name && button(name, sort, { class: "sort", dir: "auto" }),
      );
    });
    this.body = html("tbody");
    const table = html(
      "table",
      { "aria-label": title },
      html("thead", {}, html("tr", {}, this.headings)),
      this.body,
    );
    this.node = html("div", { class: "scroll", onscroll: () => this.addRowsIfNeeded() }, table);
    this.saver = saveButton(
      "CSV",
      title,
      async () => this.csv(await (everything?.() ?? this.rows)),
    );
    this.show(rows);
  }

  csv(rows) {
    const named = (cells) => cells.filter((_, column) => this.columns[column]).map(plainValue);
    return asCsv([this.columns, ...rows].map(named));
  }

  show(rows) {
    this.rows = [...rows];
    if (this.order) {
      const { column, direction } = this.order;
      this.rows.sort((a, b) =>
        compareCells(plainValue(a[column]), plainValue(b[column]), direction)
      );
    }
    this.body.replaceChildren();
    this.node.scrollTop = 0;
    this.addRows();
    this.mark(this.chosen);
  }

  /** Show more rows, without losing the reader's place. */
  extend(rows) {
    const [{ scrollTop }, nShown] = [this.node, this.body.rows.length];
    this.show(rows);
    while (this.body.rows.length <= nShown && this.body.rows.length < rows.length) this.addRows();
    this.node.scrollTop = scrollTop;
  }

  sortBy(column, direction) {
    this.order = { column, direction };
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    this.headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    this.show(this.rows);
    this.sorted?.();
  }

  addRowsIfNeeded() {
    const { scrollTop, clientHeight, scrollHeight } = this.node;
    if (scrollTop + 3 * clientHeight > scrollHeight) this.addRows();
  }

  addRows() {
    const first = this.body.rows.length;
    for (const cells of this.rows.slice(first, first + ROWS_AT_ONCE)) {
      const row = html("tr", {}, cells.map((cell, n) => tableCell(cell, this.columns[n])));
      if (this.choose) this.letChoose(row, cells);
      this.body.append(row);
    }
    if (first) this.mark(this.chosen);
  }

  /** A row is chosen with the mouse, Enter, or the arrow keys from the row beside it. */
  letChoose(row, cells) {
    row.tabIndex = -1;
    row.onclick = (event) => event.target.closest("a, button") || this.pick(cells);
    row.onkeydown = (event) => {
      const rows = { ArrowUp: row.previousSibling, ArrowDown: row.nextSibling, Enter: row };
      const target = event.target === row && rows[event.key];
      if (!target) return;
      event.preventDefault();
      target.focus();
      target.click();
    };
  }

  pick(cells) {
    this.mark(cells);
    this.choose(cells);
  }

  /** Only one row takes the Tab key, so that it leads past the table in one step. */
  mark(cells) {
    this.chosen = cells;
    if (!this.choose) return;
    for (const row of this.body.querySelectorAll('tr[tabindex="0"]')) {
      row.tabIndex = -1;
      row.removeAttribute("aria-current");
    }
    const current = this.body.rows[this.rows.indexOf(cells)];
    current?.setAttribute("aria-current", "true");
    (current ?? this.body.rows[0])?.setAttribute("tabindex", "0");
  }
}

/** A table under its title, with a button that saves it. `note` says how to read it. */
function titledTable(title, columns, rows, { note, ...options } = {}) {
  const table = new Table(title, columns, rows, options);
  const heading = bar(html("h3", {}, title), table.saver);
  return [heading, note && quiet(note), rows.length > 0 && table.node];
}
