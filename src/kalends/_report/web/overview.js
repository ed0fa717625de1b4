function overviewCharts(charts) {
  if (PAGE.kind === "place") {
    const largest = extent(charts.errors.map(([, error]) => error))[1] || 1;
    const errors = barChart(charts.errors, largest, (km) => `${count(km)} km`);
    return [
      figure(
        "The corpus",
        { site: "known", found: "estimated" },
        placesMap(PAGE.map, charts.estimated),
      ),
      charts.errors.length &&
      figure("Cross-validation: mean error, by the error that was expected", {}, errors),
    ];
  }
  if (PAGE.kind === "label") {
    const { sizes, accuracies } = charts;
    return [
      figure("Known documents", {}, barChart(sizes, sizes[0][1], count)),
      accuracies.length &&
      figure("Right in cross-validation", {}, barChart(accuracies, 1, exactPercent)),
    ];
  }
  const { years, estimated, tested } = charts;
  const [axis, dating] = [axisOf(PAGE.unit), PAGE.kind === "date"];
  const key = { known: dating ? "dated" : "known", estimated: "estimated" };
  const errorTitle = `Held out: estimate (up) against true ${PAGE.unit.name}`;
  return [
    figure(
      dating ? "The corpus over time" : "The corpus by value",
      key,
      histogram(years, estimated, axis),
    ),
    tested.length && figure(errorTitle, { guide: "exact" }, errorChart(tested, axis)),
  ];
}

// Longer lists would push the documents out of the window.
const MOST_DETAILS_UNFOLDED = 3;

/** The sentences that the command prints. Those with a figure stand side by side. */
function overview({ summary, charts }) {
  const sentence = ([text, , isDoubt, details]) => {
    const kind = { class: isDoubt ? "doubt" : "quiet" };
    return details.length > MOST_DETAILS_UNFOLDED
      ? html("details", kind, html("summary", {}, text), details.map((x) => html("p", {}, x)))
      : html("p", kind, text, details.map((x) => [html("br"), x]));
  };
  const figureCard = ([text, number, , details]) => {
    const lines = [text, ...details].map((line) => html("dd", {}, line));
    return html("div", { class: "card" }, html("dt", {}, number), lines);
  };
  const first = summary.findIndex(([, number]) => number);
  const rest = summary.slice(first).filter(([, number]) => !number);
  return [
    first > 0 && html("div", { id: "shifts" }, summary.slice(0, first).map(sentence)),
    html("dl", { id: "figures" }, summary.filter(([, number]) => number).map(figureCard)),
    html("div", { id: "measured" }, rest.map(sentence)),
    fitted(() => overviewCharts(charts).filter(Boolean).map((x) => card(x)), { id: "overview" }),
  ];
}
