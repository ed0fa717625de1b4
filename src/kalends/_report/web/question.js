// A question names a document by `id`, or gives a `text`, or both if the document was edited.
// It may argue: `struck` spans, documents to do `without`, `groups` of them as [column, value],
// and the limits `earliest` and `latest`.

// Browsers and mail programs cut longer addresses short.
const LONGEST_LINKED_TEXT = 30_000;

function readQuestion(values) {
  const spans = (values.get("struck") ?? "").matchAll(/(\d+)-(\d+)/g);
  const groupValues = values.getAll("value");
  return {
    id: values.get("id"),
    text: values.get("text") ?? history.state?.text ?? null,
    struck: joinedSpans(Array.from(spans, ([, start, end]) => ({ start: +start, end: +end }))),
    without: values.getAll("without"),
    groups: values.getAll("column").map((column, n) => [column, groupValues[n] ?? ""]),
    earliest: values.get("earliest") ?? "",
    latest: values.get("latest") ?? "",
  };
}

const questionAbout = (id) => ({ ...readQuestion(new URLSearchParams()), id, text: null });
const outgrowsLink = ({ text }) => text?.length > LONGEST_LINKED_TEXT;

function questionValues(question) {
  const { id, text, struck, without, groups, earliest, latest } = question;
  return {
    id,
    struck: struck.map(({ start, end }) => `${start}-${end}`).join("_"),
    without,
    column: groups.map(([column]) => column),
    value: groups.map(([, value]) => value),
    earliest,
    latest,
    text: outgrowsLink(question) ? null : text,
  };
}

function rememberQuestion(view, question, more = {}) {
  const state = outgrowsLink(question) ? { text: question.text } : null;
  remember(view, { ...more, ...questionValues(question) }, state);
}
