function overviewCharts({ kind, overview, documents, map }) {
  const card = (title, key, figure) =>
    html("figure", { class: "card" }, caption(title, key), figure);
  if (kind === "place") {
    const largest = extent(overview.errors.map(([, error]) => error))[1] || 1;
    const errors = barChart(overview.errors, largest, (km) => `${count(km)} km`);
    return [
      card("The corpus", { site: "known", found: "estimated" }, corpusMap({ map, documents })),
      card("Cross-validation: mean error, by the error that was expected", {}, errors),
    ];
  }
  if (kind !== "date") {
    const { sizes, accuracies } = overview;
    return [
      card("Known documents", {}, barChart(sizes, sizes[0][1], count)),
      accuracies.length && card("Right in cross-validation", {}, barChart(accuracies, 1, percent)),
    ];
  }
  const { years, tested } = overview;
  const estimated = documents.filter((entry) => !entry.noEvidence).map((entry) => entry.estimate);
  const key = { known: "dated", estimated: "estimated" };
  const errorTitle = "Cross-validation: estimate (up) against true year";
  return [
    card("The corpus over time", key, timeChart(years, estimated)),
    tested.length && card(errorTitle, { guide: "exact" }, errorChart(tested)),
  ];
}

function showFolded(id, title, selector, rows) {
  byId(id).hidden = false;
  byId(id).querySelector("summary").textContent = title;
  filled(byId(id).querySelector(selector), {}, rows);
}

function showReport(report) {
  byId("note").textContent = report.note;
  for (const [figure, meaning] of report.figures) {
    const lines = [html("dt", {}, figure), html("dd", {}, meaning)];
    byId("figures").append(html("div", { class: "card" }, lines));
  }
  byId("overview").append(...overviewCharts(report).filter(Boolean));
  if (report.problems.length) {
    const items = report.problems.map((problem) => html("li", {}, problem));
    showFolded("problems", `Problems in the files (${count(items.length)})`, "ul", items);
  }
  if (report.outliers?.length) {
    const rows = report.outliers.map(tableRow);
    const title = `Dated documents whose wording points to another time (${count(rows.length)})`;
    const head = headRow(["Document", "Recorded date", "Estimate"]);
    showFolded("outliers", title, "table", [head, rows]);
  }
  byId("results").hidden = !report.documents.length;
  showTable(report.columns, report.documents, (entry) => showDocument(report, entry));
}

showReport(JSON.parse(byId("data").textContent));
