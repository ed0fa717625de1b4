/** A text that can be edited. A clear text box lies over the marked text, so the marks stay. */
class EditablePane extends TextPane {
  /** `edited` is called with each edit, as `editBetween` gives it. */
  constructor(id, name, edited) {
    super(id, name);
    this.edited = edited;
    this.box = html("textarea", {
      id: "editor",
      dir: "auto",
      spellcheck: "false",
      hidden: true,
      "aria-label": name,
      placeholder: "Paste or type a text here.",
      onbeforeinput: (event) => this.takeLongInput(event),
      oninput: () => this.replacePart(this.box.value),
    });
    this.scroller.append(this.box);
  }

  get editing() {
    return !this.box.hidden;
  }

  setEditing(editing) {
    this.box.hidden = !editing;
    this.scroller.classList.toggle("editing", editing);
    this.scroller.tabIndex = editing ? -1 : 0;
    this.fillBox();
  }

  /** A text box has no carriage returns. Spaces in their place leave the offsets as they are. */
  get part() {
    return this.offsets.slice(this.start, this.end).replaceAll("\r\n", " \n").replaceAll(
      "\r",
      "\n",
    );
  }

  fillBox() {
    if (!this.box || this.box.hidden) return;
    this.box.value = this.part;
    this.box.setSelectionRange(0, 0);
  }

  turnTo(offset) {
    super.turnTo(offset);
    this.fillBox();
  }

  /** Keep a long pasted text out of the box, which would lay it out whole. */
  takeLongInput(event) {
    if (!(event.data?.length > TEXT.part)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.box;
    this.replacePart(value.slice(0, selectionStart) + event.data + value.slice(selectionEnd));
    this.turnTo(this.start);
  }

  replacePart(part) {
    const [before, after] = [
      this.offsets.slice(0, this.start),
      this.offsets.slice(this.end, Infinity),
    ];
    const { start, end, length } = editBetween(this.part, part);
    const edit = { start: this.start + start, end: this.start + end, length };
    this.offsets = new Offsets(before + part + after);
    this.end += length - (end - start);
    this.spans = spansAfter(edit, this.spans);
    if (this.end - this.start > 2 * TEXT.part) this.turnTo(this.start);
    else this.draw();
    this.edited(edit);
  }

  selection() {
    if (!this.editing) return super.selection();
    return this.spanOfUnits(this.box.selectionStart, this.box.selectionEnd);
  }
}
