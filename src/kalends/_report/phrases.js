/** The phrases of a document, strongest first, as spans to mark in its text. */
function phraseSpans(entry, sides) {
  return entry.phrases.map(([start, end, pull, documents, attested]) => {
    const kind = pull < 0 ? "against" : "for";
    const found = `in ${count(documents)} known document${documents === 1 ? "" : "s"}`;
    const title = [sides[kind], found, attested].filter(Boolean).join(", ");
    return { start, end, kind, title, documents, attested, strength: Math.abs(pull) };
  });
}

/** What the two colours mean for this document. */
function phraseSides(report, { favored }) {
  if (!favored) return { for: `speaks for the ${report.kind}`, against: "speaks against it" };
  const other = report.kind === "date" ? "an earlier or later date" : "a lower or higher value";
  return { for: `speaks for ${favored}`, against: `speaks for ${other}` };
}

function phraseHeading(entry) {
  if (!entry.favored) return "Telling phrases";
  // The phrases know nothing of a document's limits, which may have moved the estimate.
  const lead = entry.recorded.length ? "Why the wording alone says" : "Why";
  return `${lead} ${entry.favored}` + (entry.rivals ? `, and not ${entry.rivals}` : "");
}

/** The phrases in two short tables side by side, with where else each is found. */
function phraseTables(report, entry, spans) {
  // A phrase that the text repeats is listed once.
  const wordsOf = ({ start, end }) => excerpt(entry.text, start, end);
  const all = spans.map(wordsOf);
  const phrases = spans.filter((_, place) => all.indexOf(all[place]) === place);
  if (!phrases.length) return [];
  const ranged = phrases.some((phrase) => phrase.attested);
  const range = report.kind === "date" ? "Attested" : "Their values";
  const shown = (cells) => cells.filter((_, column) => ranged || column !== 3);

  function row(phrase) {
    const { kind, documents, attested, strength } = phrase;
    const words = wordsOf(phrase);
    const bar = html("div", { class: "weight", title: strength.toFixed(2) });
    bar.style.width = `${100 * strength}%`;
    const mark = html("mark", { class: kind, dir: "auto", title: words }, words);
    const cells = shown([mark, kind, count(documents), attested, bar]);
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  }

  function table(some) {
    const head = html("thead", {}, headRow(shown(["Phrase", "Speaks", "Texts", range, "Weight"])));
    const body = html("tbody", {}, some.map(row));
    return html("div", { class: "scroll" }, html("table", {}, head, body));
  }

  const half = Math.ceil(phrases.length / 2);
  const halves = [phrases.slice(0, half), phrases.slice(half)].filter((some) => some.length);
  return [html("h3", {}, phraseHeading(entry)), html("div", { class: "pair" }, halves.map(table))];
}
