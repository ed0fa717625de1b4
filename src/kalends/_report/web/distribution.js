/** A curve has heights for the position `first` and at every `step` after it. */
function densities({ first, step, heights, perHeight }) {
  const points = heights.map((height, n) => [first + n * step, height * perHeight]);
  return [[first - step / 2, 0], ...points, [points.at(-1)[0] + step / 2, 0]];
}

function distributionChart({ curve, positions, recorded }, original, parallelRanges) {
  const [estimate, lower, upper] = positions;
  const [now, before] = [densities(curve), original?.curve ? densities(original.curve) : []];
  const along = (axis) => [...now, ...before].map((point) => point[axis]);
  const ends = [lower, upper].filter((end) => end !== null);
  const margin = ends.length < 2 ? 0.08 : 0.04;
  const across = extent([...along(0), ...ends, ...parallelRanges.flat(), ...recorded], margin);
  const top = extent(along(1))[1];
  const { node, x, y } = chart(170, across, [0, top], axisOf(PAGE.unit));
  const area = (kind, points) =>
    svg("polygon", { class: kind, points: asPoints(points.map(([at, up]) => [x(at), y(up)])) });
  const upright = (kind, year) =>
    svg("line", { class: kind, x1: x(year), x2: x(year), y1: y(0), y2: y(top) });
  const dot = ([first, last]) =>
    svg("circle", { class: "parallel", cx: x((first + last) / 2), cy: y(0), r: 5 });
  const [from, to] = [x((lower ?? across[0]) - 0.5), x((upper ?? across[1]) + 0.5)];
  const inside = { x: from, width: to - from, height: y(0) };
  // An open end is an arrow from the estimate out of the chart.
  const arrow = (edge) => {
    const [tip, level] = [x(edge), y(top / 2)];
    const back = tip - 7 * Math.sign(edge - estimate);
    const head = [[back, level - 5], [tip, level], [back, level + 5]];
    return [[[x(estimate), level], [tip, level]], head].map((points) =>
      svg("polyline", { class: "open", points: asPoints(points) })
    );
  };
  return filled(node, {}, [
    svg("clipPath", { id: "interval" }, svg("rect", inside)),
    before.length > 0 && area("original", before),
    area("tail", now),
    svg("g", { "clip-path": "url(#interval)" }, area("interval", now)),
    upright("median", estimate),
    [lower, upper].map((end, side) => end === null && arrow(across[side])),
    [...new Set(recorded)].map((year) => upright("guide", year)),
    parallelRanges.map((range) => attestedMark(range, x, y(0))),
    parallelRanges.map(dot),
  ]);
}

/** The labels or places that lead now or did so originally. */
function labelBars({ shares }, original) {
  const before = new Map(original?.shares);
  const rows = shares.map(([name, share]) => [name, share, before.get(name)]);
  return barChart(rows, 1, percent);
}

/** What is likely for a text, beside what was likely before the reader argued with it. */
function distributionFigure(entry, parallels) {
  const original = entry.original?.noEvidence ? null : entry.original;
  const compared = original ? { original: "original" } : {};
  const barKey = original ? { estimated: "now", known: "original" } : {};
  if (PAGE.kind === "place") {
    const cells = entry.region.length ? { estimated: PAGE.interval, known: "less likely" } : {};
    const key = { ...cells, ...compared, best: "estimate", parallel: "parallels", site: "known" };
    return [
      figure("Likely places", key, probabilityMap(PAGE.map, entry, original, parallels)),
      figure("Likeliest of the known places", barKey, labelBars(entry, original)),
    ];
  }
  if (PAGE.kind === "label") {
    return figure("Likeliest of the known labels", barKey, labelBars(entry, original));
  }
  if (!entry.curve) return null;
  const key = { estimated: PAGE.interval, ...compared, parallel: "parallels" };
  if (entry.positions.includes(null)) key.open = "open end";
  if (entry.recorded.length) key.guide = "recorded";
  const ranges = parallels.map((parallel) => parallel.range).filter(Boolean);
  return figure(
    `Probability of each ${PAGE.unit.name}`,
    key,
    distributionChart(entry, original, ranges),
  );
}
