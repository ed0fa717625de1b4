/** A cell that is an object names a document, and perhaps a stretch of it to mark. */
function listedCell(cell) {
  if (cell?.id === undefined) return cell;
  return LIVE ? { value: cell.id, node: () => anchor(cell.id, "document", cell) } : cell.id;
}

function listingCard({ id, title, note, columns, rows }) {
  const cells = rows.map((row) => row.map(listedCell));
  // A listing without columns was not made, and its note says why.
  const parts = rows.length
    ? titledTable(`${title} (${count(rows.length)})`, columns, cells, { note })
    : bar(html("h3", {}, title), quiet(columns.length ? "None found." : note));
  return html("section", { id, class: "card listing" }, parts);
}

const listings = (name, meanwhile) =>
  awaited(askOnce(name), (all) => all.map(listingCard), meanwhile);

/** What deserves a second look before the estimates are trusted. */
function checksView() {
  return [
    listings("suspects", "Judging each known document without itself…"),
    listings("problems"),
    LIVE && listings("findings", "Inspecting the texts…"),
  ];
}

const copiesView = () => listings("copies", "Looking for copies…");
