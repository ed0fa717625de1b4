function overviewCharts({ charts }) {
  if (PAGE.kind === "place") {
    const largest = extent(charts.errors.map(([, error]) => error))[1] || 1;
    const errors = barChart(charts.errors, largest, (km) => `${count(km)} km`);
    return [
      figure(
        "The corpus",
        { site: "known", found: "estimated" },
        placesMap(PAGE.map, charts.estimated),
      ),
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

/** The known documents, and how well they are estimated. */
function overview(summary) {
  const figures = summary.figures.map(([number, meaning]) =>
    html("div", { class: "card" }, html("dt", {}, number), html("dd", {}, meaning))
  );
  return [
    html("dl", { id: "figures" }, figures),
    html("p", { id: "measured", class: "quiet" }, summary.measured),
    html(
      "div",
      { id: "overview" },
      overviewCharts(summary).filter(Boolean).map((each) => card(each)),
    ),
  ];
}
