"""Measure Dater and Locator on corpora that are not a random split of one clean collection.

Usage: python benchmarks/hard_cases.py CORPORA_FOLDER [--only PART ...]
"""

import argparse
import re
import warnings
from pathlib import Path

import numpy as np
from accuracy import Table, splits, table, take
from harness import heading, records, row

from kalends import DateEstimates, Dater, Locator, evaluate

DIGITS = "zero ein zwo dre fyr fem sek syv ott niv".split()  # noqa: SIM905
COLUMNS = "Mean error", "Its own report", "90% holds", "Open", "Unfamiliar"
N_BATCHES = 50
random = np.random.default_rng(0)


def holds(result: DateEstimates, years: np.ndarray) -> float:
    """Among the texts that have an interval."""
    return ((result.lower <= years) & (years <= result.upper))[~result.no_evidence].mean()


def report(case: str, dater: Dater, test: Table, **known: object) -> None:
    result, own = dater.estimate(test["text"], **known), dater.group_cv_ or dater.cv_
    errors = np.abs(result.estimate - test["year"]).mean(), own.mean_error
    is_open = np.isinf(result.upper - result.lower)
    shares = holds(result, test["year"]), is_open.mean(), result.unfamiliar.mean()
    row(case, *(f"{each:.1f}" for each in errors), *(f"{each:.0%}" for each in shares))


def shuffled(columns: Table, most: int | None = None) -> Table:
    return take(columns, np.random.default_rng(0).permutation(len(columns["text"]))[:most])


def fit(train: Table, **extra: object) -> Dater:
    return Dater().fit(train["text"], train["range"], **extra)


def with_texts(columns: Table, texts: list[str]) -> Table:
    return columns | {"text": np.array(texts, object)}


def cropped(columns: Table, n_words: int) -> Table:
    def crop(words: list[str]) -> str:
        start = random.integers(max(1, len(words) - n_words + 1))
        return " ".join(words[start : start + n_words])

    return with_texts(columns, [crop(text.split()) for text in columns["text"]])


def passages(columns: Table, size: int = 60) -> Table:
    split = [text.split() for text in columns["text"]]
    found = [
        (n, start) for n, words in enumerate(split) for start in range(0, len(words) - 40, size)
    ]
    texts = [" ".join(split[n][start : start + size]) for n, start in found]
    return with_texts(take(columns, np.array(found)[:, 0]), texts)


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
    report("The same without groups", fit(cut), passages(test))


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
    def in_thai_letters(columns: Table) -> Table:
        letters = (filter(str.isalpha, text.lower()) for text in columns["text"])
        return with_texts(columns, ["".join(chr(0xE01 + ord(c) % 40) for c in t) for t in letters])

    known = take(train, np.arange(500))
    report("500 charters", fit(known), test)
    report(
        "The same in a script without spaces", fit(in_thai_letters(known)), in_thai_letters(test)
    )


def running_number(train: Table, test: Table) -> None:
    """The dated charters are numbered in order of date, and the undated stand in an appendix."""
    known = take(train, np.argsort(train["year"][:500]))
    numbers, appendix = {"no": np.arange(500)}, {"no": 500 + np.arange(len(test["text"]))}
    dater = fit(known, covariates=numbers)
    report("500 charters, with their running numbers", dater, test, covariates=appendix)
    dater = fit(known, covariates=numbers, undated=test["text"], undated_covariates=appendix)
    report("The same, given the appendix as undated", dater, test, covariates=appendix)


def bad_years(train: Table, test: Table) -> None:
    known = take(train, np.arange(800))
    report("800 charters", fit(known), test)
    for year, count in (1, 40), (2000, 40), (9999, 40), (9999, 24), (9999, 25):
        ranges = np.where(np.arange(800)[:, None] < count, year, known["range"])
        report(f"With {count} of them dated {year}", fit(known | {"range": ranges}), test)
    rounded = known["year"] // 50 * 50 + 25
    report("With years rounded to steps of 50", fit(known | {"range": rounded}), test)


def charters(folder: Path) -> None:
    train, test = splits(folder, "charters")
    heading("Case", *COLUMNS)
    for case in other_period, copies, formula, heap, no_spaces, running_number, bad_years:
        case(shuffled(train), test)


def works(folder: Path) -> None:
    novels = records(folder, "novels-english")
    years = np.array([re.findall(r"\d{4}", each["id"])[0] for each in novels], float)
    texts = np.array([each["text"] for each in novels], object)
    whole = {"text": texts, "year": years, "range": years, "id": np.arange(len(texts))}
    train, test = (passages(take(whole, side), 500) for side in (whole["id"] % 3 > 0, np.s_[::3]))
    heading("Case", *COLUMNS)
    report("500-word passages of novels, given groups", fit(train, groups=train["id"]), test)
    report("The same without groups", fit(train), test)


def shifts(folder: Path) -> None:
    """Each batch is of 50 texts: from outside the period learnt from, or from within it."""
    heading("Learnt from", "Batches noticed", "False alarms", "90% holds", "Expected / real error")
    for name, first, last, gap in (
        ("letters", -np.inf, 1902, 10),
        ("letters", -np.inf, 1912, 5),
        ("letters", 1905, np.inf, 5),
        ("charters", -np.inf, 850, 30),
        ("charters", 900, np.inf, 40),
        ("inscriptions", -np.inf, 150, 50),
    ):
        everything = shuffled(table(folder, name, "train"))
        earliest, latest = everything["range"].T
        inside = np.flatnonzero((first <= earliest) & (latest <= last))
        outside = np.flatnonzero((latest < first - gap) | (last + gap < earliest))
        known, found, alarms = take(everything, inside[:600]), [], []
        for _ in range(N_BATCHES):
            usual, other = (
                take(everything, random.choice(rows, 50, False)) for rows in (inside[600:], outside)
            )
            alarms.append(bool(fit(known, undated=usual["text"]).shifts_))
            dater = fit(known, undated=other["text"])
            result = dater.estimate(other["text"])
            errors = result.expected_error.mean(), np.abs(result.estimate - other["year"]).mean()
            found.append([bool(dater.shifts_), holds(result, other["year"]), *errors])
        noticed, held, expected, real = np.mean(found, axis=0)
        period = f"up to {last}" if np.isfinite(last) else f"from {first}"
        shares = (f"{each:.0%}" for each in (noticed, np.mean(alarms), held))
        row(f"600 {name} {period}", *shares, f"{expected:.0f} / {real:.0f}")


def agreement(folder: Path) -> None:
    heading("Mean error", "One way", "The other")
    known = shuffled(table(folder, "inscriptions", "train"), 3000)
    tested = evaluate(Dater(), known["text"], known["range"])
    row(
        "3,000 inscriptions: cv_, and evaluate",
        f"{fit(known).cv_.mean_error:.1f}",
        f"{tested.mean_error:.1f}",
    )
    train, test = splits(folder, "charters")
    late = np.argsort(train["year"])[-len(train["year"]) // 5 + 1 :]
    later, dater = take(test, test["year"] > train["year"][late[0]]), fit(train)
    models = dater.without(late), fit(take(train, np.delete(np.arange(len(train["year"])), late)))
    errors = (np.abs(each.estimate(later["text"]).estimate - later["year"]) for each in models)
    row(
        "Later charters: without the latest fifth, and a new fit",
        *(f"{e.mean():.1f}" for e in errors),
    )


def places(folder: Path) -> None:
    train, test = (shuffled(each) for each in splits(folder, "inscriptions"))
    for each in train, test:
        each["place"] = np.column_stack([each["lat"], each["lon"]]).astype(float)
    train, test = (take(each, ~np.isnan(each["place"][:, 0])) for each in (train, test))

    def locate(case: str, known: Table, asked: Table, **extra: object) -> None:
        result = Locator().fit(known["text"], known["place"], **extra).estimate(asked["text"])
        shares = result.contains(asked["place"]).mean(), result.unfamiliar.mean()
        row(case, f"{np.median(result.area):,.0f}", *(f"{each:.0%}" for each in shares))

    heading("Learnt from", "Median region (km²)", "90% holds", "Unfamiliar")
    _, sites, sizes = np.unique(train["place"], axis=0, return_inverse=True, return_counts=True)
    members = [np.flatnonzero(sites == site) for site in np.argsort(-sizes, kind="stable")[:50]]
    rows, asked = (np.concatenate([each[part] for each in members]) for part in np.s_[:20, 21:31])
    for case, known in ("50 sites of 20", rows), ("With one more", np.append(rows, members[0][20])):
        locate(
            f"{case}, given as groups", take(train, known), take(train, asked), groups=sites[known]
        )
    few, asked = take(train, np.arange(2000)), take(test, np.arange(1000))
    locate("2,000 inscriptions", few, asked)
    zeroed = few["place"] * (np.arange(2000) % 4 > 0)[:, None]
    locate("With a quarter of them at 0, 0", few | {"place": zeroed}, asked)
    dalmatian = take(train, train["province"] == "Dalmatia")
    for province in "Dalmatia", "Britannia":
        asked = take(test, test["province"] == province)
        locate(f"Dalmatia, asked about {province}", dalmatian, asked)
        locate("The same, given those as unlocated", dalmatian, asked, unlocated=asked["text"])


def main() -> None:
    parts = {part.__name__: part for part in (charters, works, shifts, agreement, places)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    for name in arguments.only:
        parts[name](arguments.folder)


if __name__ == "__main__":
    main()
