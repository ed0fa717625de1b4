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
    return "No estimate: its stated limits lie outside the dates of the known documents.";
  }
  if (answer.noEvidence) return "No evidence: the known documents say nothing about this one.";
  const rest = html("span", { class: "quiet" }, ` · ${uncertainty(answer)}`);
  return [html("strong", {}, isolated(answer.estimate)), rest];
}

/** The reasons not to take an estimate at its face value. */
function doubts(entry) {
  const doubt = (name, text) => html("p", { class: "doubt" }, html("strong", {}, name), text);
  const conflict =
    ` The wording alone points to ${entry.conflict}, which the stated limits all but rule out.` +
    (entry.noEvidence ? "" : " The estimate keeps to the limits.") +
    " Check them, and whether the text copies one of another time.";
  const stranger = " The likeliest label is only the nearest of those that the corpus has.";
  return [
    entry.unfamiliar && doubt("Unfamiliar wording.", ` ${PAGE.ifUnfamiliar}`),
    entry.conflict && doubt("Conflict with its limits.", conflict),
    entry.stranger && !entry.noEvidence && doubt("It may be none of these.", stranger),
  ];
}
