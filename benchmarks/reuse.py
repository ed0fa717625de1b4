"""Reused passages: how many planted ones are found, and how quickly. Also phrases.

python benchmarks/reuse.py CORPORA_FOLDER [--documents 200000]
"""

import argparse
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from harness import duration, heading, in_new_process, measured, records, row, synthetic, timed

import kalends
from kalends._contract.phrase_lookup import look_up
from kalends._text.shingle_rules import word_rules

N_THREADS = 2
N_PLANTED, SHORTEST, LONGEST, CHANGED_SHARE = 500, 40, 80, 0.1
PHRASES = ["in nomine domini", "et", "eccles*", "ego * episcopus", "*orum", "* et *", "*e* *i*"]
PAGE = 50
THAI_LETTERS = [chr(code) for code in range(0x0E01, 0x0E2F)]

Documents = list[list[str]]


class Planted(NamedTuple):
    source: int
    source_words: range
    target: int
    target_words: range


def changed(words: list[str], documents: Documents, rng: random.Random) -> list[str]:
    """The words with a tenth of them replaced, dropped or followed by another."""
    edited = [[word] for word in words]
    for place in rng.sample(range(len(words)), round(CHANGED_SHARE * len(words))):
        other = rng.choice(rng.choice(documents))
        edited[place] = rng.choice([[other], [other], [], [words[place], other]])
    return [word for some in edited for word in some]


def misspelt(word: str, rng: random.Random) -> str:
    """The word with one letter added or replaced."""
    at = rng.randrange(len(word))
    return word[:at] + rng.choice(ascii_lowercase) + word[at + rng.randrange(2) :]


def plant(documents: Documents, rng: random.Random, misspelt_share: float = 0) -> list[Planted]:
    """Copy passages into other documents, in place. No document takes part twice."""
    long_enough = [number for number, words in enumerate(documents) if len(words) >= SHORTEST]
    chosen = rng.sample(long_enough, 2 * min(N_PLANTED, len(long_enough) // 2))
    planted = []
    for source, target in zip(chosen[::2], chosen[1::2], strict=True):
        length = rng.randint(SHORTEST, min(LONGEST, len(documents[source])))
        start = rng.randint(0, len(documents[source]) - length)
        words = changed(documents[source][start : start + length], documents, rng)
        words = [misspelt(w, rng) if rng.random() < misspelt_share else w for w in words]
        at = rng.randint(0, len(documents[target]))
        documents[target] = documents[target][:at] + words + documents[target][at:]
        planted.append(
            Planted(source, range(start, start + length), target, range(at, at + len(words)))
        )
    return planted


def words_in(words: list[str], space: str, witness: kalends.Witness) -> set[int]:
    found, start = set(), 0
    for number, word in enumerate(words):
        if start < witness.end and witness.start < start + len(word):
            found.add(number)
        start += len(word) + len(space)
    return found


def score(
    reuse: kalends.Reuse, documents: Documents, space: str, planted: list[Planted]
) -> tuple[float, float, float]:
    """The shares of the passages found, of their words found, and of the reported words right.

    A passage is found if one reported pair of its two documents has half its words in both.
    """
    n_found = n_right = n_reported = n_words = 0
    for source, source_words, target, target_words in planted:
        truth, right, reported = {source: set(source_words), target: set(target_words)}, {}, {}
        for passage in reuse.passages_in(target):
            sides = passage.witness, passage.other
            if {side.row for side in sides} != truth.keys():
                continue
            words = {side.row: words_in(documents[side.row], space, side) for side in sides}
            if all(2 * len(words[n] & truth[n]) >= len(truth[n]) for n in truth):
                right, reported = {n: words[n] & truth[n] for n in truth}, words
        n_found += bool(right)
        n_right += sum(map(len, right.values()))
        n_reported += sum(map(len, reported.values()))
        n_words += len(source_words) + len(target_words)
    return n_found / len(planted), n_right / n_words, n_right / n_reported


def respelt(documents: Documents, spell: Callable[[random.Random, str], str]) -> Documents:
    """The documents in an invented language: each distinct word gets a spelling of its own."""
    distinct = {word for words in documents for word in words}
    spellings = {word: spell(random.Random(word.lower()), word) for word in distinct}
    return [[spellings[word] for word in words] for words in documents]


def in_thai(rng: random.Random, word: str) -> str:
    return "".join(rng.choices(THAI_LETTERS, k=2 + len(word) // 2))


def in_han(rng: random.Random, word: str) -> str:
    return "".join(chr(0x4E00 + rng.randrange(3000)) for _ in range(1 + (len(word) > 3)))


def corpora(folder: Path, n_synthetic: int) -> Iterator[tuple[str, Documents, str, float]]:
    """Each one's name, its words, what joins them, and the share of planted words to misspell."""

    def words_of(name: str) -> Documents:
        return [words for each in records(folder, name) if (words := each["text"].split())]

    yield "Charters", words_of("charters"), " ", 0
    yield "Charters, a third of the planted words also misspelt", words_of("charters"), " ", 1 / 3
    yield "Greek papyri", words_of("papyri"), " ", 0
    yield "English novels", words_of("novels-english"), " ", 0
    letters = [["".join(filter(str.isalpha, w)) or "x" for w in d] for d in words_of("charters")]
    yield "Charters without spaces", letters, "", 0
    yield "Charters in Thai letters", respelt(letters, in_thai), "", 0
    yield "Charters in Han characters", respelt(letters, in_han), "", 0
    distinct: dict[str, str] = {}  # one string for each word, to save memory
    texts, _ = synthetic(folder, n_synthetic)
    yield "Synthetic", [[distinct.setdefault(w, w) for w in text.split()] for text in texts], " ", 0


def measured_search(texts: list[str]) -> tuple[float, float, kalends.Reuse]:
    return measured(partial(kalends.find_reuse, texts, n_jobs=N_THREADS, progress=False))


def timed_search(texts: list[str]) -> tuple[kalends.Reuse, list[str]]:
    seconds, megabytes, reuse = in_new_process(measured_search, texts)
    return reuse, [f"{len(texts):,}", f"{len(reuse):,}", duration(seconds), f"{megabytes:,.0f} MB"]


def print_planted(folder: Path, n_synthetic: int) -> None:
    shares = "Planted passages found", "Their words found", "Reported words right"
    heading("Corpus", "Documents", "Passages", "Time", "Memory", *shares)
    for name, documents, space, misspelt_share in corpora(folder, n_synthetic):
        planted = plant(documents, random.Random(0), misspelt_share)
        reuse, cells = timed_search([space.join(words) for words in documents])
        row(name, *cells, *(f"{share:.1%}" for share in score(reuse, documents, space, planted)))


def print_repetitive(folder: Path) -> None:
    rng = random.Random(0)
    documents = [each["text"].split() for each in records(folder, "novels-english")]
    text, vocabulary = documents[0][:200], sorted({w for words in documents for w in words})

    def filler() -> list[str]:
        return rng.choices(vocabulary, k=50)

    cases: dict[str, tuple[int, Callable[[], list[str]]]] = {
        "A formula of 30 words in each": (50_000, lambda: filler() + text[:30] + filler()),
        "Copies of 200 words": (100_000, lambda: text),
        "The same, each with a tenth changed": (100_000, lambda: changed(text, documents, rng)),
    }
    heading("Corpus", "Documents", "Passages", "Time", "Memory", "Documents in the largest family")
    for name, (count, write) in cases.items():
        for n_documents in (count // 10, count):
            reuse, cells = timed_search([" ".join(write()) for _ in range(n_documents)])
            row(name, *cells, f"{reuse.formulas[0].n_documents:,}")


def print_phrases(folder: Path, n_synthetic: int) -> None:
    dated = [each for each in records(folder, "charters") if each["split"] == "train"]
    dater = kalends.Dater(n_jobs=N_THREADS, progress=False)
    dater.fit([each["text"] for each in dated], [each["year"] for each in dated])
    # A concordance needs only a model's documents, so no model is fitted to these.
    texts, _ = synthetic(folder, n_synthetic)
    years = np.random.default_rng(0).integers(700, 1500, (len(texts), 1)).repeat(2, axis=1)
    ids = np.arange(len(texts))
    documents = kalends.DatedDocuments(ids, texts, None, years.astype(float), copies=ids, works=ids)

    def in_synthetic(phrase: str) -> kalends.Concordance:
        return look_up(phrase, 60, documents, word_rules(), N_THREADS, False)

    def cells(concordance: Callable[[str], kalends.Concordance], phrase: str) -> list[str]:
        seconds, _ = timed(lambda: concordance(phrase)[-PAGE:], budget=0.3)
        return [f"{len(concordance(phrase)):,}", duration(seconds)]

    def building(concordance: Callable[[str], kalends.Concordance]) -> str:
        return duration(timed(lambda: concordance("amen"), budget=0)[0])

    names = "Occurrences in the charters", f"A page of {PAGE}", "Its history"
    heading("Phrase", *names, f"Occurrences in {len(texts):,} documents", f"A page of {PAGE}")
    row("Building the index", "", building(dater.concordance), "", "", building(in_synthetic))
    for phrase in PHRASES:
        history = duration(timed(partial(dater.phrase_history, phrase), budget=0.3)[0])
        row(f"`{phrase}`", *cells(dater.concordance, phrase), history, *cells(in_synthetic, phrase))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--documents", type=int, default=200_000)
    arguments = parser.parse_args()
    print_planted(arguments.corpora, arguments.documents)
    print_repetitive(arguments.corpora)
    print_phrases(arguments.corpora, arguments.documents)
