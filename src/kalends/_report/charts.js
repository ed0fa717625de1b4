const CHART = { width: 590, left: 40, right: 28, top: 8, bottom: 22 };

function extent(values, margin = 0) {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  const room = margin * Math.max(high - low, 10);
  return [low - room, high + room];
}

function scale([low, high], from, to) {
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

/** An empty chart with its axes, and the scales to draw on it with. */
function chart(label, height, across, up, axis, upAxis) {
  const upTicks = upAxis?.ticks(up, 5) ?? [];
  const longest = Math.max(0, ...upTicks.map(([, text]) => text.length));
  const left = upAxis ? Math.max(CHART.left, 8 + 7 * longest) : CHART.right;
  const [right, floor] = [CHART.width - CHART.right, height - CHART.bottom];
  const [x, y] = [scale(across, left, right), scale(up, floor, CHART.top)];
  const rule = (level) => svg("line", { class: "rule", x1: left, x2: right, y1: level, y2: level });
  const node = svg(
    "svg",
    { viewBox: `0 0 ${CHART.width} ${height}`, role: "img", "aria-label": label },
    rule(floor),
    axis.ticks(across, 10).map(([value, text]) =>
      svg("text", { x: x(value), y: height - 4, "text-anchor": "middle" }, text),
    ),
    upTicks.flatMap(([value, text]) => [
      rule(y(value)),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, text),
    ]),
  );
  return { node, x, y };
}

function histogram(label, known, estimated, axis) {
  const [first, last] = extent([...known, ...estimated]);
  const step = roundStep(last - first, 70);
  const start = Math.floor(first / step) * step;
  const bins = Array.from({ length: Math.floor((last - start) / step) + 1 }, () => [0, 0]);
  [known, estimated].forEach((years, series) => {
    for (const year of years) bins[Math.floor((year - start) / step)][series]++;
  });
  const tallest = extent(bins.map(([a, b]) => a + b))[1];
  const across = [start, start + bins.length * step];
  const { node, x, y } = chart(label, 190, across, [0, tallest], axis, COUNT_AXIS);
  bins.forEach(([dated, guessed], n) => {
    const from = start + n * step;
    const width = 0.88 * (x(from + step) - x(from));
    const bar = (kind, low, high) =>
      svg("rect", { class: kind, x: x(from), width, y: y(high), height: y(low) - y(high) });
    const range = [...new Set([from, from + step - 1])].map(axis.label).join(" to ");
    const title = `${range}: ${dated} known, ${guessed} estimated`;
    const bars = [bar("known", 0, dated), bar("estimated", dated, dated + guessed)];
    node.append(svg("g", {}, svg("title", {}, title), bars));
  });
  return node;
}

function errorChart(label, points, axis) {
  const range = extent(points.flatMap(([, truth, estimate]) => [truth, estimate]), 0.02);
  const { node, x, y } = chart(label, 190, range, range, axis, axis);
  const r = points.length > 500 ? 1.6 : 3;
  for (const [id, truth, estimate] of points) {
    const values = `recorded ${axis.label(truth)}, estimated ${axis.label(estimate)}`;
    const title = svg("title", {}, `${id}: ${values}`);
    node.append(svg("circle", { class: "dot", cx: x(truth), cy: y(estimate), r }, title));
  }
  const [low, high] = range;
  node.append(svg("line", { class: "guide", x1: x(low), y1: y(low), x2: x(high), y2: y(high) }));
  return node;
}

/** `curve` has heights for the position `first` and at every `step` after it. */
function distributionChart(label, { curve, positions, recorded }, parallelYears, axis) {
  const [estimate, lower, upper] = positions;
  const { first, step, heights } = curve;
  const last = first + step * (heights.length - 1);
  const across = extent([first, last, lower, upper, ...parallelYears, ...recorded], 0.04);
  const top = extent(heights)[1];
  const { node, x, y } = chart(label, 150, across, [0, top], axis);
  const outline = heights.map((height, n) => `${x(first + n * step)},${y(height)}`);
  const points = [`${x(first - step / 2)},${y(0)}`, ...outline, `${x(last + step / 2)},${y(0)}`];
  const area = (kind) => svg("polygon", { class: kind, points: points.join(" ") });
  const upright = (kind, year) =>
    svg("line", { class: kind, x1: x(year), x2: x(year), y1: y(0), y2: y(top) });
  const dot = (year) => svg("circle", { class: "parallel", cx: x(year), cy: y(0), r: 5 });
  const inside = { x: x(lower - 0.5), width: x(upper + 0.5) - x(lower - 0.5), height: y(0) };
  node.append(
    svg("clipPath", { id: "interval" }, svg("rect", inside)),
    area("tail"),
    svg("g", { "clip-path": "url(#interval)" }, area("interval")),
    upright("median", estimate),
    ...[...new Set(recorded)].map((year) => upright("guide", year)),
    ...parallelYears.map(dot),
  );
  return node;
}

/** Labelled bars from rows of [name, value]; `full` is the value of a whole bar. */
function barChart(rows, full, show) {
  const cells = rows.flatMap(([name, value]) => {
    const bar = html("div");
    bar.style.width = `${(100 * value) / full}%`;
    return [html("bdi", { title: name }, name), bar, html("span", {}, show(value))];
  });
  return html("div", { class: "scroll" }, html("div", { class: "shares" }, cells));
}
