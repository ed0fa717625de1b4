const REUSE_KINDS = { borrowings: "Rare borrowings", formulas: "Common formulas" };

/** Passages that documents share. Choosing one lists every document that has it. */
function reuseView(values) {
  const kind = values.get("kind") === "formulas" ? "formulas" : "borrowings";
  const id = values.get("id");
  const answer = ask("reuse", { kind, id });
  return awaited(
    answer,
    (found) => families(found, { kind, id }, values.get("family")),
    "Aligning the texts…",
  );
}

function families({ total, rows }, link, chosen) {
  const witnesses = html("div", { id: "witnesses", class: "stack" });
  const choose = ([family]) => {
    remember("reuse", { ...link, family });
    fill(witnesses, awaited(ask("family", { family }), listingCard));
  };
  const title = link.id === null ? REUSE_KINDS[link.kind] : `Passages that ${link.id} shares`;
  const columns = ["Family", "Documents", "Words", "First in", `Its ${PAGE.kind}`, "Passage"];
  const table = new Table(title, columns, rows.map((row) => row.map(listedCell)), { choose });
  const others = Object.entries(REUSE_KINDS).filter(([kind]) =>
    kind !== link.kind || link.id !== null
  );
  const tally = rows.length < total
    ? `the first ${count(rows.length)} of ${count(total)}`
    : count(total);
  const heading = bar(
    html("h2", {}, title),
    html("span", { class: "quiet" }, tally),
    others.map(([kind, name]) => anchor(name, "reuse", { kind })),
    table.saver,
  );
  // Choosing rewrites the address, so it waits to see that the reader has not left this view.
  const first = table.rows.find(([family]) => `${family}` === chosen) ?? table.rows[0];
  queueMicrotask(() => first && witnesses.isConnected && table.pick(first));
  const none = quiet("No passage of 15 words or more was found.");
  return [
    html("section", { id: "families", class: "card" }, heading, rows.length ? table.node : none),
    witnesses,
  ];
}
