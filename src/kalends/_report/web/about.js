/** What a reader needs to repeat the result, and to cite it. */
function aboutView() {
  const show = (facts) => html("dl", { id: "about" }, [...facts, ...reopening()].map(factEntry));
  return card(bar(html("h2", {}, "To repeat and cite this")), awaited(askOnce("about"), show));
}

function factEntry([name, value, isCode]) {
  return [html("dt", {}, name), html("dd", {}, isCode ? html("code", {}, value) : value)];
}

/** A saved case gives its link in the workbench, if that can hold it. */
function reopening({ question } = PAGE) {
  if (!question || outgrowsLink(question)) return [];
  const link = linkTo(question.id === null ? "text" : "document", questionValues(question));
  return [["To reopen it, add this to the workbench's address", link, true]];
}
