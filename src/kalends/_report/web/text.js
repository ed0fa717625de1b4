// A browser takes minutes to lay out megabytes of text, so a long one is shown a part at a time.
const TEXT = { part: 20_000, longestWord: 100, mostPrinted: 300_000 };

/** A text with marks on it. A span is {start, end, kind}, and may have `passage` and `title`. */
class TextPane {
  constructor(id, name) {
    this.marked = html("div", { id, class: "marked", dir: "auto" });
    const region = { class: "text", tabindex: 0, role: "region", "aria-label": name };
    this.scroller = html("div", region, this.marked);
    this.place = html("span", { class: "quiet", role: "status" });
    const onchange = () => this.turnTo(+this.slider.value);
    this.slider = html("input", { type: "range", "aria-label": "Place in the text", onchange });
    const earlier = button("Earlier", () => this.turnTo(this.start - TEXT.part));
    const later = button("Later", () => this.end < this.offsets.length && this.turnTo(this.end));
    this.pager = html("div", { class: "bar pager" }, earlier, this.slider, later, this.place);
    this.node = html("div", { class: "pane" }, this.scroller, this.pager);
    this.node.showWhole = (whole) => this.showWhole(whole);
    this.setText("");
  }

  setText(text, spans = []) {
    [this.offsets, this.spans] = [new Offsets(text), spans];
    this.turnTo(0);
  }

  setSpans(spans) {
    this.spans = spans;
    this.draw();
  }

  /** The start of the word in which an offset lies, if the word is not too long. */
  wordStart(offset) {
    if (offset <= 0 || offset >= this.offsets.length) return offset <= 0 ? 0 : this.offsets.length;
    const before = Array.from(this.offsets.slice(Math.max(offset - TEXT.longestWord, 0), offset));
    const space = before.findLastIndex((character) => /\s/.test(character));
    return space < 0 ? offset : offset - (before.length - 1 - space);
  }

  turnTo(offset) {
    const { length } = this.offsets;
    const isWhole = length <= 1.5 * TEXT.part;
    this.start = isWhole ? 0 : this.wordStart(Math.min(offset, length - TEXT.part / 2));
    this.end = isWhole ? length : this.wordStart(this.start + TEXT.part);
    this.draw();
    this.scroller.scrollTop = 0;
  }

  showWhole(whole) {
    if (this.offsets.length <= TEXT.mostPrinted) {
      this.draw(...(whole ? [0, this.offsets.length] : []));
    }
  }

  draw(start = this.start, end = this.end) {
    const { length } = this.offsets;
    this.marked.replaceChildren(markedText(this.offsets, start, end, this.spans));
    this.pager.hidden = end - start === length;
    Object.assign(this.slider, { max: length, value: start });
    this.place.textContent = `Characters ${count(start + 1)} to ${count(end)} of ${count(length)}`;
  }

  reveal(offset) {
    if (offset < this.start || offset >= this.end) this.turnTo(offset - 2 * TEXT.longestWord);
    let units = this.offsets.toUnits(offset) - this.offsets.toUnits(this.start);
    const pieces = document.createTreeWalker(this.marked, NodeFilter.SHOW_TEXT);
    while (pieces.nextNode() && units >= pieces.currentNode.length) {
      units -= pieces.currentNode.length;
    }
    if (!(units < pieces.currentNode.length)) return;
    const range = new Range();
    range.setStart(pieces.currentNode, units);
    range.setEnd(pieces.currentNode, units + 1);
    const below = range.getBoundingClientRect().top - this.scroller.getBoundingClientRect().top;
    this.scroller.scrollTop += below - this.scroller.clientHeight / 4;
  }

  /** The span that the reader has selected, if any. */
  selection() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!range?.intersectsNode(this.marked)) return null;
    const unitsTo = (node, offset) => {
      const before = new Range();
      before.selectNodeContents(this.marked);
      if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
      return before.toString().length;
    };
    const start = unitsTo(range.startContainer, range.startOffset);
    return this.spanOfUnits(start, unitsTo(range.endContainer, range.endOffset));
  }

  spanOfUnits(...unitsInPart) {
    const first = this.offsets.toUnits(this.start);
    const [start, end] = unitsInPart.map((units) => this.offsets.fromUnits(first + units));
    return start < end ? { start, end } : null;
  }
}

/** A part of a text with its spans, which may overlap, marked. */
function markedText(offsets, start, end, spans) {
  const waiting = spans.filter((span) => span.end > start && span.start < end);
  const edges = waiting.flatMap((span) => [Math.max(span.start, start), Math.min(span.end, end)]);
  const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  waiting.sort((a, b) => b.start - a.start);
  const fragment = document.createDocumentFragment();
  let open = [];
  for (let n = 0; n + 1 < cuts.length; n++) {
    while (waiting.at(-1)?.start <= cuts[n]) open.push(waiting.pop());
    open = open.filter((span) => span.end > cuts[n]);
    const piece = offsets.slice(cuts[n], cuts[n + 1]);
    fragment.append(open.length ? markFor(open, piece) : piece);
  }
  return fragment;
}

function markFor(spans, piece) {
  const mark = html("mark", {}, piece);
  const passages = [];
  for (const span of spans) {
    mark.classList.add(span.kind);
    if (span.title) mark.title = span.title;
    if (span.passage !== undefined) passages.push(span.passage);
  }
  if (passages.length) mark.dataset.passages = passages.join(" ");
  return Object.assign(mark, { spans });
}

/** Make a click on a shared passage bring its other copy into view. */
function linkPanes(ours, theirs) {
  for (const [pane, other] of [[ours, theirs], [theirs, ours]]) {
    pane.marked.addEventListener("click", ({ target }) => {
      const passage = target.spans?.find((span) => span.kind === "shared")?.passage;
      const twin = other.spans.find((span) => passage !== undefined && span.passage === passage);
      if (!twin || !getSelection().isCollapsed) return;
      other.reveal(twin.start);
      for (const mark of document.querySelectorAll("mark.shared")) {
        mark.classList.toggle("linked", mark.matches(`[data-passages~="${passage}"]`));
      }
    });
  }
}

/** A passage is [start, end] in one text, then [start, end] in the other. `side` is 0 or 1. */
function sharedSpans(passages, side) {
  return passages.map((offsets, passage) => {
    const [start, end] = offsets.slice(2 * side);
    return { start, end, kind: "shared", passage };
  });
}

const restoredSpans = ({ restored }) =>
  restored.map(([start, end]) => ({ start, end, kind: "restored" }));

for (const [event, whole] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(
    event,
    () => document.querySelectorAll(".pane").forEach((pane) => pane.showWhole(whole)),
  );
}
