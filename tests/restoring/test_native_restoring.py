"""The C that restores, against counting in plain strings."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

from kalends._native import core
from kalends._restoring.gap_question import Question, Size
from kalends._restoring.letter_index import BLOCK, LetterIndex
from kalends._restoring.letters import BREAK, EDGE, SPACE
from kalends._restoring.ranking import Networks

LEVELS, TRAITS, UNITS, WAYS = core.MIXER_SHAPE
ORDER = 16
LEVEL_OF = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 10, 11, 11, 11]
BY_OCCURRENCES, BY_OWN_TEXT = 1, 7
MIXER = Networks.packaged().mixer


def invent(seed, n_texts=150):
    """Texts in three letters, with formulas, so that strings of every length recur."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abc", k=rng.randint(1, 5))) for _ in range(12)]
    pieces = [*words, *(" ".join(rng.choices(words, k=5)) for _ in range(2)), "[..]", "a[---]"]
    return [" ".join(rng.choices(pieces, k=rng.randint(2, 9))) for _ in range(n_texts)]


def as_string(symbols):
    return "".join(map(chr, symbols.tolist()))


def is_known(string):
    return all(ord(each) >= EDGE for each in string)


def places_of(string, row):
    return [at for at in range(len(row)) if row.startswith(string, at)]


def sequels(context, rows):
    following = (row[at + len(context) :][:1] for row in rows for at in places_of(context, row))
    return Counter(each for each in following if each and is_known(each))


class Trial:
    """A gap that is cut from one more text like the corpus's, with some texts left out."""

    def __init__(self, seed, length, size=None):
        rng, (*texts, own) = random.Random(seed), invent(seed)
        self.index = index = LetterIndex(texts, "leiden", n_jobs=1)
        symbols = index.alphabet.spell(
            [own.replace("[..]", "b") + " abc cab abc"], "leiden"
        ).symbols
        starts = range(3, len(symbols) - 3 - length)
        start = rng.choice([at for at in starts if symbols[at : at + length].min() >= SPACE])
        self.lost, left_out = symbols[start : start + length], rng.sample(range(len(texts)), 20)
        self.all_rows = [as_string(each) for each in np.split(index.symbols, index.starts[1:-1])]
        self.rows = {n: row for n, row in enumerate(self.all_rows) if n not in left_out}
        size = size or Size(length, length, True)
        parts = index.parts_of(np.array(left_out))
        self.question = Question.around(symbols, start, start + length, size, parts, reach=1000)
        self.search = self.question.search(index, MIXER)
        text = as_string(self.question.symbols)
        self.before, self.after = text[: self.question.start], text[self.question.end :]


@pytest.mark.parametrize("seed", range(8))
def test_each_context_counts_what_follows_it_in_the_corpus_and_in_the_text(seed):
    trial = Trial(seed, length=6)
    _, shares, _ = trial.search.describe(trial.lost, 0)
    shares = shares.reshape(2, len(trial.lost), LEVELS, WAYS)
    for step, found in zip([1, -1], shares, strict=True):
        before, after = (side[::step] for side in [trial.before, trial.after][::step])
        rows, lost = [row[::step] for row in trial.rows.values()], as_string(trial.lost)[::step]
        # The symbols just after the gap will be predicted, so they are not counted.
        own = [before, after[min(ORDER, after.index(chr(BREAK))) :]]
        for at, symbol in enumerate(lost):
            history, expected = before + lost[:at], np.full((LEVELS, 2), -1.0)
            for length, level in enumerate(LEVEL_OF):
                if not is_known(context := history[len(history) - length :]):
                    break
                if any(counts := [sequels(context, rows), sequels(context, own)]):
                    expected[level] = [x[symbol] / x.total() if x else -1 for x in counts]
            assert found[at][:, [BY_OCCURRENCES, BY_OWN_TEXT]] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_a_probability_is_the_networks_mean_of_the_shares(seed):
    trial = Trial(seed, length=5)
    traits, shares, probabilities = trial.search.describe(trial.lost, 4)
    inputs, outputs = np.split(MIXER, [LEVELS * TRAITS * UNITS])
    outputs = outputs.reshape(UNITS + 1, -1)
    hidden = np.maximum(traits @ inputs.reshape(-1, UNITS), 0)
    weights = np.exp2(hidden @ outputs[:-1] + outputs[-1]) * (shares >= 0)
    expected = (weights * shares).sum(axis=1) / weights.sum(axis=1)
    assert probabilities == pytest.approx(expected, rel=1e-3, abs=1e-5)
    firsts = [trial.search.describe(np.array([x], np.uint16), 0)[2][0] for x in range(EDGE, 7)]
    assert sum(firsts) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("size", [Size(3, 3, True), Size(2, 2, False), Size(1, 3, True)])
def test_the_search_finds_the_best_of_all_possible_readings(seed, size):
    trial = Trial(seed, 3, size)
    every = [
        np.array(each, np.uint16)
        for length in range(1, 6)
        for each in itertools.product(range(SPACE, 7), repeat=length)
        if size.least <= size.letters_in(np.array(each)) <= size.most
        and 2 * chr(SPACE) not in trial.before[-1] + "".join(map(chr, each)) + trial.after[0]
    ]
    readings, measures, _ = trial.search.run(every, 200, 10)
    found = [as_string(np.trim_zeros(each)) for each in readings[len(every) :]]
    assert len(set(found)) == len(found)
    assert set(found) <= set(map(as_string, every))
    for whole in measures[: len(every), [5, 11]].T:
        assert {as_string(every[n]) for n in np.argsort(-whole)[:3]} <= set(found)


@pytest.mark.parametrize("seed", range(6))
def test_resemblance_sums_the_information_in_each_words_longest_match(seed):
    trial = Trial(seed, length=2)
    text, corpus = as_string(trial.question.symbols), "".join(trial.all_rows)
    most, sums, whole = max(len(trial.all_rows) // 2, 64), np.zeros(len(trial.all_rows)), 1
    for at in range(1, len(text)):
        if text[at] != chr(SPACE) and (ord(text[at]) < SPACE or is_known(text[at - 1])):
            continue
        worths = np.zeros(len(sums))
        for string in filter(is_known, (text[at : at + n + 1] for n in range(ORDER))):
            if (count := len(places_of(string, corpus))) <= most:
                has_it = [string in row for row in trial.all_rows]
                worths[has_it] = math.log2((16 * most + 8) / (count + 8))
        sums, whole = sums + worths, whole + worths.max()
    own, sizes = len(text) + BLOCK / 2, np.array(list(map(len, trial.all_rows)))
    expected = sums * np.sqrt(1.2 * own / (sizes + 0.2 * own)) / whole
    found = trial.index.native.resemblances(trial.question.symbols)
    assert found == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("seed", "length"), list(enumerate([1, 2, 4, 7, 9, 11])))
def test_every_text_that_has_the_words_attests_them_once(seed, length):
    trial = Trial(seed, length)
    words, start = as_string(trial.lost), len(trial.before)
    text = np.array(list(map(ord, trial.before + words + trial.after)), np.uint16)
    span, resemblances = (start, start + length), trial.question.resemblances(trial.index)
    found = trial.index.native.attest(text, span, span, resemblances, 1000)
    owners = [trial.index.text_at(place) for place in found[:, 0]]
    assert sorted(owners) == [number for number, row in trial.rows.items() if words in row]
    corpus = "".join(trial.all_rows)
    for place, n_before, n_after, _ in found.tolist():
        passage = corpus[place - n_before : place + length + n_after]
        assert passage == trial.before[start - n_before :] + words + trial.after[:n_after]
    best = trial.index.native.attest(text, span, span, resemblances, 3)
    assert best[:, 1:3].tolist() == found[:3, 1:3].tolist()
