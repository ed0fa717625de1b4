function overviewCharts({ kind, overview, documents, map, unit }) {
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
  if (kind === "label") {
    const { sizes, accuracies } = overview;
    return [
      card("Known documents", {}, barChart(sizes, sizes[0][1], count)),
      accuracies.length && card("Right in cross-validation", {}, barChart(accuracies, 1, percent)),
    ];
  }
  const { years, tested } = overview;
  const answered = documents.filter((entry) => !entry.noEvidence);
  const estimated = answered.map((entry) => entry.positions[0]);
  const [axis, dating] = [axisOf(unit), kind === "date"];
  const key = { known: dating ? "dated" : "known", estimated: "estimated" };
  const corpusTitle = dating ? "The corpus over time" : "The corpus by value";
  const errorTitle = `Cross-validation: estimate (up) against true ${unit.name}`;
  return [
    card(corpusTitle, key, histogram(corpusTitle, years, estimated, axis)),
    tested.length && card(errorTitle, { guide: "exact" }, errorChart(errorTitle, tested, axis)),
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
    const title =
      report.kind === "date"
        ? "Dated documents whose wording points to another time"
        : "Known documents whose wording points to another value";
    const head = headRow(["Document", `Recorded ${report.kind}`, "Estimate"]);
    showFolded("outliers", `${title} (${count(rows.length)})`, "table", [head, rows]);
  }
  byId("results").hidden = !report.documents.length;
  showTable(report.columns, report.documents, (entry) => showDocument(report, entry));
}

showReport(JSON.parse(byId("data").textContent));
