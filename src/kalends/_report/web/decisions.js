// What the reader has typed and not yet kept, by document, so that a look at another loses nothing.
const drafts = new Map();
let reviewer = null;

const CORRECTION_HINT = {
  date: "1245, or 1240 to 1250",
  place: "Name, or Name (38.13, 13.34)",
}[PAGE.kind];

/** The workbench's controls for accepting, correcting or rejecting the estimate of a case. */
class DecisionForm {
  constructor() {
    const input = (tag, id, name, more) =>
      html(tag, { id, dir: "auto", "aria-label": name, oninput: () => this.keepDraft(), ...more });
    const onkeydown = ({ key, isComposing }) => key === "Enter" && !isComposing && correct();
    const correct = () => this.decide("corrected");
    this.value = input("input", "correction", `The right ${PAGE.kind}`, {
      placeholder: CORRECTION_HINT ?? `The right ${PAGE.kind}`,
      list: "known-answers",
      onkeydown,
    });
    this.note = input("textarea", "decision-note", "Note", { placeholder: "Note", rows: 1 });
    this.by = input("input", "decision-by", "Your name", { placeholder: "Your name" });
    this.accept = button("Accept", () => this.decide("accepted"));
    this.withdraw = button("Withdraw", () => this.decide(""));
    this.saveNote = button("Save the note", () => this.decide(null));
    this.choices = html("datalist", { id: "known-answers" });
    this.status = html("div", { id: "decision-status", role: "status" });
    const reject = button("Reject", () => this.decide("rejected"));
    this.controls = html(
      "fieldset",
      { "aria-label": "Decision" },
      bar(this.accept, reject, html("span", {}, this.value, button("Correct", correct))),
      bar(this.note, this.by, this.saveNote, this.withdraw),
      this.choices,
    );
    this.node = html("div", { id: "decision", hidden: true }, this.controls, this.status);
  }

  /** `question` is the one that `entry` answers. `entry` is null if it could not be answered. */
  show(question, entry) {
    const isNew = question.id !== this.question?.id;
    this.question = question;
    this.node.hidden = question.id === null;
    if (question.id === null) return;
    if (!PAGE.views.includes("decisions")) {
      return fill(
        this.node,
        quiet("To accept, correct or reject it, run kalends explore with --decisions FILE."),
      );
    }
    this.accept.hidden = !entry || entry.noEvidence;
    if (!this.accept.hidden) {
      // An interval that is open at both ends has no figures, and leaves only the estimate.
      const isRange = PAGE.kind === "date" && /\d/.test(entry.range);
      fill(this.accept, "Accept ", isolated(isRange ? entry.range : entry.estimate));
    }
    if (isNew) this.request("decision", { id: question.id });
  }

  keepDraft() {
    const [value, note] = [this.value.value, this.note.value];
    this.saveNote.hidden = note === this.noteShown;
    reviewer = this.by.value;
    if (!value && this.saveNote.hidden) drafts.delete(this.question.id);
    else drafts.set(this.question.id, { value, note, noteShown: this.noteShown });
  }

  decide(decision) {
    const [value, note, by] = [this.value, this.note, this.by].map((each) => each.value);
    const { question, noteShown } = this;
    this.request("decide", { ...question, decision, value, note, noteShown, by });
  }

  async request(name, asked) {
    const focused = document.activeElement;
    this.controls.disabled = true;
    if (name === "decision") this.fillIn({});
    fill(this.status);
    try {
      const row = await ask(name, asked);
      if (name === "decide") drafts.delete(asked.id);
      if (asked.id !== this.question.id) return;
      this.fillIn(row);
      fill(this.status, decisionStatus(row));
    } catch (error) {
      fill(this.status, failure(new Error(`${asked.id}: ${error.message}`)));
    }
    this.controls.disabled = false;
    if (this.controls.contains(focused)) focused.focus({ preventScroll: true });
  }

  fillIn({ decision, note = "", lastBy = "", choices = [] }) {
    const draft = drafts.get(this.question.id) ?? { value: "", note, noteShown: note };
    [this.value.value, this.note.value, this.noteShown] = [
      draft.value,
      draft.note,
      draft.noteShown,
    ];
    this.by.value = reviewer ?? lastBy;
    this.withdraw.hidden = !decision;
    this.saveNote.hidden = draft.note === draft.noteShown;
    fill(this.choices, choices.map((value) => html("option", { value })));
  }
}

function decisionStatus({ decision, value, note, by, table, isWaiting }) {
  const word = decision.replace(/^./, (letter) => letter.toUpperCase());
  const what = decision
    ? [html("strong", {}, word, value && ": ", isolated(value)), by && [" · by ", isolated(by)]]
    : "Not decided";
  const waiting = `${table} is open in another program, or read-only. The decision is safe in ` +
    `${table}.log, where the commands find it, and joins the table with your next one.`;
  return [
    html(
      "p",
      {},
      what,
      (decision || note) && html("span", { class: "quiet" }, ` · kept in ${table}`),
    ),
    isWaiting && html("p", { class: "doubt" }, waiting),
  ];
}

const decisionsView = () =>
  awaited(
    ask("decisions"),
    (listing) =>
      listing.rows.length
        ? listingCard(listing)
        : card(quiet("Nothing is decided yet. Open a document to accept, correct or reject.")),
  );

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
