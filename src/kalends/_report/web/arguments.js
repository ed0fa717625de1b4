/** What has been changed, each as [verb, object, what the question is without that change]. */
function changesOf(question, offsets) {
  const { id, text, earliest, latest } = question;
  const lacking = (name, item) => ({ [name]: question[name].filter((other) => other !== item) });
  const each = (name, verb, describe) =>
    question[name].map((item) => [verb, describe(item), lacking(name, item)]);
  const quoted = ({ start, end }) => {
    const words = `“${shortened(offsets.slice(start, end), LIVE ? 48 : 2000)}”`;
    return LIVE ? words : `${words} (characters ${count(start + 1)} to ${count(end)})`;
  };
  const group = ([column, value]) => `every document whose ${column} is ${value}`;
  const limits = `${earliest && `from ${earliest}`} ${latest && `until ${latest}`}`.trim();
  return [
    id !== null && text !== null && ["Edited", "the text", { text: null, struck: [] }],
    ...each("struck", "Struck out", quoted),
    ...each("without", "Left out", (name) => name),
    ...each("groups", "Left out", group),
    limits && ["Limits", limits, { earliest: "", latest: "" }],
  ].filter(Boolean);
}

/** `revise` takes the fields of the question to replace. A saved case has none. */
function changeList(question, offsets, revise) {
  return changesOf(question, offsets).map(([verb, object, undone]) => {
    const undo = revise &&
      button("Undo", () => revise(undone), { "aria-label": `Undo: ${verb} ${object}` });
    return html("li", {}, html("span", {}, html("strong", {}, verb), " ", isolated(object)), undo);
  });
}

function submittedTo(act, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    act();
  };
  return html("form", { class: "bar", onsubmit }, children);
}

const submit = (name) => html("button", { class: "action" }, name);

function limitsForm(revise) {
  const box = (name, placeholder) =>
    html("input", {
      name,
      placeholder,
      class: PAGE.unit.name,
      "aria-label": `The ${name} possible ${PAGE.kind}`,
    });
  const [earliest, latest] = [box("earliest", "earliest"), box("latest", "latest")];
  const set = () => revise({ earliest: earliest.value.trim(), latest: latest.value.trim() });
  const name = html("span", { class: "prompt" }, "Known limits");
  return submittedTo(set, name, earliest, "to", latest, submit("Set limits"));
}

/** `columns` maps each column that divides the known documents to its values. */
function groupForm(columns, leaveOutGroup) {
  const names = columns.map(([name]) => name);
  if (!names.length) return null;
  const value = html("select", { "aria-label": "The value to leave out", required: true });
  const option = ([name, n]) => html("option", { value: name }, `${name} (${count(n)})`);
  const listValues = () => fill(value, columns[column.selectedIndex][1].map(option));
  const column = choice(names, names[0], listValues);
  column.setAttribute("aria-label", "The column to leave out by");
  listValues();
  const name = html("span", { class: "prompt" }, "A whole group");
  const leaveOut = () => leaveOutGroup([column.value, value.value]);
  return submittedTo(leaveOut, name, column, value, submit("Leave out"));
}
