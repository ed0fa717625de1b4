/** The phrases of a document, strongest first, as spans to mark in its text. */
function phraseSpans(entry) {
  const sides = phraseSides(entry);
  return entry.phrases.map(([start, end, pull, documents, attested]) => {
    const kind = pull < 0 ? "against" : "for";
    const found = `in ${counted(documents, "known document")}`;
    const title = [sides[kind], found, attested].filter(Boolean).join(", ");
    return { start, end, kind, title, documents, attested, pull };
  });
}

/** What the two colours mean for this document. */
function phraseSides({ limits }) {
  const other = { date: "an earlier or later date", value: "a lower or higher value" }[PAGE.kind];
  // The phrases know nothing of a document's limits, which may have moved the estimate.
  const answer = limits ? `the ${PAGE.kind} that the wording alone gives` : "the estimate";
  return { for: `speaks for ${answer}`, against: `speaks for ${other ?? `another ${PAGE.kind}`}` };
}

/** The words, what they speak for, and how strongly. */
function pullCells(words, pull) {
  const [kind, strength] = [pull < 0 ? "against" : "for", Math.abs(pull)];
  const mark = () => html("mark", { class: kind, dir: "auto" }, words);
  const canFollow = LIVE && /[\p{L}\p{Co}]/u.test(words);
  const linked = () => html("a", { href: linkTo("phrase", { q: words }) }, mark());
  const weight = () => {
    const stripe = html("div", { class: "weight" });
    stripe.style.width = `${100 * strength}%`;
    return stripe;
  };
  const phrase = { value: words, node: canFollow ? linked : mark };
  return [phrase, kind, { value: strength, node: weight }];
}

/** The phrases, with where else each is found. `strike` takes spans out of the evidence. */
function phraseTable(entry, offsets, strike) {
  // A phrase that the text repeats is listed once.
  const repeats = Map.groupBy(phraseSpans(entry), ({ start, end }) => offsets.slice(start, end));
  if (!repeats.size) return null;
  const ranged = entry.phrases.some((phrase) => phrase[4]);
  const shown = (cells) =>
    cells.filter((_, column) => (ranged || column !== 3) && (strike || column < 5));
  const rows = [...repeats].map(([words, spans]) => {
    const [phrase, side, weight] = pullCells(words, spans[0].pull);
    const node = () =>
      button("Strike out", () => strike(spans), { "aria-label": `Strike out ${words}` });
    return shown([phrase, side, spans[0].documents, spans[0].attested, weight, { node }]);
  });
  const range = PAGE.kind === "date" ? "Attested" : "Their values";
  const columns = shown(["Phrase", "Speaks", "Texts", range, "Weight", ""]);
  const note = entry.anyNumber && "A number in a phrase stands for any number.";
  return titledTable("Telling phrases", columns, rows, { note });
}

/** Common words and marks, with their rates here and in each leading label's documents. */
function habitTable({ habits }) {
  if (!habits?.rows.length) return null;
  const rows = habits.rows.map(([words, pull, ...rates]) => {
    const [habit, side, weight] = pullCells(words, pull);
    return [habit, side, ...rates.map((rate) => rate.toFixed(1)), weight];
  });
  const columns = ["Habit", "Speaks", "This text", ...habits.labels, "Weight"];
  return titledTable("Habits, in uses for every 1,000 words", columns, rows);
}
