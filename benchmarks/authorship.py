"""Measure Attributor on novels and the Federalist, beside the usual methods of stylometry.

Usage: python benchmarks/authorship.py CORPORA_FOLDER [--only PART ...]
"""

import argparse
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from harness import COMPARED, alternated, heading, in_new_process, measured, records, row
from novels import LANGUAGES, Books, novels
from sklearn.metrics import roc_auc_score
from stylometers import STYLOMETERS, standardised_similarity

from kalends import Attributor, SameWorkWarning, verdicts
from kalends._contract.given_texts import GivenTexts, labelled_documents

N_NOVELS, NOVEL_WORDS, RUN_WORDS, RARE_SHARE = 100, 150_000, 4, 0.03
N_DRAWS, LEAST_LETTER_WORDS, LETTERS_ASKED, CHAPTER_WORDS = 5, 100, 6, 1000
TARGETS = (
    "Yes to look-alike claims",
    "Yes to true claims",
    "No to true claims",
    "Strangers flagged",
    "Known authors flagged",
    "Right among known authors",
    "Their mean probability",
)


def figures_of(train: Books, test: Books, attributor: Attributor | None = None) -> np.ndarray:
    """A row for each of `TARGETS`, at 1,000 and at 5,000 words."""
    attributor, columns = attributor or Attributor().fit(*train), []
    for length in (1000, 5000):
        texts, truth = test.cut(length)
        result, known = attributor.estimate(texts), np.isin(truth, attributor.classes_)
        answers = verdicts(attributor.verify(texts, np.where(known, truth, result.label)))
        cases = (
            answers[~known] == "yes",
            answers[known] == "yes",
            answers[known] == "no",
            result.none_of_these[~known],
            result.none_of_these[known],
            (result.label == truth)[known],
            result.probability[known],
        )
        columns.append(list(map(np.mean, cases)))
    return np.transpose(columns)


def pair(figures: np.ndarray) -> str:
    return " / ".join(f"{each:.2f}" for each in figures)


def verification(folder: Path) -> None:
    found = [figures_of(*novels(folder, language)) for language in LANGUAGES]
    two = [figures_of(*novels(folder, language, n_books=2)) for language in LANGUAGES]
    heading("1,000 / 5,000 words", "Mean", *map(str.title, LANGUAGES), "Mean with two known books")
    columns = np.mean(found, axis=0), *found, np.mean(two, axis=0)
    for name, *cells in zip(TARGETS, *columns, strict=True):
        row(name, *map(pair, cells))


def all_claims(attributor: Attributor, texts: list[str]) -> np.ndarray:
    """What `verify` gives for each label, with the texts read only once."""
    found, judged = attributor._judge(texts, 1, omitting=False)
    claims = np.repeat(np.arange(len(attributor.classes_))[:, None], len(texts), axis=1)
    verifier = attributor._fitted.model.verifier
    probabilities = np.column_stack([verifier.probabilities(judged, each) for each in claims])
    return np.where(found.findings.no_evidence[:, None], 0.5, probabilities)


def comparison(folder: Path) -> None:
    figures = defaultdict(list)
    for language in LANGUAGES:
        train, test = novels(folder, language)
        attributor = Attributor().fit(*train)
        classes, (short, long) = attributor.classes_, (test.cut(1000), test.cut(5000))
        result = attributor.estimate(long[0])
        ours = attributor.predict_proba(short[0]), result.probabilities, result.none_probability
        found = {"`Attributor`": ours}
        for name, method in STYLOMETERS.items():
            of_short, of_long = np.split(method(short[0] + long[0], *train), [len(short[0])])
            found[name] = of_short, of_long, -of_long.max(axis=1)
        for name, (of_short, of_long, strangeness) in found.items():
            right = [
                np.mean((classes[scores.argmax(axis=1)] == truth)[np.isin(truth, classes)])
                for scores, truth in ((of_short, short[1]), (of_long, long[1]))
            ]
            figures[name].append([*right, roc_auc_score(~np.isin(long[1], classes), strangeness)])
    heading("Mean of four languages", "Right, 1,000 words", "5,000", "Strangers, AUC at 5,000")
    for name, each in figures.items():
        row(name, *(f"{figure:.2f}" for figure in np.mean(each, axis=0)))


def hard_cases(folder: Path) -> None:
    papers = [each for each in records(folder, "federalist") if each["split"] == "train"]
    others = Books.of([each for each in papers if each["author"] != "Madison"])
    madison = [each["text"] for each in papers if each["author"] == "Madison"]
    train = novels(folder, "english")[0]
    heading("Hard case", "Result")
    with_novels = Books(others.texts + train.texts, others.authors + train.authors)
    for name, books in {"Hamilton and Jay": others, "them and the novelists": with_novels}.items():
        found = Attributor().fit(*books).verification(madison, "Hamilton")
        yes, flagged = sum(found.verdict == "yes"), found.estimates.none_of_these.sum()
        case = f"Madison's {len(madison)} papers claimed for Hamilton, knowing {name}"
        row(case, f"{yes} confirmed, {flagged} flagged")

    news, model = [x["text"] for x in records(folder, "reading-levels")], Attributor().fit(*train)
    found = model.verification(news, model.predict(news))
    yes, flagged = np.mean(found.verdict == "yes"), found.estimates.none_of_these.mean()
    row("News claimed for the nearest novelist", f"{yes:.0%} confirmed, {flagged:.0%} flagged")

    with warnings.catch_warnings(action="ignore", category=SameWorkWarning):
        models = {
            x: Attributor().fit(*novels(folder, x)[0].cut(CHAPTER_WORDS, None)) for x in LANGUAGES
        }
    found = [figures_of(*novels(folder, language), model) for language, model in models.items()]
    flagged = np.mean(found, axis=0)[TARGETS.index("Known authors flagged")]
    row("Chapters without groups: other books flagged, 1,000 / 5,000 words", pair(flagged))

    letters, sure = _letters(folder), []
    for random in map(np.random.default_rng, range(N_DRAWS)):
        prolific = [own for own in letters.values() if len(own) > 100]
        first, second = (
            random.permutation(prolific[n]) for n in random.permutation(len(prolific))[:2]
        )
        model = Attributor().fit([*first[:100], second[0]], [0] * 100 + [1])
        sure += list(model.predict_proba(second[1:])[:, 0] > 0.9)
    case = "100 letters by one writer and 1 by another: the second's given to the first at over 0.9"
    row(case, f"{np.mean(sure):.0%}")


def _letters(folder: Path) -> dict[str, list[str]]:
    letters = defaultdict(list)
    for each in records(folder, "letters"):
        if len(each["text"].split()) >= LEAST_LETTER_WORDS:
            letters[each["sender"]].append(each["text"])
    return letters


def chapters(folder: Path) -> None:
    """Pairs of chapters by one author, and whether they are taken for one book."""
    heading("Chapters of two books each, taken for one book", "Of one book", "Of two")
    for length in (CHAPTER_WORDS, 2500):
        shares = []
        for language in LANGUAGES:
            train = novels(folder, language, n_books=2)[0]
            texts, authors = train.cut(length, None)
            truth = Books(train.texts, list(range(len(train.texts)))).cut(length, None)[1]
            works, pairs = _works(texts, authors), np.triu(authors[:, None] == authors, 1)
            joined, is_one = ((each[:, None] == each)[pairs] for each in (works, truth))
            shares.append([joined[is_one].mean(), joined[~is_one].mean()])
        row(f"{length:,} words", *(f"{each:.0%}" for each in np.mean(shares, axis=0)))
    essays = [x["text"] for x in records(folder, "federalist") if x["author"] == "Hamilton"]
    train = novels(folder, "english")[0]
    works = _works(essays + train.texts, ["Hamilton"] * len(essays) + train.authors)
    n_works = len(set(works[: len(essays)]))
    print(f"\nHamilton's {len(essays)} papers, beside only novelists, are {n_works} works.")


def _works(texts: list[str], authors: list[str]) -> np.ndarray:
    given = GivenTexts.read(texts, None, "plain", None)
    with warnings.catch_warnings(action="ignore", category=SameWorkWarning):
        return labelled_documents(given, authors, None, None, None).works


def one_short_text(folder: Path) -> None:
    """Every text in question is claimed for every known author."""
    tasks = defaultdict(list)
    letters = {sender: own for sender, own in _letters(folder).items() if len(own) > 1}
    for random in map(np.random.default_rng, range(N_DRAWS)):
        drawn = [random.permutation(own).tolist() for own in letters.values()]
        asked = [own[1 : 1 + LETTERS_ASKED] for own in drawn]
        truth = np.repeat(list(letters), list(map(len, asked)))
        known = Books([own[0] for own in drawn], list(letters))
        name = f"Letters of {len(letters)} senders"
        tasks[name].append((known, [text for own in asked for text in own], truth))
    for language in LANGUAGES:
        train, test = novels(folder, language)
        texts, authors = train.cut(500, most=1)
        tasks["500 words of novels"].append((Books(texts, list(authors)), *test.cut(500, most=1)))
    heading("One short text each, AUC", "`verify`", "Standardised similarity")
    for name, draws in tasks.items():
        figures = []
        for known, texts, truth in draws:
            model = Attributor().fit(*known)
            is_true = (truth[:, None] == model.classes_).ravel()
            both = all_claims(model, texts), standardised_similarity(texts, *known)
            figures.append([roc_auc_score(is_true, each.ravel()) for each in both])
        row(name, *(f"{each:.2f}" for each in np.mean(figures, axis=0)))


def federalist(folder: Path) -> None:
    rows = records(folder, "federalist")
    train, disputed = ([r for r in rows if r["split"] == each] for each in ("train", "disputed"))
    attributor, papers = Attributor().fit(*Books.of(train)), Books.of(disputed)
    hits = attributor.predict(papers.texts) == "Madison"
    short = attributor.estimate(papers.cut(100, most=None)[0])
    wrongly_sure = (short.label != "Madison") & (short.probability > 0.9)
    heading("The Federalist", "Result")
    row("Disputed papers given to Madison", f"{hits.sum()} of {len(hits)}")
    row("Their pieces of 100 words given to Madison", f"{np.mean(short.label == 'Madison'):.0%}")
    row("Those given to another at over 90%", f"{wrongly_sure.mean():.0%}")
    confirmed = attributor.verification(papers.texts, "Madison").verdict == "yes"
    row("Disputed papers confirmed as Madison's", f"{confirmed.sum()} of {len(hits)}")


def without(folder: Path) -> None:
    """Passages of a known novel, without it: as `judge` and `fragile` do it, and by a new fit."""
    books = Books.of(records(folder, "novels-english"))
    model, figures = Attributor().fit(*books), []
    for number in range(0, len(books.texts), len(books.texts) // N_DRAWS)[:N_DRAWS]:
        started = time.perf_counter()
        judged = model.judge(number)
        seconds, text = time.perf_counter() - started, books.take([number]).cut(500)[0]
        exact = model.without(judged.left_out, refit=True).predict_proba(text)
        omitted = model._attribute(text, 1, omitting=True).omitted.answers
        answers = model.predict_proba(text), judged.estimator.predict_proba(text), omitted
        figures.append(
            [*(np.abs(each - exact).sum(axis=1).mean() / 2 for each in answers), seconds]
        )
    heading("Probability misplaced, with itself", "`judge`", "`without_parallel`", "Seconds")
    row(*(f"{each:.2f}" for each in np.mean(figures, axis=0)))


def whole_novels(folder: Path) -> Books:
    """Stand-ins of full length: short runs of an extract's words, with rare words made up."""
    rows, random, texts = records(folder, "novels-english"), np.random.default_rng(0), []
    rows = (rows * 2)[:N_NOVELS]
    for each in rows:
        words = np.array(each["text"].split(), object)
        starts = random.integers(len(words) - RUN_WORDS, size=NOVEL_WORDS // RUN_WORDS)
        book = words[(starts[:, None] + np.arange(RUN_WORDS)).ravel()]
        rare = np.flatnonzero(random.random(len(book)) < RARE_SHARE)
        book[rare] += random.choice(["ly", "ness", "ed", "ing", "ish", "ers", "ment"], len(rare))
        texts.append(" ".join(book))
    return Books(texts, [each["author"] for each in rows])


def speed(folder: Path) -> None:
    import faststylometry

    books = whole_novels(folder)

    def theirs() -> object:
        train, test = faststylometry.Corpus(), faststylometry.Corpus()
        for number, (text, author) in enumerate(zip(*books, strict=True)):
            train.add_book(author, str(number), text)
        test.add_book("unknown", "query", books.texts[0][:30_000])
        for each in (train, test):
            each.tokenise(faststylometry.tokenise_remove_pronouns_en)
        return faststylometry.calculate_burrows_delta(train, test)

    def ours() -> object:
        return Attributor(progress=False).fit(*books).estimate([books.texts[0][:30_000]])

    heading("Fit, and attribute one text", *COMPARED, "Memory")
    cells = alternated(ours, {"faststylometry": theirs}).cells
    size = f"{N_NOVELS} novels, {N_NOVELS * NOVEL_WORDS / 1e6:.0f} million words"
    row(size, *cells, f"{in_new_process(_peak, books):.0f} MB")


def _peak(books: Books) -> float:
    return measured(lambda: Attributor(progress=False).fit(*books))[1]


PARTS = {
    each.__name__: each
    for each in (
        verification,
        comparison,
        hard_cases,
        chapters,
        one_short_text,
        federalist,
        without,
        speed,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments.folder)
