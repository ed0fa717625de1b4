// The only difference between the report and the workbench: where answers come from.

const PAGE = JSON.parse(document.getElementById("data").textContent);
const LIVE = PAGE.mode === "workbench";

async function post(name, question) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  };
  // The page's own query holds the token.
  const response = await fetch(`/api/${name}${location.search}`, request).catch(() => {
    throw new Error(
      "Kalends does not answer. If it was stopped, start it and use its new address.",
    );
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function storedCase(id) {
  const entry = PAGE.cases.find((each) => each.name === id);
  if (!entry) throw new Error(`No document has the id ${id}.`);
  return entry;
}

const STORED = {
  case: ({ id }) => ({ ...storedCase(id), ...PAGE.shared }),
  along: ({ id }) => storedCase(id).along,
  search({ words }) {
    const wanted = foldedQuery(words);
    if (!wanted) return null;
    return PAGE.cases.filter((_, row) => PAGE.folded[row].includes(wanted)).map(({ name }) => name);
  },
};

async function ask(name, question = {}) {
  if (LIVE) return (await post(name, question)).json();
  return name in PAGE.answers ? PAGE.answers[name] : STORED[name](question);
}

const answersKept = new Map();

/** For what never changes. A failure is not kept, so that the reader can try again. */
function askOnce(name) {
  if (!answersKept.has(name)) {
    answersKept.set(name, ask(name));
    answersKept.get(name).catch(() => answersKept.delete(name));
  }
  return answersKept.get(name);
}

/** Ask one question at a time. Those that are overtaken while they wait are never asked. */
function latestOnly(name, show, fail) {
  let [waiting, busy] = [null, false];
  return async (question) => {
    waiting = question;
    if (busy) return;
    busy = true;
    while (waiting) {
      const asked = waiting;
      waiting = null;
      await ask(name, asked).then(
        (answer) => waiting || show(answer, asked),
        (error) => waiting || fail(error),
      ).catch(reportError);
    }
    busy = false;
  };
}
