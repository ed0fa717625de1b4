const ANSWER_NAME = { date: "Date", value: "Value", label: "Label", place: "Place" }[PAGE.kind];

const PRIOR = "if that was as likely as not beforehand";

function uncertainty(answer) {
  if (PAGE.kind === "label") {
    const share = `${percent(answer.shares[0][1])} among the known labels`;
    return answer.none === null
      ? share
      : `${share} · none of them: ${percent(answer.none)}, ${PRIOR}`;
  }
  const size = answer.range ?? answer.area;
  const more = answer.unfamiliar || answer.conflict ? " or more" : "";
  return `${PAGE.interval}: ${size} · expected error: ${answer.expectedError}${more}`;
}

function verdict(answer) {
  if (answer.noEvidence && answer.conflict) {
    return "No estimate: its limits lie outside the dates of the known documents.";
  }
  if (answer.noEvidence) return "No evidence: the known documents say nothing about this one.";
  const rest = html("span", { class: "quiet" }, ` · ${uncertainty(answer)}`);
  const flag = answer.fragile && [" ", html("span", { class: "flag" }, "fragile")];
  return [html("strong", {}, isolated(answer.estimate)), rest, flag];
}

/** The answer from the text as it was not read, with or without restorations, if it differs. */
function otherReading(entry) {
  const other = entry.otherReading;
  return other && answerInProse(other) !== answerInProse(entry) ? other : null;
}

const OTHER_READING = PAGE.readsRestored
  ? "From the surviving letters alone"
  : "With the editor’s restorations";

/** Such as "Without its closest parallel, A 12, and any copies of that, the estimate is 1240." */
function withoutParallel({ withoutParallel: other }, [closest]) {
  const name = closest
    ? `its closest parallel, ${closest.id}, and any copies of that,`
    : "the nearest document";
  return `Without ${name} ${other === null ? "there is no estimate" : `the estimate is ${other}`}.`;
}

/** What else bears on the answer, and is no cause for doubt. */
function besideVerdict(entry, parallels) {
  const [other, { stated }] = [otherReading(entry), entry];
  const line = (id, ...children) => html("p", { id, class: "quiet" }, children);
  const year = stated && html("strong", {}, stated.year);
  return [
    other && line("other-reading", `${OTHER_READING}: `, verdict(other)),
    stated && line("stated", "The text states ", year, "."),
    entry.limits && line("limits", `Known limits: ${entry.limits}.`),
    !entry.noEvidence && !entry.fragile && line("without", withoutParallel(entry, parallels)),
  ];
}

/** The reasons not to take an estimate at its face value. */
function doubts(entry, parallels) {
  const doubt = (name, text) => html("p", { class: "doubt" }, html("strong", {}, name), text);
  const conflict =
    ` The wording alone points to ${entry.conflict}, which its limits all but rule out.` +
    " The estimate keeps to the limits. Check them, and whether the text copies one of another time.";
  const stranger = " The likeliest label is only the nearest of those that the corpus has.";
  const { stated } = entry;
  return [
    entry.fragile && doubt("It hangs on one document.", ` ${withoutParallel(entry, parallels)}`),
    stated?.disagreement && doubt("The stated year disagrees.", ` ${statedSentence(stated)}`),
    entry.limitsConflict && doubt("Its limits cannot all hold.", ` ${LIMITS_CONFLICT}`),
    entry.unfamiliar && doubt("Unfamiliar wording.", ` ${PAGE.ifUnfamiliar}`),
    entry.conflict &&
    (entry.noEvidence
      ? doubt(
        "No known document is of its time.",
        ` The wording alone points to ${entry.conflict}.`,
      )
      : doubt("Conflict with its limits.", conflict)),
    entry.stranger && !entry.noEvidence && doubt("It may be none of these.", stranger),
  ];
}
