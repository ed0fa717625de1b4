// A click on a phrase waits so many milliseconds, since a second click would select it instead.
const DOUBLE_CLICK = 250;

/** The workbench's controls on a case. */
class CaseTools {
  constructor(owner) {
    this.owner = owner;
    const pane = owner.ours;
    this.hint = html("span", { class: "quiet", role: "status" });
    this.edit = button("Edit", () => this.setEditing(!pane.editing, true));
    // A press on these must not take the selection that they act on.
    const onSelection = (name, act) =>
      button(name, () => this.withSelection(act), {
        onmousedown: (event) => event.preventDefault(),
      });
    this.forText = [
      this.edit,
      onSelection("Strike out", (span) => this.strike([span])),
      onSelection("Follow phrase", (span) => this.follow(span)),
      this.hint,
    ];
    pane.marked.addEventListener("click", ({ target }) => {
      const phrase = target.spans?.find((span) => "pull" in span);
      clearTimeout(this.clickTimer);
      if (!phrase || !getSelection().isCollapsed) return;
      this.clickTimer = setTimeout(() => this.follow(phrase), DOUBLE_CLICK);
    });

    this.limits = PAGE.unit && limitsForm((limits) => owner.revise(limits));
    this.tooLong = quiet("This text is too long to go into the link. Save the case to keep it.");
    const groups = awaited(askOnce("groups"), (all) => groupForm(all, this.leaveOutGroup), "");
    this.forEvidence = html("div", { class: "argue" }, this.limits, groups, this.tooLong);
    this.saver = button("Save the case", () => this.save(), {
      class: "action last",
      title: "Save a page to print or send",
    });
  }

  /** A button in a list or a table vanishes with the old answer, so it hands the focus on. */
  revise = (fields) => {
    const vanishes = document.activeElement.closest("li, td, #parallel");
    if (vanishes) this.owner.evidence.focus({ preventScroll: true });
    this.owner.revise(fields);
  };

  strike = (spans) =>
    this.revise({ struck: joinedSpans([...this.owner.question.struck, ...spans]) });

  leaveOut = (id) => this.revise({ without: [...new Set([...this.owner.question.without, id])] });

  leaveOutGroup = (group) => {
    const differs = ([column, value]) => column !== group[0] || value !== group[1];
    this.revise({ groups: [...this.owner.question.groups.filter(differs), group] });
  };

  follow({ start, end }) {
    location.hash = linkTo("phrase", {
      q: this.owner.ours.offsets.slice(start, end).slice(0, 500),
    });
  }

  withSelection(act) {
    const span = this.owner.ours.selection();
    this.hint.textContent = span ? "" : "Select some words first. For the keyboard, choose Edit.";
    if (span) act(span);
  }

  setEditing(editing, focus) {
    this.owner.ours.setEditing(editing);
    this.edit.textContent = editing ? "Stop editing" : "Edit";
    if (editing && focus) this.owner.ours.box.focus({ preventScroll: true });
  }

  reset(question) {
    this.setEditing(question.id === null, false);
    this.shownLimits = null;
  }

  refresh(question) {
    this.tooLong.hidden = !outgrowsLink(question);
    // Limits that the reader is still typing are left alone.
    const limits = [question.earliest, question.latest];
    if (!this.limits || `${limits}` === this.shownLimits) return;
    [this.limits.earliest.value, this.limits.latest.value] = limits;
    this.shownLimits = `${limits}`;
  }

  async save() {
    const { question, parts } = this.owner;
    try {
      saveFile(`case ${question.id ?? ""}`, "html", await (await post("export", question)).blob());
    } catch (error) {
      fill(parts.doubts, failure(error));
    }
  }
}
