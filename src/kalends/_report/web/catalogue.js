/** Where a document is kept, as in "British Library, Add. Ch. 20". */
const keptAt = ({ repository, shelfmark } = {}) =>
  [repository, shelfmark].filter(Boolean).join(", ");

/** What the corpus's columns say of a document. */
function catalogueEntry(catalogue) {
  if (!catalogue) return null;
  const { title, summary, place, others } = catalogue;
  const line = (kind, parts) =>
    parts.length > 0 && html("p", { class: kind }, parts.map((part, n) => [n > 0 && " · ", part]));
  const named = [title && html("cite", {}, title), place, keptAt(catalogue)].filter(Boolean);
  return [
    line("named", named.map(isolated)),
    summary && html("p", { class: "summary", dir: "auto" }, summary),
    line("quiet", others.map(([name, cell]) => [isolated(name), ": ", isolated(cell)])),
  ];
}

/** The same in one line, for a row of a table. */
function briefEntry(catalogue = {}) {
  const { title, summary, place } = catalogue;
  const line = [title, summary, place, keptAt(catalogue)].filter(Boolean).join(" · ");
  return line && html("small", { class: "brief quiet", dir: "auto", title: line }, line);
}
