// The result in words that can be printed: the answer, what it rests on, and every doubt about it.

const PARALLELS_IN_FOOTNOTE = 3;
const RECORDED_AS = { date: "dated ", value: "value ", label: "", place: "from " };
const inProse = new Intl.ListFormat("en-GB");
const bracketed = (...parts) => parts.some(Boolean) ? ` (${parts.filter(Boolean).join("; ")})` : "";

/** What tells a reader which document an id stands for. */
const reference = (catalogue) =>
  catalogue?.shelfmark ? keptAt(catalogue) : shortened(catalogue?.title ?? "", 150);

/** Such as "about 1247 (90% interval: 1221 to 1270)". */
function answerInProse(answer) {
  if (answer.noEvidence) return `no ${PAGE.kind}`;
  if (PAGE.kind === "label") {
    return `${answer.estimate} (${percent(answer.shares[0][1])} among the known labels)`;
  }
  const size = `${PAGE.interval}: ${answer.range ?? answer.area}`;
  return PAGE.kind === "place"
    ? answer.estimate + bracketed(`expected error: ${answer.expectedError}`, size)
    : `about ${answer.estimate}${bracketed(size)}`;
}

function findingSentence(entry, name, parallels) {
  const subject = name === null ? "this text" : name + bracketed(reference(entry.catalogue));
  const corpus = counted(entry.nKnown, `${PAGE.known} document`);
  const judged = entry.knownAs ? " (not counting itself or its copies)" : "";
  const isDamaged = entry.restored.length > 0;
  const wording = isDamaged && !PAGE.readsRestored ? "surviving wording" : "wording";
  const besides = [
    isDamaged && PAGE.readsRestored && "the editor’s restorations",
    ...entry.using.map((column) => `its ${column}`),
  ].filter(Boolean);
  const aside = besides.length ? `, taken with ${inProse.format(besides)},` : "";
  const lead =
    `Compared with ${corpus}${judged} by ${PAGE.release}, the ${wording} of ${subject}${aside}`;
  if (entry.noEvidence && entry.conflict) {
    return `${lead} cannot be dated within its known limits (${entry.limits}), which lie outside ` +
      `their dates. Without the limits it points to ${entry.conflict}.`;
  }
  if (entry.noEvidence) return `${lead} gives no estimate of its ${PAGE.kind}.`;
  const cited = parallels.slice(0, PARALLELS_IN_FOOTNOTE).map(({ id, label, catalogue }) =>
    id + bracketed(reference(catalogue), RECORDED_AS[PAGE.kind] + label)
  );
  const closest = `; the closest ${cited.length > 1 ? "parallels are" : "parallel is"} `;
  const verb = entry.limits ? `points, within its known limits (${entry.limits}), to` : "points to";
  const value = PAGE.kind === "value" ? "a value of " : "";
  const rest = cited.length ? closest + inProse.format(cited) : "";
  return `${lead} ${verb} ${value}${answerInProse(entry)}${rest}.`;
}

/** `changes` are the reader's arguments, as `changesOf` lists them. */
function footnote(entry, name, parallels, changes) {
  const unlike = `Its wording is unlike that of the ${PAGE.known} documents`;
  const [other, used] = [otherReading(entry), entry.cited?.filter((row) => row.used) ?? []];
  const fragile = `The result hangs on one document. ${withoutParallel(entry, parallels)}`;
  // A year always moves a little, but another place is another answer, however near it is.
  const isMoved = PAGE.kind === "place" && entry.withoutParallel !== entry.estimate;
  return [
    findingSentence(entry, name, parallels),
    entry.fragile ? fragile : isMoved && !entry.noEvidence && withoutParallel(entry, parallels),
    other && `${OTHER_READING} it points to ${answerInProse(other)}` +
      `${other.fragile ? ", which hangs on one document" : ""}.`,
    entry.knownAs && `Its known ${PAGE.kind} is ${entry.knownAs}` +
      `${
        entry.isSoleOfLabel
          ? ", which no other document has, so that it could not be the answer"
          : ""
      }.`,
    entry.stated && statedSentence(entry.stated),
    used.length > 0 && `It names ${inProse.format(used.map(citation))}.`,
    entry.limitsConflict && LIMITS_CONFLICT,
    changes.map(([verb, object]) => `${verb}: ${object}.`),
    entry.unfamiliar && `${unlike}, so the result is less sure than stated.`,
    entry.conflict && !entry.noEvidence &&
    `The wording alone points to ${entry.conflict}, against its limits.`,
    entry.stranger && !entry.noEvidence && "It may well have none of the known labels.",
  ].flat().filter(Boolean).join(" ");
}

function footnoteBox(sentence) {
  const said = html("span", { class: "quiet", role: "status" });
  const copy = () =>
    navigator.clipboard.writeText(sentence).then(
      () => fill(said, "Copied."),
      () => fill(said, "The browser refused. Select the words and copy them."),
    );
  const heading = bar(html("h3", {}, "For a footnote"), button("Copy", copy), said);
  return [heading, html("p", {}, sentence)];
}
