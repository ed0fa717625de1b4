/** The readings of one gap or restoration, and what each would do to the answer. */
class GapPanel {
  constructor(owner) {
    this.owner = owner;
    this.sites = [];
    const onchange = () => this.open(this.sites[this.chooser.selectedIndex - 1]);
    this.chooser = html("select", { "aria-label": "The gap to restore", onchange });
    this.box = html("input", { name: "reading", dir: "auto", spellcheck: "false" });
    this.box.setAttribute("aria-label", "A reading to try");
    this.form = submittedTo(() => this.tryReading(), this.box, submit("Try this reading"));
    this.readings = html("div", { id: "readings" });
    this.tried = html("div", { id: "tried", class: "stack", role: "status" });
    this.body = html("div", { class: "stack" }, this.readings, this.form, this.tried);
    const heading = bar(html("h3", {}, "Gaps"), this.chooser);
    this.node = html("div", { id: "gaps", hidden: true }, heading, this.body);

    const failIn = (part) => (error) => fill(part, failure(error));
    this.askGap = latestOnly("gap", (gap) => this.showReadings(gap), failIn(this.readings));
    this.askReading = latestOnly("reading", (...all) => this.showTried(...all), failIn(this.tried));
    const pane = owner.ours;
    pane.marked.addEventListener("click", (event) => {
      const span = event.target.spans?.find(({ kind }) => kind === "gap");
      if (!span || !getSelection().isCollapsed) return;
      event.stopPropagation();
      this.open(span.site);
    }, { capture: true });
    pane.box.addEventListener("click", () => {
      const caret = pane.spanOfUnits(0, pane.box.selectionStart)?.end;
      const site = this.sites.find(({ start, end }) => start < caret && caret < end);
      if (site && !pane.selection()) this.open(site);
    });
  }

  get spans() {
    return this.sites.flatMap((site) => {
      const { start, end } = site;
      const title = site.restored ? "Check this restoration" : "Restore this gap";
      const chosen = site === this.site ? [{ start, end, kind: "chosen" }] : [];
      return [{ start, end, kind: "gap", title, site }, ...chosen];
    });
  }

  /** A gap stays open while the reader argues, unless the text itself has changed. */
  show(entry) {
    const { offsets } = this.owner.ours;
    const start = entry && offsets.text === this.text ? this.site?.start : null;
    this.text = offsets.text;
    this.sites = (entry?.gaps ?? []).map(([start, end, restored]) => ({ start, end, restored }));
    this.node.hidden = !this.sites.length;
    const option = ({ start, end }) => {
      const before = offsets.slice(this.owner.ours.wordStart(start - 6), start);
      const after = offsets.slice(end, end + 12).match(/^\s*\S*/)[0];
      return html("option", {}, `${before}«${shortened(offsets.slice(start, end), 40)}»${after}`);
    };
    const prompt = html("option", {}, "Click a gap or a restoration, or choose it here");
    fill(this.chooser, prompt, this.sites.map(option));
    this.open(this.sites.find((site) => site.start === start));
  }

  open(site) {
    const isSame = site && site.start === this.site?.start;
    const pane = this.owner.ours;
    const others = pane.spans.filter(({ kind }) => kind !== "gap" && kind !== "chosen");
    this.site = site;
    if (this.sites.length) pane.setSpans([...others, ...this.spans]);
    this.chooser.selectedIndex = this.sites.indexOf(site) + 1;
    this.body.hidden = !site;
    this.asked = null;
    fill(this.tried);
    if (!site) return;
    if (!isSame) {
      const own = withoutBrackets(pane.offsets.slice(site.start, site.end));
      this.box.value = site.restored ? own : "";
    }
    fill(this.readings, quiet("Looking for readings…"));
    this.askGap({ ...this.owner.question, at: site.start });
  }

  showReadings(gap) {
    const beside = [gap.words[0].split(" ").at(-1), gap.words[1].split(" ")[0]];
    const [before, after] = beside.map(withoutBrackets);
    const rows = gap.readings.map(({ reading, probability, parallels: [best] }) => {
      const node = () => html("bdi", {}, before, html("strong", {}, reading), after);
      const shown = { value: reading, node };
      const share = { value: probability, node: () => isolated(percent(probability)) };
      return [shown, share, best ? best.id + (best.restored ? " (restored)" : "") : "none"];
    });
    const choose = (cells) => {
      this.box.value = gap.readings[rows.indexOf(cells)].edited;
      this.tryReading();
    };
    const table = new Table("Readings", ["Reading", "Probability", "Best parallel"], rows, {
      choose,
    });
    const size = gap.length === null
      ? "The length is unknown. The probabilities assume that at most 20 letters are lost."
      : `${gap.approximate ? "About " : ""}${counted(gap.length, "letter")}.`;
    this.form.hidden = !rows.length;
    fill(
      this.readings,
      bar(quiet(size), rows.length > 0 && table.saver),
      gap.note && html("p", { class: "doubt" }, gap.note),
      rows.length > 0 && table.node,
    );
    if (rows.length && this.box.value) this.tryReading();
  }

  tryReading() {
    if (!this.site) return;
    this.asked = { ...this.owner.question, at: this.site.start, reading: this.box.value };
    fill(this.tried, quiet("Working…"));
    this.askReading(this.asked);
  }

  showTried(tried, asked) {
    if (asked !== this.asked) return;
    const { before, after, otherKind, inBrackets } = tried;
    const put = button("Put it in the text", () => this.put(inBrackets), { class: "action last" });
    const name = html("strong", {}, isolated(asked.reading.trim()));
    const other = otherKind && awaited(
      ask("other-answer", asked),
      (answers) => movement(otherKind, answers),
      `Working out the ${otherKind}. The first time, it has to learn ${otherKind}s…`,
    );
    fill(
      this.tried,
      bar(html("p", {}, name, ` ${standing(tried)}.`), put),
      movement(PAGE.kind, tried),
      other,
      !after.noEvidence && fitted(() => distributionFigure({ ...after, original: before }, [])),
      attestationTable(tried.parallels),
    );
  }

  put(inBrackets) {
    const { owner, site: { start, end } } = this;
    const { offsets } = owner.ours;
    const edit = { start, end, length: new Offsets(inBrackets).length };
    const text = offsets.slice(0, start) + inBrackets + offsets.slice(end, Infinity);
    this.chooser.focus({ preventScroll: true });
    owner.revise({ text, struck: spansAfter(edit, owner.question.struck) });
  }
}

const withoutBrackets = (text) => text.replace(/[[\]]/g, "");

function standing({ probability, rank }) {
  const place = rank ? `is number ${rank}` : "is behind all the readings that were found";
  return `${place}, with a probability of ${percent(probability)}`;
}

/** An answer as the text stands, and if the reading's letters survived. */
function movement(kind, { before, after }) {
  const said = (answer) => {
    if (answer.noEvidence) return html("strong", {}, "no evidence");
    const size = answer.range ?? answer.area ?? percent(answer.shares[0][1]);
    return [html("strong", {}, isolated(answer.estimate)), ` (${size})`];
  };
  const parts = [`The ${kind} is `, said(before), "; if these letters survived, ", said(after)];
  return html("p", { class: "movement", "data-kind": kind }, parts, ".");
}

function attestationTable(parallels) {
  if (!parallels.length) return quiet("No other document has these words.");
  const rows = parallels.map(({ id, start, end, date, place, restored, passage }) => {
    const link = { value: id, node: () => anchor(id, "document", { id, start, end }) };
    return [link, date, place, restored ? "restored" : "survive", passage];
  });
  return titledTable("Attested in", ["Document", "Date", "Place", "Letters", "Passage"], rows);
}
