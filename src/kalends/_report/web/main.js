// Each view has its name in the menu, if it is there, and a function from its link's values.
const VIEWS = {
  "": [LIVE ? "Documents" : "Estimates", documentsView],
  document: [null, (values) => caseView("document", values)],
  text: ["Your text", (values) => caseView("text", values)],
  phrase: ["Phrases", phraseView],
  map: ["Map", mapView],
  checks: ["Checks", checksView],
  copies: ["Copies", copiesView],
  reuse: ["Reuse", reuseView],
  decisions: ["Decisions", decisionsView],
  about: ["Cite", aboutView],
};

// The menu leads back to each view as the reader left it.
const lastLinks = new Map();

function showMenu(current) {
  const item = (view) => {
    const href = (view !== currentLink().view && lastLinks.get(view)) || linkTo(view);
    return html("a", { href, "aria-current": view === current && "page" }, VIEWS[view][0]);
  };
  fill(document.querySelector("nav"), PAGE.views.filter((view) => VIEWS[view][0]).map(item));
}

function showView(event) {
  if (event) {
    const { hash } = new URL(event.oldURL);
    lastLinks.set(hash.replace(/^#?\/?|\?.*/gs, ""), hash);
  }
  const { view: asked, values } = currentLink();
  const view = PAGE.views.includes(asked) ? asked : "";
  const main = fill(document.querySelector("main"), VIEWS[view][1](values));
  showMenu(view === "document" ? "" : view);
  const first = main.querySelector("[data-first]") ?? (event && main);
  first?.focus({ preventScroll: true });
  if (event) scrollTo(0, 0);
}

document.getElementById("note").textContent = PAGE.note;
if (PAGE.mode === "case") {
  fill(document.querySelector("main"), savedCaseView());
} else {
  addEventListener("hashchange", showView);
  showView();
  // The model warms up, and the index of phrases is built, while the reader looks around.
  if (LIVE) askOnce("prepare");
}
