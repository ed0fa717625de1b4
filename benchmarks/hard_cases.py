"""Measure Dater on charters that are not a random split of one clean corpus.

Usage: python benchmarks/hard_cases.py CORPORA_FOLDER
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from accuracy import Table, splits, take
from harness import heading, row

from kalends import Dater, StrayDateWarning

DIGITS = "zero ein zwo dre fyr fem sek syv ott niv".split()  # noqa: SIM905
random = np.random.default_rng(0)


def report(case: str, dater: Dater, test: Table) -> None:
    result, own = dater.estimate(test["text"]), dater.group_cv_ or dater.cv_
    errors = np.abs(result.estimate - test["year"])
    held = (result.lower <= test["year"]) & (test["year"] <= result.upper)
    shares = (f"{each.mean():.0%}" for each in (held, result.unfamiliar, result.no_evidence))
    row(case, f"{errors.mean():.1f}", f"{own.mean_error:.1f}", *shares)


def fit(train: Table, **extra: object) -> Dater:
    return Dater().fit(train["text"], train["range"], **extra)


def with_texts(table: Table, texts: list[str]) -> Table:
    return table | {"text": np.array(texts, object)}


def cropped(table: Table, n_words: int) -> Table:
    def crop(words: list[str]) -> str:
        start = random.integers(max(1, len(words) - n_words + 1))
        return " ".join(words[start : start + n_words])

    return with_texts(table, [crop(text.split()) for text in table["text"]])


def passages(table: Table) -> Table:
    split = [text.split() for text in table["text"]]
    found = [(n, start) for n, words in enumerate(split) for start in range(0, len(words) - 40, 60)]
    texts = [" ".join(split[n][start : start + 60]) for n, start in found]
    return with_texts(take(table, np.array(found)[:, 0]), texts)


def other_period(train: Table, test: Table) -> None:
    dater = fit(take(train, train["range"][:, 1] < 1000))
    inside = take(test, test["range"][:, 1] < 1000)
    after = take(test, test["range"][:, 0] > 1100)
    for length, n_words in ("whole", 10**6), ("60 words", 60), ("30 words", 30), ("15 words", 15):
        report(f"Learnt before 1000; before 1000, {length}", dater, cropped(inside, n_words))
        report(f"Learnt before 1000; after 1100, {length}", dater, cropped(after, n_words))


def copies(train: Table, test: Table) -> None:
    few = take(train, np.arange(200))
    report("200 charters", fit(few), test)
    report("Each entered twice", fit(take(few, np.arange(400) % 200)), test)
    many = take(few, np.arange(2400) % 200)
    damaged = [" ".join(w for w in text.split() if random.random() > 0.05) for text in many["text"]]
    report("Twelve copies of each, lacking 5% of their words", fit(with_texts(many, damaged)), test)
    ranges = few["range"].copy()
    ranges[0] = 9999
    report("One of the 200 dated 9999", fit(few | {"range": ranges}), test)
    cut = passages(take(train, np.arange(700)))
    report("60-word passages, given groups", fit(cut, groups=cut["id"]), passages(test))


def formula(train: Table, test: Table) -> None:
    known, undated = take(train, np.arange(1500)), train["text"][1500:1700]
    texts = [
        f"{text} gegeben da man zalte {' und '.join(DIGITS[int(d)] for d in f'{year:.0f}')} jare"
        for text, year in zip(known["text"], known["year"], strict=True)
    ]
    report("1,500 charters", fit(known), test)
    report(
        "Their years in an unknown formula", fit(with_texts(known, texts), undated=undated), test
    )


def heap(train: Table, test: Table) -> None:
    in_heap, asked = (np.isin(t["collection"], ["freising", "stgallen"]) for t in (train, test))
    known = take(train, np.r_[np.flatnonzero(in_heap)[:600], np.flatnonzero(~in_heap)[:60]])
    known["range"][:600] = 1000
    report("60 charters", fit(take(known, np.arange(600, 660))), take(test, ~asked))
    report("With 600 of other archives, given one year", fit(known), take(test, ~asked))


def no_spaces(train: Table, test: Table) -> None:
    def in_thai_letters(table: Table) -> Table:
        letters = (filter(str.isalpha, text.lower()) for text in table["text"])
        return with_texts(table, ["".join(chr(0xE01 + ord(c) % 40) for c in t) for t in letters])

    known = take(train, np.arange(500))
    report("500 charters", fit(known), test)
    report(
        "The same in a script without spaces", fit(in_thai_letters(known)), in_thai_letters(test)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    train, test = splits(parser.parse_args().folder, "charters")
    train = take(train, random.permutation(len(train["text"])))
    heading("Case", "Mean error", "Its own report", "90% holds", "Unfamiliar", "No evidence")
    warnings.simplefilter("ignore", StrayDateWarning)
    for case in other_period, copies, formula, heap, no_spaces:
        case(train, test)


if __name__ == "__main__":
    main()
