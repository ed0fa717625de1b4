/** The answers along a long text, window by window. `reveal` turns the text to an offset. */
function alongFigure(along, reveal) {
  const { node, x, y, key, describe } = along.labels ? labelsAlong(along) : datesAlong(along);
  const edges = windowEdges(along);
  const [top, floor] = [CHART.top, ALONG_HEIGHT - CHART.bottom];
  const targets = along.starts.map((start, n) => {
    const size = {
      x: x(edges[n]),
      width: x(edges[n + 1]) - x(edges[n]),
      y: top,
      height: floor - top,
    };
    const answer = along.lacking[n] ? "no evidence" : describe(n);
    const text = `Around word ${count(along.middles[n])}: ${answer}`;
    return svg("rect", { class: "target", ...size, onclick: () => reveal(start) }, tooltip(text));
  });
  // Many changes would hide the chart, so they are then only ticks at its top.
  const changeEnd = along.segments.length > 12 ? top + 8 : floor;
  const changes = along.segments.slice(1).map(([, word]) =>
    svg("line", { class: "guide", x1: x(word), x2: x(word), y1: top, y2: changeEnd })
  );
  if (changes.length) key.append(html("span", { class: "guide" }, "likely change"));
  const title = `Along the text, ${count(along.window)} words at a time`;
  return figure(title, key, filled(node, {}, [changes, targets]));
}

const ALONG_HEIGHT = 160;

/** Each window is drawn over the words that are nearer to its middle than to another's. */
function windowEdges({ middles, words }) {
  return [0, ...middles.slice(1).map((middle, n) => (middle + middles[n]) / 2), words];
}

/** The runs of successive windows that have evidence, as lists of their numbers. */
function answeredRuns({ lacking }) {
  const runs = [[]];
  lacking.forEach((lacks, n) => (lacks ? runs.push([]) : runs.at(-1).push(n)));
  return runs.filter((run) => run.length);
}

/** A line through a run's windows, at the heights that `up` gives, and out to the run's ends. */
function lineAlong(along, run, x, up) {
  const edges = windowEdges(along);
  const middle = run.map((n) => [x(along.middles[n]), up(n)]);
  return [[x(edges[run[0]]), middle[0][1]], ...middle, [
    x(edges[run.at(-1) + 1]),
    middle.at(-1)[1],
  ]];
}

function bandAlong(along, run, x, lower, upper, attributes) {
  const outline = [
    ...lineAlong(along, run, x, lower),
    ...lineAlong(along, run, x, upper).reverse(),
  ];
  return svg("polygon", { ...attributes, points: asPoints(outline) });
}

function datesAlong(along) {
  const [axis, runs, { positions }] = [axisOf(PAGE.unit), answeredRuns(along), along];
  // A few vague windows must not flatten the rest, so their intervals are cut off.
  const ends = (side) =>
    runs.flat().map((n) => positions[n][side] ?? positions[n][0]).sort((a, b) => a - b);
  const [lowers, uppers] = [ends(1), ends(2)];
  const usual = [lowers[lowers.length >> 2], uppers.at(-1 - (uppers.length >> 2))];
  const [low, high] = runs.length ? extent([...ends(0), ...usual], 0.1) : [0, 1];
  const { node, x, y } = chart(ALONG_HEIGHT, [0, along.words], [low, high], COUNT_AXIS, axis);
  // An open end runs to the edge of the chart.
  const up = (side) => (n) =>
    y(Math.min(Math.max(positions[n][side] ?? (side === 1 ? low : high), low), high));
  for (const run of runs) {
    node.append(
      bandAlong(along, run, x, up(1), up(2), { class: "tail" }),
      svg("polyline", { class: "median", points: asPoints(lineAlong(along, run, x, up(0))) }),
    );
  }
  const describe = (n) => `${axis.label(positions[n][0])} (${along.intervals[n]})`;
  return { node, x, y, describe, key: legend({ median: "estimate", band: PAGE.interval }) };
}

function labelsAlong(along) {
  const { labels, shares } = along;
  const shareAxis = { ticks: () => [0, 50, 100].map((value) => [value / 100, `${value}%`]) };
  const { node, x, y } = chart(ALONG_HEIGHT, [0, along.words], [0, 1], COUNT_AXIS, shareAxis);
  const below = (label) => (n) => y(shares[n].slice(0, label).reduce((a, b) => a + b, 0));
  for (const run of answeredRuns(along)) {
    labels.forEach((_, label) => {
      const paint = { class: "member", fill: CATEGORY_COLORS[label] };
      node.append(bandAlong(along, run, x, below(label), below(label + 1), paint));
    });
  }
  const describe = (n) =>
    labels.map((name, label) => `${name} ${percent(shares[n][label])}`).join(", ");
  const key = colorKey(labels.map((name, label) => [CATEGORY_COLORS[label], shortened(name, 24)]));
  return { node, x, y, describe, key };
}

function segmentTable({ segments }, reveal) {
  if (segments.length < 2) return quiet("No change was found along the text.");
  const rows = segments.map(([, first, end, verdict]) => [first + 1, end, verdict]);
  const choose = (cells) => reveal(segments[rows.indexOf(cells)][0]);
  return titledTable("Its parts, each judged whole", ["From word", "To word", ANSWER_NAME], rows, {
    choose,
  });
}
