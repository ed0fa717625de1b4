const MAP_NOTES = {
  style: "Documents lie together if they use the commonest words at like rates.",
  wording: "Documents lie together if they share words, above all rare ones.",
  tsne: "The map is a t-SNE: the gaps between clusters mean little.",
  pca: "The map shows the two principal components, in which the documents differ most.",
};

/** The corpus as a map and as a tree, coloured by any column. */
function mapView(values) {
  const by = values.get("by") === "wording" ? "wording" : "style";
  const answer = LIVE ? askOnce(`map-by-${by}`) : ask("map");
  const tooFew = card(quiet("A map needs three documents with words."));
  const show = (map) => (map ? corpusPictures(map, values) : tooFew);
  return awaited(answer, show, "Comparing the documents…");
}

function corpusPictures(map, values) {
  const names = map.columns.map(({ name }) => name);
  const pictures = html("div", { class: "stack" });
  const link = (more) => ({
    by: LIVE ? map.by : null,
    color: colorBy.value,
    branch: values.get("branch"),
    ...more,
  });
  const draw = () => {
    const column = map.columns[colorBy.selectedIndex];
    fill(
      pictures,
      card(fitted(() => scatterFigure(map, column))),
      card(fitted(() => treeFigure(map, column, values.get("branch"), link))),
    );
  };
  const colorBy = choice(names, values.get("color"), () => {
    remember("map", link());
    draw();
  });
  const compare = ({ target }) => {
    location.hash = linkTo("map", link({ by: target.value, branch: null }));
  };
  const sampled = map.names.length < map.total &&
    `A sample of ${count(map.names.length)} of the ${count(map.total)} documents is drawn.`;
  draw();
  const controls = bar(
    html("h2", {}, "The corpus at a glance"),
    field("Colour by", colorBy),
    LIVE && field("Compare by", choice(["style", "wording"], map.by, compare)),
  );
  return [
    card(
      controls,
      quiet([MAP_NOTES[map.by], MAP_NOTES[map.layout], sampled].filter(Boolean).join(" ")),
    ),
    pictures,
  ];
}

/** A document's dot and its description. */
function documentMarks(map, column) {
  const colors = coloring(column);
  const describe = (member) => {
    const value = column.values[member];
    return map.names[member] + (value === null ? "" : ` · ${colors.name(value)}`);
  };
  const dot = (member, cx, cy, r) => {
    const fill = colors.of(column.values[member]);
    const { corners } = colors.shape(column.values[member]);
    const points = corners?.map(([x, y]) => `${+cx + r * x},${+cy + r * y}`).join(" ");
    return svg(
      points ? "polygon" : "circle",
      { class: fill ? "member" : "hollow", fill, ...(points ? { points } : { cx, cy, r }) },
      tooltip(describe(member)),
    );
  };
  return { colors, describe, dot };
}

function scatterFigure(map, column) {
  const { colors, dot } = documentMarks(map, column);
  const [width, height] = [CHART.wide, Math.min(CHART.wide, 520)];
  const range = (axis) => {
    const [low, high] = extent(map.points.map((point) => point[axis]));
    return low < high ? [low, high] : [low - 1, low + 1];
  };
  const [x, y] = [scale(range(0), 12, width - 12), scale(range(1), height - 12, 12)];
  const r = Math.min(Math.max(Math.sqrt((width * height) / map.names.length) / 5, 1.6), 6);
  const dots = map.points.map(([across, up], member) => {
    const mark = dot(member, x(across).toFixed(1), y(up).toFixed(1), r);
    return map.opens[member] ? opening(map.names[member], mark) : mark;
  });
  // The documents without a value are drawn last, since they are the ones in question.
  const layers = [true, false].map((has) =>
    dots.filter((_, n) => (column.values[n] !== null) === has)
  );
  return figure(`Map, by ${column.name}`, colors.key, canvas(width, height, layers));
}

function treeFigure(map, column, branchNumber, link) {
  const { colors, describe, dot } = documentMarks(map, column);
  const nodes = treeNodes(map);
  const root = nodes[parseInt(branchNumber)] ?? nodes.at(-1);
  const label = (x, y, text) => svg("text", { class: "label", x, y: y + 4 }, text);

  function leaf({ member }, x, y, room) {
    const marks = [
      dot(member, x, y, 4),
      label(x + 10, y, shortened(describe(member), Math.floor(room / 7) - 2)),
    ];
    return map.opens[member]
      ? svg("a", { href: linkTo("document", { id: map.names[member] }) }, marks)
      : marks;
  }

  /** A bar of its members' colours, which leads to the branch's own tree. */
  function closedBranch(branch, x, y, room) {
    const values = membersOf(branch).map((member) => column.values[member]);
    const width = Math.min(room / 3, 160);
    let left = x - 4;
    const mark = (value) => `${colors.of(value)} ${colors.shape(value).sign}`;
    const stripes = largestFirst(values, mark).map((alike) => {
      const size = { x: left, y: y - 5, width: (width * alike.length) / branch.size, height: 10 };
      const fill = colors.of(alike[0]);
      left += size.width;
      return svg("rect", { class: !fill && "hollow", fill, ...size });
    });
    const href = linkTo("map", link({ branch: branch.number }));
    const nCharacters = Math.floor((room - width) / 7);
    // A narrow window would leave only the first digit of a year.
    const summary = nCharacters > 30 && colors.summary(values);
    const text = counted(branch.size, "document") + (summary ? ` · ${summary}` : "");
    return svg(
      "a",
      { href },
      stripes,
      label(x + width + 4, y, shortened(text, nCharacters)),
    );
  }

  const drawing = treeChart(
    root,
    (branch, ...at) => (branch.size > 1 ? closedBranch : leaf)(branch, ...at),
  );
  const isWhole = root === nodes.at(-1);
  const size = counted(root.size, "document");
  const title = `${isWhole ? "Tree" : "A branch"} of ${size}, by ${column.name}`;
  const shown = filled(figure(title, colors.key, drawing), { id: "tree", tabindex: -1 }, []);
  if (!isWhole) requestAnimationFrame(() => shown.focus());
  return [shown, !isWhole && anchor("Show the whole tree", "map", link({ branch: null }))];
}
