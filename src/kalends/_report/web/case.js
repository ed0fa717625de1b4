// Reading along a longer text takes seconds, so the reader must ask for it.
const LONGEST_READ_UNASKED = 200_000;

/** One text with its estimate and evidence. In the workbench the reader can argue with it. */
class Case {
  /** `revised` is called with the question whenever the reader changes it. */
  constructor(revised = () => {}) {
    this.revised = revised;
    const edited = (edit) => this.takeEdit(edit);
    this.ours = LIVE ? new EditablePane("text", "Text", edited) : new TextPane("text", "Text");
    this.theirs = new TextPane("parallel-text", "Text of the parallel");
    linkPanes(this.ours, this.theirs);
    this.tools = LIVE ? new CaseTools(this) : null;
    this.gaps = LIVE ? new GapPanel(this) : null;
    this.decision = LIVE ? new DecisionForm() : null;
    Object.assign(this, layOutCase(this));
    const fail = (error) => this.showFailure(error);
    this.askCase = latestOnly("case", (entry) => this.show(entry), fail);
    const failAlong = (error) => fill(this.parts.along, failure(error));
    this.askAlong = latestOnly("along", (along, asked) => this.showAlong(along, asked), failAlong);
  }

  /** `found` is a span to mark and bring into view. */
  open(question, found = null) {
    this.entry = this.parallel = null;
    this.found = this.sought = found;
    this.question = question;
    this.node.hidden = false;
    this.name.textContent = question.id ?? "Your text";
    this.clear();
    this.ours.setText(question.text ?? "");
    this.tools?.reset(question);
    this.ask();
  }

  /** Replace some fields of the question. */
  revise(fields) {
    this.question = { ...this.question, ...fields };
    this.revised(this.question);
    this.ask();
  }

  ask() {
    this.node.setAttribute("aria-busy", "true");
    this.askCase(this.question);
  }

  takeEdit(edit) {
    this.found = null;
    this.revise({ text: this.ours.offsets.text, struck: spansAfter(edit, this.question.struck) });
  }

  show(entry) {
    const { parts, question, tools } = this;
    const text = question.text ?? entry.text;
    this.entry = entry;
    if (text !== this.ours.offsets.text) this.ours.setText(text);
    const [parallels, isEmpty] = [parallelsOf(entry), question.id === null && !text.trim()];
    this.node.classList.toggle("empty", isEmpty);
    const shared = LIVE && question.id !== null &&
      anchor("its reused passages", "reuse", { id: question.id });
    fill(parts.record, entry.record, entry.record && shared && " · ", shared);
    fill(parts.catalogue, catalogueEntry(entry.catalogue));
    const sentence = footnote(
      entry,
      question.id,
      parallels,
      changesOf(question, this.ours.offsets),
    );
    fill(parts.footnote, !isEmpty && footnoteBox(sentence));
    fill(parts.verdict, isEmpty ? `Its ${PAGE.kind} appears here as you type.` : verdict(entry));
    fill(parts.original, entry.original && !isEmpty && ["Originally: ", verdict(entry.original)]);
    fill(parts.beside, !isEmpty && besideVerdict(entry, parallels));
    fill(parts.doubts, doubts(entry, parallels));
    fill(parts.cited, citedTable(entry, this.ours.offsets));
    fill(
      parts.distribution,
      !entry.noEvidence && fitted(() => distributionFigure(entry, parallels)),
    );
    const sides = Object.entries(entry.phrases.length ? phraseSides(entry) : {});
    if (parallels.length) sides.push(["shared", "shared with the parallel"]);
    if ([entry, ...parallels].some(({ restored }) => restored.length)) {
      sides.push(["restored", "[restored or lost]"]);
    }
    if (entry.stated) sides.push(["stated", "states the year"]);
    if (entry.cited?.length) sides.push(["cited", "in the table of limits"]);
    fill(parts.key, sides.map(([kind, name]) => html("mark", { class: kind }, name)));
    fill(parts.phrases, phraseTable(entry, this.ours.offsets, tools?.strike));
    fill(parts.habits, habitTable(entry));
    const open = (parallel) => this.showParallel(parallel);
    fill(parts.parallels, parallelTable(parallels, this.parallel?.id, open, tools?.leaveOut));
    this.readAlong(entry.isLong);
    if (this.sought) this.ours.reveal(this.sought.start);
    this.sought = null;
    this.settle();
  }

  clear() {
    for (const part of Object.values(this.parts)) fill(part);
    this.parallelBox.hidden = true;
    clearTimeout(this.alongTimer);
  }

  showFailure(error) {
    this.entry = null;
    this.clear();
    fill(this.parts.doubts, failure(error));
    this.settle();
    // A document that cannot be judged can still be read.
    const { question } = this;
    if (!LIVE || question.text !== null || this.ours.offsets.length) return;
    const show = (text) => question === this.question && this.ours.setText(text);
    ask("text", question).then(show, () => {});
  }

  settle() {
    const { changes } = this.parts;
    fill(changes, changeList(this.question, this.ours.offsets, this.tools?.revise));
    this.tools?.refresh(this.question);
    this.gaps?.show(this.entry);
    this.decision?.show(this.question, this.entry);
    this.node.removeAttribute("aria-busy");
  }

  showParallel(parallel) {
    const struck = this.question.struck.map((span) => ({ ...span, kind: "struck" }));
    const found = this.found ? [{ ...this.found, kind: "found" }] : [];
    this.ours.setSpans([
      ...phraseSpans(this.entry),
      ...restoredSpans(this.entry),
      ...datingSpans(this.entry),
      ...(this.gaps?.spans ?? []),
      ...struck,
      ...found,
      ...sharedSpans(parallel?.passages ?? [], 0),
    ]);
    this.parallelBox.hidden = !parallel;
    const isSame = parallel?.text === this.theirs.offsets.text;
    this.parallel = parallel;
    if (!parallel) return;
    fill(this.parts["parallel-heading"], parallelHeading(parallel, this.tools?.leaveOutGroup));
    fill(this.parts["parallel-catalogue"], catalogueEntry(parallel.catalogue));
    const spans = [...sharedSpans(parallel.passages, 1), ...restoredSpans(parallel)];
    if (isSame) return this.theirs.setSpans(spans);
    this.theirs.setText(parallel.text, spans);
    if (parallel.passages[0]?.[2] >= this.theirs.end) this.theirs.reveal(spans[0].start);
  }

  /** The chart along the text takes longer, so it waits for a pause in the typing. */
  readAlong(isLong) {
    const { question, parts } = this;
    clearTimeout(this.alongTimer);
    if (!isLong) return fill(parts.along);
    const read = () => this.askAlong(question);
    if (!LIVE || this.ours.offsets.length <= LONGEST_READ_UNASKED) {
      this.alongTimer = setTimeout(read, this.ours.editing ? 400 : 0);
      return;
    }
    const start = () => {
      fill(parts.along, quiet("Reading along the text…"));
      read();
    };
    fill(parts.along, button("Read along the text", start));
  }

  showAlong(along, asked) {
    const reveal = (offset) => this.ours.reveal(offset);
    if (asked !== this.question) return;
    const parts = along &&
      [fitted(() => alongFigure(along, reveal)), segmentTable(along, reveal)];
    fill(this.parts.along, parts);
  }
}
