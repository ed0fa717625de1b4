// A position on an axis counts steps of the report's unit: years, days since 1970, or the
// resolution of another quantity.

const MILLISECONDS_A_DAY = 86_400_000;
const DAYS_A_MONTH = 30.44;

/** The first of 1, 2, 5, 10, 20, ... that cuts `span` into at most `parts`. */
function roundStep(span, parts) {
  const least = Math.max(span / parts, 1);
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
}

function multiples([low, high], step) {
  const values = [];
  for (let value = Math.ceil(low / step) * step; value <= high; value += step) values.push(value);
  return values;
}

/** An axis has `label` for one position, and `ticks` for some round ones with their labels. */
function numberAxis({ step, decimals }) {
  const label = (position) => (position * step).toFixed(decimals);
  const tick = (position) => [position, `${Number(label(position))}`];
  const ticks = (range, parts) => multiples(range, roundStep(range[1] - range[0], parts)).map(tick);
  return { label, ticks };
}

/** The calendar has no year 0, so that position is written as 1 BC, and its tick as the turn. */
const yearLabel = (year) => year < 0.5 ? `${Math.max(Math.round(-year), 1)} BC` : year.toFixed(0);

function yearAxis(unit) {
  const tick = ([year]) => [year, year ? yearLabel(year) : "BC/AD"];
  return {
    label: yearLabel,
    ticks: (range, parts) => numberAxis(unit).ticks(range, parts).map(tick),
  };
}

function dayAxis() {
  const dateOf = (day) => new Date(day * MILLISECONDS_A_DAY);
  const label = (day) => dateOf(day).toISOString().slice(0, 10);
  const monthOf = (day) => 12 * dateOf(day).getUTCFullYear() + dateOf(day).getUTCMonth();
  const firstDay = (month) => new Date(0).setUTCFullYear(0, month) / MILLISECONDS_A_DAY;

  function ticks([low, high], parts) {
    // Dates are long, so fewer of them fit.
    const days = (high - low) / Math.min(parts, 7);
    const short = [1, 2, 7, 14].find((step) => step >= days);
    if (short) return multiples([low, high], short).map((day) => [day, label(day)]);
    const months = [1, 2, 3, 6].find((step) => step * DAYS_A_MONTH >= days);
    const step = months ?? 12 * roundStep(days / DAYS_A_MONTH / 12, 1);
    const starts = multiples([monthOf(low) + 1, monthOf(high)], step).map(firstDay);
    return starts.map((day) => [day, label(day).slice(0, months ? 7 : 4)]);
  }
  return { label, ticks };
}

const COUNT_AXIS = {
  ticks: (range, parts) =>
    multiples(range, roundStep(range[1] - range[0], 0.8 * parts)).map((n) => [n, count(n)]),
};
const axisOf = (unit) => ({ day: dayAxis, year: yearAxis, value: numberAxis })[unit.name](unit);
