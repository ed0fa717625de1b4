"""Plant faults in real corpora, and count what `inspect_corpus` finds and what it flags besides.

python benchmarks/inspection.py CORPORA_FOLDER
"""

import random
import sys
from pathlib import Path

import numpy as np

import kalends

#: Each corpus, and the one in another language from which texts are planted in it.
GUESTS = {
    "charters": "novels-french",
    "inscriptions": "novels-english",
    "papyri": "charters",
    "novels-english": "novels-french",
    "novels-french": "charters",
}
STAMPS = [
    "Státní oblastní archiv",
    "This text is made available by the Record Office for the use of all who wish to read it",
]
ROMAN = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
# Each planted fault goes into this share of the documents, unless it has its own.
SHARE = 0.05


def read(folder, name):
    return kalends.read_corpus(folder / f"{name}.jsonl", dates="novels" not in name and "auto")


def inspect(texts, years=None):
    return kalends.inspect_corpus(kalends.Corpus(range(len(texts)), texts, years), progress=False)


def some(rng, rows, share=SHARE):
    return rng.sample(list(rows), round(share * len(rows)))


def inserted(rng, text, addition):
    words = text.split()
    words.insert(rng.randint(0, len(words)), addition)
    return " ".join(words)


def roman(year):
    numeral = ""
    for letter, value in ROMAN.items():
        count, year = divmod(year, value)
        numeral += letter * count
    return numeral


def report(fault, planted, found, before):
    planted, found = set(planted), set(found)
    others = found - planted - set(before)
    print(f"  {fault}: {len(planted & found):,} of {len(planted):,} found, {len(others):,} others")


def year_rows(inspection):
    return [year.excerpt.row for year in inspection.stated_years]


def copy_rows(inspection):
    return [row for copies in inspection.copies for row in copies.rows]


def plant_stamps(rng, corpus):
    for stamp in STAMPS:
        texts, rows = list(corpus.texts), some(rng, range(len(corpus)), 0.6)
        for row in rows:
            texts[row] = inserted(rng, texts[row], stamp)
        passages = inspect(texts).recurring_passages
        found = [e.row for passage in passages for e in passage.excerpts if e.text == stamp]
        report(f"Stamp of {len(stamp.split())} words", rows, found, [])


def plant_years(rng, corpus, before):
    earliest, latest = corpus.years.T
    texts, rows = list(corpus.texts), some(rng, np.flatnonzero(earliest == latest).tolist(), 0.5)
    for row in rows:
        year = int(earliest[row])
        numeral = roman(year) if year >= 525 and rng.random() < 0.5 else str(abs(year))
        texts[row] = inserted(rng, texts[row], numeral)
    if rows:
        report("Own year", rows, year_rows(inspect(texts, corpus.years)), year_rows(before))


def plant_language(rng, corpus, guests, before):
    for share in (SHARE, 0.3):
        texts, rows = list(corpus.texts), some(rng, range(len(corpus)), share)
        for row in rows:
            words, length = rng.choice(guests.texts).split(), len(texts[row].split())
            start = rng.randint(0, max(len(words) - length, 0))
            texts[row] = " ".join(words[start : start + length])
        found = inspect(texts).other_language
        report(f"Other language in {share:.0%}", rows, found, before.other_language)


def plant_copies(rng, corpus, before):
    """Add copies that have lost every twentieth word, on average."""
    rows = some(rng, range(len(corpus)))
    copies = [" ".join(w for w in corpus.texts[r].split() if rng.random() > 0.05) for r in rows]
    planted = range(len(corpus), len(corpus) + len(rows))
    found = copy_rows(inspect(corpus.texts + copies))
    report("Copies", planted, found, copy_rows(before) + rows)


def main(folder):
    for name, guest in GUESTS.items():
        rng, corpus = random.Random(0), read(folder, name)
        before = kalends.inspect_corpus(corpus, progress=False)
        print(
            f"{name}, {len(corpus):,} texts untouched: {len(before.recurring_passages)} passages, "
            f"{len(before.stated_years):,} own years, {len(before.other_language):,} in another "
            f"language, {len(copy_rows(before)):,} copies"
        )
        plant_stamps(rng, corpus)
        plant_years(rng, corpus, before)
        plant_language(rng, corpus, read(folder, guest), before)
        plant_copies(rng, corpus, before)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
