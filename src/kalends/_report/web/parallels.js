/** The parallels of an entry. `known` holds their records, each once however often it is cited. */
function parallelsOf({ parallels, known }) {
  return parallels.map(([row, similarity, passages]) => {
    const offsets = (known[row].offsets ??= new Offsets(known[row].text));
    return { ...known[row], offsets, similarity, passages };
  });
}

/** The closest known documents. `open` shows the chosen one, and `leaveOut` sets one aside. */
function parallelTable(parallels, chosenId, open, leaveOut) {
  const rows = parallels.map(({ id, label, similarity, passages, offsets, catalogue }) => {
    const [, , start, end] = passages[0] ?? [0, 0, 0, 0];
    const longest = shortened(offsets.slice(start, end), 300);
    const node = () => button("Leave out", () => leaveOut(id), { "aria-label": `Leave out ${id}` });
    const named = () => html("span", {}, isolated(id), briefEntry(catalogue));
    return [
      { value: id, node: named },
      label,
      similarity.toFixed(2),
      longest,
      ...(leaveOut ? [{ node }] : []),
    ];
  });
  const columns = [
    "Document",
    ANSWER_NAME,
    "Similarity",
    "Longest passage",
    ...(leaveOut ? [""] : []),
  ];
  const choose = (cells) => open(parallels[rows.indexOf(cells)]);
  const table = new Table("Closest parallels", columns, rows, { choose });
  table.pick(rows.find(([{ value }]) => value === chosenId) ?? rows[0]);
  return rows.length > 0 && [bar(html("h3", {}, "Closest parallels"), table.saver), table.node];
}

function parallelHeading({ id, label, group }, leaveOutGroup) {
  const name = LIVE ? anchor(id, "document", { id }) : isolated(id);
  return [
    html("h3", { id: "parallel-name" }, name, " · ", isolated(label)),
    leaveOutGroup && group &&
    button(["Leave out all of ", isolated(group[1])], () => leaveOutGroup(group), {
      class: "action last",
    }),
  ];
}
