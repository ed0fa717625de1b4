const CHART = { width: 590, left: 40, right: 16, top: 8, bottom: 22 };

/** The first of 1, 2, 5, 10, 20, ... that cuts `span` into at most `parts`. */
function roundStep(span, parts) {
  const least = Math.max(span / parts, 1);
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
}

function ticks([low, high], parts) {
  const step = roundStep(high - low, parts);
  const values = [];
  for (let value = Math.ceil(low / step) * step; value <= high; value += step) values.push(value);
  return values;
}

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
function chart(label, height, across, up, { ruled = true } = {}) {
  const left = ruled ? CHART.left : CHART.right;
  const [right, floor] = [CHART.width - CHART.right, height - CHART.bottom];
  const [x, y] = [scale(across, left, right), scale(up, floor, CHART.top)];
  const rule = (level) => svg("line", { class: "rule", x1: left, x2: right, y1: level, y2: level });
  const node = svg(
    "svg",
    { viewBox: `0 0 ${CHART.width} ${height}`, role: "img", "aria-label": label },
    rule(floor),
    ticks(across, 10).map((value) =>
      svg("text", { x: x(value), y: height - 4, "text-anchor": "middle" }, value),
    ),
    (ruled ? ticks(up, 5) : []).flatMap((value) => [
      rule(y(value)),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value),
    ]),
  );
  return { node, x, y };
}

function timeChart(known, estimated) {
  const [first, last] = extent([...known, ...estimated]);
  const step = roundStep(last - first, 70);
  const start = Math.floor(first / step) * step;
  const bins = Array.from({ length: Math.floor((last - start) / step) + 1 }, () => [0, 0]);
  [known, estimated].forEach((years, series) => {
    for (const year of years) bins[Math.floor((year - start) / step)][series]++;
  });
  const tallest = extent(bins.map(([a, b]) => a + b))[1];
  const across = [start, start + bins.length * step];
  const { node, x, y } = chart("Documents over time", 190, across, [0, tallest]);
  bins.forEach(([dated, guessed], n) => {
    const from = start + n * step;
    const width = 0.88 * (x(from + step) - x(from));
    const bar = (kind, low, high) =>
      svg("rect", { class: kind, x: x(from), width, y: y(high), height: y(low) - y(high) });
    const title = `${yearRange(from, from + step - 1)}: ${dated} dated, ${guessed} estimated`;
    const bars = [bar("known", 0, dated), bar("estimated", dated, dated + guessed)];
    node.append(svg("g", {}, svg("title", {}, title), bars));
  });
  return node;
}

function errorChart(points) {
  const range = extent(points.flatMap(([, truth, estimate]) => [truth, estimate]), 0.02);
  const { node, x, y } = chart("Estimated against true years", 190, range, range);
  const r = points.length > 500 ? 1.6 : 3;
  for (const [id, truth, estimate] of points) {
    const title = svg("title", {}, `${id}: dated ${truth}, estimated ${estimate}`);
    node.append(svg("circle", { class: "dot", cx: x(truth), cy: y(estimate), r }, title));
  }
  const [low, high] = range;
  node.append(svg("line", { class: "guide", x1: x(low), y1: y(low), x2: x(high), y2: y(high) }));
  return node;
}

/** `curve` has heights for the year `first` and at every `step` after it. */
function distributionChart({ curve, estimate, lower, upper, recorded }, parallelYears) {
  const { first, step, heights } = curve;
  const last = first + step * (heights.length - 1);
  const across = extent([first, last, lower, upper, ...parallelYears, ...recorded], 0.04);
  const top = extent(heights)[1];
  const { node, x, y } = chart("Probability of each year", 150, across, [0, top], { ruled: false });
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
