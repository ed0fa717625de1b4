// Offsets count code points, as Python's do. JavaScript counts two units for some of them.

class Offsets {
  constructor(text) {
    this.text = text;
    this.pairs = Array.from(text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g), (pair) => pair.index);
    this.length = text.length - this.pairs.length;
  }

  /** How many of the pairs, from the first on, pass the test. */
  pairsWhile(passes) {
    let [low, high] = [0, this.pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (passes(this.pairs[middle], middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  toUnits(offset) {
    return offset + this.pairsWhile((unit, nBefore) => unit - nBefore < offset);
  }

  fromUnits(units) {
    return units - this.pairsWhile((unit) => unit < units);
  }

  slice(start, end) {
    return this.text.slice(this.toUnits(start), this.toUnits(end));
  }
}

function shortened(text, most) {
  const letters = Array.from(text.slice(0, 2 * most + 1));
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const isSecondOfPair = (text, unit) => unit > 0 && text.codePointAt(unit - 1) > 0xffff;

/** The edit that turns one text into another: [start, end) is replaced by `length` code points. */
function editBetween(before, after) {
  const most = Math.min(before.length, after.length);
  let [same, atEnd] = [0, 0];
  while (same < most && before[same] === after[same]) same++;
  if (isSecondOfPair(before, same)) same--;
  while (same + atEnd < most && before.at(-1 - atEnd) === after.at(-1 - atEnd)) atEnd++;
  if (isSecondOfPair(before, before.length - atEnd)) atEnd--;
  const points = (text, from, to) => new Offsets(text.slice(from, to)).length;
  return {
    start: points(before, 0, same),
    end: points(before, 0, before.length - atEnd),
    length: points(after, same, after.length - atEnd),
  };
}

/** Spans stay on their words through an edit. Those whose words are all gone are dropped. */
function spansAfter(edit, spans) {
  const shift = edit.length - (edit.end - edit.start);
  const moved = ({ start, end, ...rest }) => ({
    ...rest,
    start: start < edit.start ? start : Math.max(start, edit.end) + shift,
    end: end > edit.end ? end + shift : Math.min(end, edit.start),
  });
  return spans.map(moved).filter(({ start, end }) => start < end);
}

/** In order, with those that touch joined. */
function joinedSpans(spans) {
  const joined = [];
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    if (joined.at(-1)?.end >= start) joined.at(-1).end = Math.max(joined.at(-1).end, end);
    else joined.push({ start, end });
  }
  return joined;
}
