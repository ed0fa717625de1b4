// What a text says of its own date: a year, or the names in the user's table of limits.

const LIMITS_CONFLICT =
  "No year fits all the rows that the text names and what else is known of its date.";

const statedSentence = ({ year, disagreement }) => `The text states ${year}${disagreement}.`;

function datingSpans({ stated, cited = [] }) {
  const span = ({ span: [start, end] }, kind, title) => ({ start, end, kind, title });
  return [
    ...(stated ? [span(stated, "stated", `states ${stated.year}`)] : []),
    ...cited.map((row) => span(row, "cited", `${row.name}, ${row.years}`)),
  ];
}

/** Such as "Hugo abbas, 1049 to 1109 (abbots.csv, row 4)". */
const citation = ({ name, years, place, remark }) => `${name}, ${years}${bracketed(place, remark)}`;

function citedTable({ cited }, offsets) {
  if (!cited?.length) return null;
  const rows = cited.map(({ name, years, place, remark, span }) => {
    return [name, years, offsets.slice(...span), [place, remark].filter(Boolean).join("; ")];
  });
  return titledTable("Rows of the table of limits", ["Name", "Years", "In the text", "Row"], rows);
}
