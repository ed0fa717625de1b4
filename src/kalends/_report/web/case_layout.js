/** The elements of a case. `parts` holds, by their ids, those that each answer fills. */
function layOutCase({ ours, theirs, tools, gaps, decision }) {
  const parts = {};
  const part = (id, tag = "div", kind = null) => (parts[id] = html(tag, { id, class: kind }));
  const box = (attributes, ...children) => html("div", attributes, children);

  const name = html("bdi", { id: "name" });
  const busy = html("p", { class: "busy" }, "Working… To leave documents out, it may learn again.");
  const heading = bar(html("h2", {}, name), part("record", "p", "quiet"), busy, tools?.saver);
  const verdicts = [part("verdict", "p"), part("original", "p", "quiet")];

  const reading = box(
    { class: "reading" },
    bar(html("h3", {}, "Text"), tools?.forText),
    ours.node,
    part("key", "p", "key"),
    gaps?.node,
    part("phrases", "div", "words"),
    part("along"),
    part("footnote"),
  );
  const parallelBox = box(
    { id: "parallel" },
    part("parallel-heading", "div", "bar"),
    part("parallel-catalogue", "div", "catalogue"),
    theirs.node,
  );
  const evidence = box(
    { class: "stack evidence", tabindex: -1 },
    part("distribution"),
    part("changes", "ul"),
    part("cited"),
    tools?.forEvidence,
    part("habits", "div", "words"),
    part("parallels"),
    parallelBox,
  );
  const node = html(
    "section",
    { id: "document", class: "card", hidden: true },
    heading,
    part("catalogue", "div", "catalogue"),
    box({ id: "answer", role: "status" }, verdicts),
    part("beside"),
    part("doubts"),
    decision?.node,
    box({ class: "pair" }, reading, evidence),
  );
  return { node, name, parts, evidence, parallelBox };
}
