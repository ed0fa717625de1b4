/** The overview, the table of documents, and under it the case of the chosen one. */
function documentsView(values) {
  const [summary, table] = [askOnce("overview"), askOnce("table")];
  const list = awaited(table, (listed) => documentList(listed, values), "Estimating…");
  const parts = [awaited(summary, overview, "Measuring…"), list];
  if (values.has("id")) Promise.allSettled([summary, table]).then(revealCase);
  return parts;
}

/** If the case lies below the window, scroll until the table is at the top. */
function revealCase() {
  const table = document.getElementById("results");
  if (table?.getBoundingClientRect().bottom > innerHeight - 200) table.scrollIntoView();
}

/** A year is sorted and saved as a number, and shown as it is written. */
function yearCell(year) {
  return { value: year, node: () => html("span", { class: "year" }, yearLabel(year)) };
}

const probabilityCell = (share) => ({ value: share, node: () => isolated(percent(share)) });

function documentList(listed, values) {
  const { columns, rows: plainRows, years, probabilities, note, opensFirst = true } = listed;
  if (!plainRows.length) return null;
  const written = (cell, column) => {
    if (cell < 0 && years.includes(columns[column])) return yearCell(cell);
    return cell !== null && probabilities.includes(columns[column]) ? probabilityCell(cell) : cell;
  };
  const rows = plainRows.map((cells) => cells.map(written));
  const title = LIVE ? "Documents" : "Estimates";
  const keepLink = () => {
    const sort = table.order &&
      `${table.order.direction < 0 ? "-" : "+"}${columns[table.order.column]}`;
    if (node.isConnected) {
      rememberQuestion("", shown.question ?? questionAbout(null), { q: search.value, sort });
    }
  };
  const shown = new Case(keepLink);
  const choose = ([id]) => {
    shown.open(questionAbout(id));
    keepLink();
    revealCase();
  };
  const table = new Table(title, columns, rows, { choose, sorted: keepLink });
  const total = counted(rows.length, "document");
  const tally = html("span", { id: "count", class: "quiet", role: "status" }, total);

  /** `ids` is null if nothing was searched for. */
  function showMatches(ids) {
    const wanted = ids && new Set(ids);
    table.show(wanted ? rows.filter(([id]) => wanted.has(id)) : rows);
    tally.textContent = wanted ? `${count(table.rows.length)} of ${total}` : total;
    // In the workbench, opening a known document can mean learning again without it.
    if (!LIVE && table.rows.length && !table.rows.includes(table.chosen)) table.pick(table.rows[0]);
    keepLink();
  }
  const askSearch = latestOnly("search", showMatches, (error) => fill(tally, error.message));
  const hint = "Search the table and the texts";
  const search = html("input", {
    ...{ id: "search", type: "search", dir: "auto", placeholder: hint, "aria-label": hint },
    value: values.get("q"),
    oninput: () => askSearch({ words: search.value }),
  });
  const heading = bar(html("h2", {}, title), tally, search, table.saver);
  const node = html(
    "section",
    { id: "results", class: "card" },
    heading,
    note && quiet(note),
    table.node,
  );

  const [sign, column] = [values.get("sort")?.[0], columns.indexOf(values.get("sort")?.slice(1))];
  if (column >= 0) table.sortBy(column, sign === "-" ? -1 : 1);
  if (values.has("id")) shown.open(readQuestion(values));
  else if (opensFirst) shown.open(questionAbout(rows[0][0]));
  table.mark(rows.find(([id]) => id === shown.question?.id));
  if (search.value) search.oninput();
  return [node, shown.node];
}

// A text that no link can hold must still be there when the reader comes back from another view.
let longText = "";

/** One document, or a text of the reader's own. */
function caseView(view, values) {
  const question = readQuestion(values);
  const shown = new Case((revised) => {
    if (view === "text") longText = outgrowsLink(revised) ? revised.text : "";
    rememberQuestion(view, revised);
  });
  const found = values.has("end") ? { start: +values.get("start"), end: +values.get("end") } : null;
  shown.open(
    question.id === null ? { ...question, text: question.text ?? longText } : question,
    found,
  );
  if (question.id === null) shown.ours.box?.setAttribute("data-first", "");
  return shown.node;
}

/** A case as it was saved, with all that a reader needs to repeat it. */
function savedCaseView() {
  const shown = new Case();
  shown.open(PAGE.question);
  return [shown.node, aboutView()];
}
