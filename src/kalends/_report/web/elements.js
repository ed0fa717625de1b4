// Users' text enters the page only as text nodes and attribute values, never as markup.

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const exactPercent = (share) => `${+(100 * share).toFixed(1)}%`;

/** A probability. It never reads 0% or 100%, since no estimate is certain. */
function percent(share) {
  return share < 0.005 ? "under 1%" : share >= 0.995 ? "over 99%" : `${Math.round(100 * share)}%`;
}

/** Functions become event handlers. Attributes and children that are null or false are skipped. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  return filled(node, {}, children);
}

const isolated = (text) => html("bdi", {}, text);
const quiet = (...children) => html("p", { class: "quiet" }, children);
const card = (...children) => html("section", { class: "card" }, children);
const bar = (...children) => html("div", { class: "bar" }, children);
const field = (name, control) => html("label", {}, name, " ", control);
const failure = (error) => html("p", { class: "doubt", role: "alert" }, error.message);

function button(name, onclick, attributes = {}) {
  return html("button", { type: "button", class: "action", onclick, ...attributes }, name);
}

function choice(names, chosen, onchange) {
  const options = names.map((name) =>
    html("option", { value: name, selected: name === chosen }, name)
  );
  return html("select", { onchange }, options);
}

/** `key` maps the class of each mark to its meaning. */
function legend(key) {
  const entries = Object.entries(key).map(([kind, name]) => html("span", { class: kind }, name));
  return html("p", { class: "key" }, entries);
}

/** A place that says `meanwhile` until the answer comes, and then shows it or its error. */
function awaited(answer, show, meanwhile = "Working…") {
  const note = html("p", { class: "quiet waiting", role: "status" }, meanwhile);
  const node = html("div", { class: "stack" }, note);
  answer.then(
    (value) => fill(node, show(value)),
    (error) => fill(node, failure(error)),
  );
  return node;
}
