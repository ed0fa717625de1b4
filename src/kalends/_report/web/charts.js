const CHART = {
  left: 40,
  right: 28,
  top: 8,
  bottom: 22,
  // Charts are drawn at about the size that they are shown at, so that their letters stay legible.
  get wide() {
    return Math.max(Math.min(innerWidth, 1280) - 86, 280);
  },
  get width() {
    return innerWidth > 1080 ? Math.round((this.wide - 28) / 2) : this.wide;
  },
};

/** A place for charts, which `draw` fills again when the window gets another width. */
function fitted(draw, attributes = {}) {
  const node = html("div", attributes, draw());
  let { width } = CHART;
  new ResizeObserver(() => {
    if (width === CHART.width || !node.isConnected) return;
    width = CHART.width;
    requestAnimationFrame(() => fill(node, draw()));
  }).observe(node);
  return node;
}

const canvas = (width, height, ...children) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img" }, children);
const tooltip = (text) => svg("title", {}, text);
const asPoints = (points) => points.map((point) => point.map((x) => +x.toFixed(1))).join(" ");

/** Make a mark open a document. The tables beside the charts do the same for the keyboard. */
const opening = (name, mark) =>
  svg("a", { href: linkTo("document", { id: name }), tabindex: -1 }, mark);

/** A document's recorded range, along an axis. */
const attestedMark = ([first, last], x, level) =>
  svg("path", { class: "attested", d: `M${x(first)},${level}H${x(last)}` });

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
function chart(height, across, up, axis, upAxis, width = CHART.width) {
  const upTicks = upAxis?.ticks(up, 5) ?? [];
  const longest = Math.max(0, ...upTicks.map(([, text]) => text.length));
  const left = upAxis ? Math.max(CHART.left, 8 + 7 * longest) : CHART.right;
  const [right, floor] = [width - CHART.right, height - CHART.bottom];
  const [x, y] = [scale(across, left, right), scale(up, floor, CHART.top)];
  const rule = (level) => svg("line", { class: "rule", x1: left, x2: right, y1: level, y2: level });
  const node = canvas(
    width,
    height,
    rule(floor),
    axis.ticks(across, Math.min(width / (across[0] < 0 ? 72 : 56), 14)).map(([value, text]) =>
      svg("text", { x: x(value), y: height - 4, "text-anchor": "middle" }, text)
    ),
    upTicks.flatMap(([value, text]) => [
      rule(y(value)),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, text),
    ]),
  );
  return { node, x, y };
}

function histogram(known, estimated, axis) {
  const [first, last] = extent([...known, ...estimated]);
  const step = roundStep(last - first, 70);
  const start = Math.floor(first / step) * step;
  const bins = Array.from({ length: Math.floor((last - start) / step) + 1 }, () => [0, 0]);
  [known, estimated].forEach((years, series) => {
    for (const year of years) bins[Math.floor((year - start) / step)][series]++;
  });
  const tallest = extent(bins.map(([a, b]) => a + b))[1];
  const across = [start, start + bins.length * step];
  const { node, x, y } = chart(190, across, [0, tallest], axis, COUNT_AXIS);
  bins.forEach(([dated, guessed], n) => {
    const from = start + n * step;
    const width = 0.88 * (x(from + step) - x(from));
    const bar = (kind, low, high) =>
      svg("rect", { class: kind, x: x(from), width, y: y(high), height: y(low) - y(high) });
    const range = [...new Set([from, from + step - 1])].map(axis.label).join(" to ");
    const title = `${range}: ${dated} known, ${guessed} estimated`;
    const bars = [bar("known", 0, dated), bar("estimated", dated, dated + guessed)];
    node.append(svg("g", {}, tooltip(title), bars));
  });
  return node;
}

function errorChart(points, axis) {
  const range = extent(points.flatMap(([, truth, estimate]) => [truth, estimate]), 0.02);
  const { node, x, y } = chart(190, range, range, axis, axis);
  const r = points.length > 500 ? 1.6 : 3;
  for (const [id, truth, estimate] of points) {
    const values = `recorded ${axis.label(truth)}, estimated ${axis.label(estimate)}`;
    const at = { cx: x(truth), cy: y(estimate), r };
    const dot = svg("circle", { class: "dot", ...at }, tooltip(`${id}: ${values}`));
    node.append(LIVE ? opening(id, dot) : dot);
  }
  const [low, high] = range;
  node.append(svg("line", { class: "guide", x1: x(low), y1: y(low), x2: x(high), y2: y(high) }));
  return node;
}

/** Bars from rows of [name, value], or [name, value, original]. `full` fills a whole bar. */
function barChart(rows, full, show, width = CHART.width) {
  const pitch = 22;
  const names = rows.map(([name]) => shortened(name, Math.floor(width / 18)));
  const left = 14 + 7.4 * extent(names.map((name) => name.length))[1];
  const x = scale([0, full], 0, width - left - 70);
  const marks = rows.map(([name, value, original], n) => {
    const top = pitch * n + 4;
    const compared = original !== undefined;
    const stripe = (kind, size, y, height) =>
      svg("rect", { class: kind, x: left, y, width: x(size), height });
    return svg(
      "g",
      {},
      tooltip(`${name}: ${show(value)}${compared ? `, originally ${show(original)}` : ""}`),
      svg("text", { class: "label", x: left - 8, y: top + 11, "text-anchor": "end" }, names[n]),
      stripe("estimated", value, top, compared ? 10 : 13),
      compared && stripe("known", original, top + 11, 5),
      svg("text", { x: left + x(value) + 6, y: top + 10 }, show(value)),
    );
  });
  return canvas(width, pitch * rows.length + 4, marks);
}
