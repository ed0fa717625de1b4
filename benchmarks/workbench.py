"""Time the workbench as a reader meets it, in Chromium: python benchmarks/workbench.py CORPORA

--only names some of the parts. Fitting the large model takes minutes and several gigabytes.
--model keeps it for another run.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from harness import duration, heading, in_new_process, records, row, synthetic_file
from playwright.sync_api import Page, sync_playwright

import kalends

N_TEXTS, N_OPENED, LONGEST_TYPED = 15, 4, 20_000
# Each part's name in the table, its corpus, and the column that is estimated.
REAL = {
    "dates": ("Charters, by date", "charters", "year"),
    "places": ("Inscriptions, by place", "inscriptions", "lat"),
    "labels": ("Inscriptions, by province", "inscriptions", "province"),
    "authors": ("Federalist papers, by author", "federalist", "author"),
}
PARTS = [*REAL, "synthetic"]
# Type into a box, and give the seconds until the page holds the answer and has laid it out.
TYPE = """async ([box, value, shown]) => {
  const answered = new Promise((resume) =>
    new MutationObserver(resume).observe(document.querySelector(shown), { childList: true }));
  const start = performance.now();
  Object.assign(document.querySelector(box), { value }).dispatchEvent(new Event("input"));
  await answered;
  document.body.getBoundingClientRect();
  return (performance.now() - start) / 1000;
}"""
# Follow a link to a document, and give the seconds until its case is laid out.
OPEN = """async (id) => {
  const start = performance.now();
  location.hash = linkTo("document", { id });
  do await new Promise((resume) => setTimeout(resume, 2));
  while (document.querySelector("#document:not([aria-busy]) #name")?.textContent !== id);
  if (!document.querySelector("#verdict").textContent) throw new Error(`${id} was not judged.`);
  document.body.getBoundingClientRect();
  return (performance.now() - start) / 1000;
}"""
SETTLED = "!document.querySelector('.waiting, [aria-busy]')"


def fit(path: Path, documents: list[dict], answer: str = "year") -> None:
    texts, ids = ([each[name] for each in documents] for name in ("text", "id"))
    if answer == "year":
        kind = kalends.Dater
        answers = [(x.get("year_min", x["year"]), x.get("year_max", x["year"])) for x in documents]
    elif answer == "lat":
        kind, answers = kalends.Locator, [(x["lat"], x["lon"]) for x in documents]
    else:
        kind, answers = kalends.Attributor, [x[answer] for x in documents]
    kind(progress=False).fit(texts, answers, ids=ids).save(path)


def fit_synthetic(path: Path, source: Path, count: int) -> None:
    with source.open(encoding="utf8") as lines:
        fit(path, list(map(json.loads, islice(lines, count))))


def real(folder: Path, scratch: Path, corpus: str, answer: str) -> tuple[Path, list[str]]:
    rows, path = records(folder, corpus), scratch / f"{corpus}-{answer}.model"
    known = [x for x in rows if x["split"] == "train" and x[answer] is not None]
    in_new_process(fit, path, known, answer)
    unseen = [x["text"][:LONGEST_TYPED] for x in rows if x["split"] != "train"]
    unseen = [text for text in unseen if sum(map(str.isalpha, text.split())) >= 12]
    return path, unseen[:: max(len(unseen) // N_TEXTS, 1)][:N_TEXTS]


def synthetic(folder: Path, path: Path, count: int) -> tuple[Path, list[str]]:
    source = synthetic_file(folder, count)
    if not path.exists():
        in_new_process(fit_synthetic, path, source, count)
    with source.open(encoding="utf8") as lines:
        return path, [json.loads(line)["text"] for line in islice(lines, count, count + N_TEXTS)]


@contextmanager
def serving(model: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "kalends", "explore", model, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stdout if "http://" in line).split()[-1]
        finally:
            process.terminate()


def phrases_of(text: str) -> list[str]:
    """One word, three words, a word's beginning, and a pair around any word."""
    words = [word for word in text.split() if word.isalpha()]
    return [words[3], " ".join(words[4:7]), f"{words[8][:3]}*", f"{words[9]} * {words[11]}"]


def spread(seconds: list[float]) -> str:
    return f"{duration(statistics.median(seconds))} / {duration(max(seconds))}"


def first_and_later(seconds: list[float]) -> str:
    return f"{duration(seconds[0])} / {duration(statistics.median(seconds[1:]))}"


def measure(page: Page, model: Path, texts: list[str]) -> list[str]:
    start = time.perf_counter()
    with serving(model) as url:
        page.goto(url)
        page.wait_for_selector("#figures")
        page.wait_for_selector("#results tbody tr")
        up = time.perf_counter() - start
        page.evaluate("askOnce('prepare')")
        indexed = time.perf_counter() - start

        ids = page.evaluate("askOnce('table').then(({ rows }) => rows.map(([id]) => id))")
        openings = [page.evaluate(OPEN, id) for id in ids[:: len(ids) // N_OPENED][:N_OPENED]]

        page.goto(f"{url}#/text")
        page.wait_for_selector("#document.empty")
        edits = [page.evaluate(TYPE, ["#editor", text, "#verdict"]) for text in texts]
        leavings = []
        for _ in range(3):
            start = time.perf_counter()
            page.locator("#parallels tbody button").first.dispatch_event("click")
            page.wait_for_function(f"() => {SETTLED}")
            leavings.append(time.perf_counter() - start)

        page.goto(f"{url}#/phrase")
        page.wait_for_selector("#phrase")
        wanted = [phrase for text in texts for phrase in phrases_of(text)]
        phrases = [page.evaluate(TYPE, ["#phrase", each, "main > .stack"]) for each in wanted]
        page.goto("about:blank")
    return [
        *(duration(up), duration(indexed), spread(edits), spread(phrases)),
        *(first_and_later(openings), first_and_later(leavings)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--documents", type=int, default=200_000, help="of the synthetic corpus")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", type=Path, help="where the large model is, or is to be kept")
    given = parser.parse_args()
    heading(
        "Saved model",
        "From the command to the page",
        "To the index of phrases",
        "An edit, median / slowest",
        "A phrase, median / slowest",
        "Opening a known document, first / later",
        "Leaving a parallel out, first / later",
    )
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_default_timeout(600_000)
        for name, corpus, answer in (REAL[part] for part in given.only if part in REAL):
            row(name, *measure(page, *real(given.corpora, Path(scratch), corpus, answer)))
        if "synthetic" in given.only:
            path = given.model or Path(scratch, "synthetic.model")
            model, texts = synthetic(given.corpora, path, given.documents)
            row(f"{given.documents:,} synthetic", *measure(page, model, texts))


if __name__ == "__main__":
    main()
