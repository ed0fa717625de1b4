// After Okabe and Ito, so that readers with any common colour blindness can tell them apart.
const CATEGORY_COLORS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#7b52ab",
  "#8c6239",
  "#a8a218",
];
// Further categories take the colours again, in other shapes. Each has its sign for the key, and
// its corners around a middle of 0, 0.
const SHAPES = [
  { sign: "●" },
  { sign: "■", corners: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]] },
  { sign: "▲", corners: [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]] },
  { sign: "◆", corners: [[0, -1.3], [1.1, 0], [0, 1.3], [-1.1, 0]] },
  { sign: "▼", corners: [[0, 1.3], [1.2, -0.9], [-1.2, -0.9]] },
];
// Samples of viridis, without its lightest end, which a light page would swallow.
const SCALE_COLORS = ["#482475", "#414487", "#2f6c8e", "#21918c", "#2fb47c", "#7ad151", "#d2c21b"];
const OTHER_COLOR = "#9a968d";

/** The groups of the items that have the same `keyOf`. */
const largestFirst = (items, keyOf) =>
  [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);

/** Colours for a column's values: `of(value)` is null for an empty cell, and `key` explains them. */
function coloring({ values, onAxis }) {
  const known = values.filter((value) => value !== null);
  const groups = Map.groupBy(known, (value) => value);
  const isScale = typeof known[0] === "number" && (onAxis || groups.size > CATEGORY_COLORS.length);
  const name = onAxis ? axisOf(PAGE.unit).label : (value) => `${value}`;
  const { of, shape, entries, summary } = isScale ? steppedScale(known, name) : categories(groups);
  if (known.length < values.length) entries.push([null, "not known"]);
  const isKnown = (value) => value !== null;
  return {
    name,
    key: colorKey(entries),
    of: (value) => (isKnown(value) ? of(value) : null),
    shape: (value) => shape?.(value) ?? SHAPES[0],
    summary: (some) => some.some(isKnown) && summary(some.filter(isKnown)),
  };
}

function categories(groups) {
  const commonest = [...groups.keys()].sort((a, b) => groups.get(b).length - groups.get(a).length);
  const nColors = CATEGORY_COLORS.length;
  // A column of titles, in which nothing recurs, would only fill the key.
  const named = commonest
    .filter((value, n) => n < nColors || groups.get(value).length > 1)
    .slice(0, nColors * SHAPES.length)
    .sort((a, b) => compareCells(a, b, 1));
  const colors = new Map(named.map((value, n) => [value, CATEGORY_COLORS[n % nColors]]));
  const shapes = new Map(named.map((value, n) => [value, SHAPES[Math.floor(n / nColors)]]));
  const shape = (value) => shapes.get(value);
  const entries = named.map((x) => [colors.get(x), shortened(`${x}`, 30), shape(x)]);
  if (groups.size > named.length) {
    entries.push([OTHER_COLOR, counted(groups.size - named.length, "other")]);
  }
  const summary = (values) => {
    const [largest] = largestFirst(values, (value) => value);
    return `${count(largest.length)} ${largest[0]}`;
  };
  return { of: (value) => colors.get(value) ?? OTHER_COLOR, shape, entries, summary };
}

/** Each colour stands for about as many documents, so that a few far values take only one. */
function steppedScale(numbers, name) {
  const sorted = [...numbers].sort((a, b) => a - b);
  const starts = [
    ...new Set(
      SCALE_COLORS.map((_, n) => sorted[Math.floor((n * sorted.length) / SCALE_COLORS.length)]),
    ),
  ];
  const color = (step) =>
    SCALE_COLORS[Math.round((step * (SCALE_COLORS.length - 1)) / Math.max(starts.length - 1, 1))];
  const entries = starts.map((start, step) => [color(step), `from ${name(start)}`]);
  const summary = (values) => [...new Set(extent(values).map(name))].join(" to ");
  return {
    of: (value) => color(starts.findLastIndex((start) => start <= value)),
    entries,
    summary,
  };
}

function colorKey(entries) {
  const swatch = ([color, name, { sign } = SHAPES[0]]) => {
    const entry = html("span", { class: color ? "dotted" : "hollow" }, isolated(name));
    entry.style.setProperty("--sign", `"${sign} "`);
    if (color) entry.style.setProperty("--swatch", color);
    return entry;
  };
  return html("p", { class: "key" }, entries.map(swatch));
}
