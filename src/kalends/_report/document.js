/** Show one document with its evidence. `report.known` holds the parallels' own records. */
function showDocument(report, entry) {
  const parallels = entry.parallels.map(([row, similarity, passages]) => ({
    ...report.known[row],
    similarity,
    passages,
  }));
  const sides = phraseSides(report, entry);
  const phrases = phraseSpans(entry, sides);

  byId("document").hidden = false;
  byId("name").textContent = entry.cells[0];
  byId("verdict").replaceChildren(...verdict(report, entry));
  byId("doubts").replaceChildren(...doubts(report, entry));
  byId("distribution").replaceChildren(...distribution(report, entry, parallels));
  const key = Object.entries(sides).map(([kind, name]) => html("mark", { class: kind }, name));
  byId("key").replaceChildren(...(phrases.length ? key : []));
  byId("phrases").replaceChildren(...phraseTables(report, entry, phrases));
  showTexts(entry.text, phrases, null);
  byId("text").scrollTop = 0;
  const heading = { date: "Date", value: "Value", label: "Label", place: "Place" }[report.kind];
  listParallels(parallels, heading, (parallel) => showTexts(entry.text, phrases, parallel));
}

// A code point takes at most two units of a string.
const excerpt = (text, start, end) => Array.from(text.slice(0, 2 * end)).slice(start, end).join("");

function verdict(report, entry) {
  if (entry.noEvidence && entry.conflict) {
    return ["No estimate: its stated limits lie outside the dates of the known documents."];
  }
  if (entry.noEvidence) return ["No evidence: the known documents say nothing about this one."];
  const interval = () =>
    `${report.interval}: ${entry.range} · expected error: ${entry.expectedError}` +
    (entry.unfamiliar || entry.conflict ? " or more" : "");
  const rest = {
    date: interval,
    value: interval,
    label: () =>
      percent(entry.shares[0][1]) + (entry.stranger ? ", but it may be none of these" : ""),
    place: () => `expected error: ${entry.expectedError} · ${report.interval}: ${entry.area}`,
  }[report.kind]();
  const answer = html("strong", {}, html("bdi", {}, entry.estimate));
  return [answer, html("span", { class: "quiet" }, ` · ${rest}`)];
}

/** The reasons not to take an estimate at its face value. */
function doubts(report, entry) {
  const doubt = (name, text) => html("p", { class: "doubt" }, html("strong", {}, name), text);
  const range = report.kind === "date" ? "lie outside their period" : "lie outside their values";
  const unfamiliar =
    ` This text is unlike the known documents, and may ${range}.` +
    " The expected error holds only if it does not, so go by the interval.";
  const conflict =
    ` The wording alone points to ${entry.conflict}, which the stated limits all but rule out.` +
    (entry.noEvidence ? "" : " The estimate keeps to the limits.") +
    " Check them, and whether the text copies one of another time.";
  return [
    entry.unfamiliar && !entry.noEvidence && doubt("Unfamiliar wording.", unfamiliar),
    entry.conflict && doubt("Conflict with its limits.", conflict),
  ].filter(Boolean);
}

function distribution(report, entry, parallels) {
  if (entry.noEvidence) return [];
  if (report.kind === "place") {
    const cells = entry.region.length ? { estimated: report.interval, known: "less likely" } : {};
    const marks = { best: "estimate", parallel: "parallels", site: "known" };
    const title = caption("Likely places", { ...cells, ...marks });
    return [title, probabilityMap(report.map, entry, parallels)];
  }
  if (report.kind === "label") {
    return [caption("Likeliest labels"), barChart(entry.shares, 1, percent)];
  }
  if (!entry.curve) return [];
  const key = { estimated: report.interval, parallel: "parallels" };
  if (entry.recorded.length) key.guide = "recorded date";
  const years = parallels.map((parallel) => parallel.year).filter((year) => year !== null);
  const title = `Probability of each ${report.unit.name}`;
  return [caption(title, key), distributionChart(title, entry, years, axisOf(report.unit))];
}

function listParallels(parallels, labelName, open) {
  const body = html("tbody");
  for (const parallel of parallels) {
    const [, , start, end] = parallel.passages[0] ?? [0, 0, 0, 0];
    const longest = excerpt(parallel.text, start, end);
    const cells = [parallel.id, parallel.label, parallel.similarity.toFixed(2), longest];
    const row = choosable(tableRow(cells), () => {
      markCurrent(body, row);
      open(parallel);
    });
    body.append(row);
  }
  const names = ["Closest parallels", labelName, "Similarity", "Longest passage"];
  const head = html("thead", {}, headRow(names));
  const table = html("table", {}, head, body);
  byId("parallels").replaceChildren(html("div", { class: "scroll" }, table));
  byId("parallels").hidden = !parallels.length;
  body.rows[0]?.click();
}

/** A passage is [start, end] in the document, then [start, end] in the parallel. */
function showTexts(text, phrases, parallel) {
  const shared = (at) =>
    (parallel?.passages ?? []).map((span, passage) => ({
      start: span[at],
      end: span[at + 1],
      kind: "shared",
      passage,
    }));
  const [ours, theirs] = [byId("text"), byId("parallel-text")];
  ours.replaceChildren(markedText(text, [...phrases, ...shared(0)]));
  byId("parallel").hidden = !parallel;
  if (!parallel) return;
  const name = [html("bdi", {}, parallel.id), " · ", html("bdi", {}, parallel.label)];
  byId("parallel-name").replaceChildren(...name);
  theirs.replaceChildren(markedText(parallel.text, shared(2)));
  theirs.scrollTop = 0;
  ours.onclick = (event) => follow(event.target, theirs);
  theirs.onclick = (event) => follow(event.target, ours);
}

/** Bring the other copy of a shared passage into view. */
function follow(mark, otherText) {
  for (const linked of document.querySelectorAll(".linked")) linked.classList.remove("linked");
  const passage = mark.dataset.passages?.split(" ")[0];
  if (passage === undefined) return;
  const selector = `[data-passages~="${passage}"]`;
  for (const piece of document.querySelectorAll(selector)) piece.classList.add("linked");
  otherText.scrollTop = otherText.querySelector(selector).offsetTop - otherText.clientHeight / 3;
}
