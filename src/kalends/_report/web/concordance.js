/** A phrase's use over time, and every place where it occurs. */
function phraseView(values) {
  const results = html("div", { class: "stack" });
  const show = (found, { phrase }) => fill(results, phraseResults(found, phrase));
  const askPhrase = latestOnly("phrase", show, (error) => fill(results, failure(error)));
  const follow = () => {
    remember("phrase", { q: box.value });
    askPhrase({ phrase: box.value });
  };
  const box = html("input", {
    ...{ id: "phrase", type: "search", dir: "auto", "data-first": "", "aria-label": "Phrase" },
    value: values.get("q"),
    oninput: follow,
  });
  if (box.value) askPhrase({ phrase: box.value });
  const indexing = awaited(askOnce("prepare"), () => null, "Indexing the documents…");
  const help = "Letter case, punctuation, u/v, i/j and ae/æ/e make no difference. " +
    "A number stands for any number. Write * for any letters, as in eccles*, or alone for any one word.";
  const form = submittedTo(follow, html("h2", {}, "Follow a phrase"), box);
  return [card(form, quiet(help)), results, indexing];
}

function phraseResults(found, phrase) {
  if (!found) return null;
  if (!found.total) {
    return card(html("p", { role: "status" }, "No known document has this phrase."));
  }
  const documents = counted(found.documents, "known document");
  const tally = `${counted(found.total, "occurrence")} in ${documents}`;
  const title = `Share of the documents that have “${shortened(phrase, 60)}”`;
  const draw = () =>
    found.history
      ? figure(title, HISTORY_KEY, historyChart(found.history))
      : figure(title, {}, barChart(found.shares, 1, exactPercent, CHART.wide));
  return [
    (found.history || found.shares) && card(fitted(draw)),
    concordanceCard(found, phrase, tally),
  ];
}

const HISTORY_KEY = {
  median: "share",
  sparse: "share of very few",
  parallel: "dates of those that have it",
};

/** One document can be all that a thin period has, so only the `usual` years set the scale. */
function historyChart({ positions, shares, usual: [first, last], attested }) {
  const isUsual = (_, n) => positions[n] >= first && positions[n] <= last;
  const [highest, highestUsual] = [shares, shares.filter(isUsual)].map((some) => extent(some)[1]);
  const top = 1.1 * Math.min(highest, Math.max(1.5 * highestUsual, highest / 20)) || 1;
  const label = (share) => [share, `${+(100 * share).toPrecision(3)}%`];
  const shareAxis = { ticks: (range) => multiples(range, roundBelow(top / 2)).map(label) };
  const across = extent(positions, 0.001);
  const { node, x, y } = chart(200, across, [0, top], axisOf(PAGE.unit), shareAxis, CHART.wide);
  const line = positions.map((position, n) => [x(position), y(Math.min(shares[n], 2 * top))]);
  const solid = line.filter(isUsual);
  return filled(node, {}, [
    svg("polyline", { class: "sparse", points: asPoints(line) }),
    solid.length > 0 &&
    svg("polygon", {
      class: "tail",
      points: asPoints([[solid[0][0], y(0)], ...solid, [solid.at(-1)[0], y(0)]]),
    }),
    svg("polyline", { class: "median", points: asPoints(solid) }),
    attested.map((range) => attestedMark(range, x, y(0))),
  ]);
}

const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}]/u;

/** The first lines come with the answer, and the rest when they are asked for. */
function concordanceCard({ total, lines }, phrase, tally) {
  const asRow = ([place, recorded, before, words, after, restored = []]) => {
    const cell = (value, left, tag, kind) => {
      const node = () => {
        const [start, end] = [left, left + value].map((text) => new Offsets(text).length);
        const marked = markedText(
          new Offsets(left + value),
          start,
          end,
          restoredSpans({ restored }),
        );
        return html(tag, { class: kind, dir: "auto" }, marked);
      };
      return { value, node };
    };
    return [
      listedCell(place),
      recorded,
      cell(before, "", "bdi"),
      cell(words, before, "mark", "found"),
      cell(after, before + words, "bdi"),
    ];
  };
  const linesFrom = async (start, all) => (await ask("lines", { phrase, start, all })).map(asRow);
  const rows = lines.map(asRow);
  const columns = ["Document", ANSWER_NAME, "Before", "Phrase", "After"];
  const table = new Table(`Concordance of ${phrase}`, columns, rows, {
    everything: () => linesFrom(0, true),
  });
  if (RIGHT_TO_LEFT.test(lines[0][3])) table.node.firstChild.dir = "rtl";
  const listed = html("span", { class: "quiet" });
  const more = button("List more", async () => {
    more.disabled = true;
    rows.push(...(await linesFrom(rows.length, false).finally(() => (more.disabled = false))));
    table.extend(rows);
    sayListed();
  });
  function sayListed() {
    listed.textContent = `The first ${count(rows.length)} are listed. The CSV file has them all.`;
    footer.hidden = rows.length >= total;
  }
  const footer = html("div", { class: "bar pager" }, more, listed);
  sayListed();
  const heading = bar(html("h3", { role: "status" }, tally), table.saver);
  return html("section", { id: "concordance", class: "card listing" }, heading, table.node, footer);
}
