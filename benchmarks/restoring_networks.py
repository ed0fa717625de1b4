"""Train the two networks of `Restorer`, on gaps that are cut from train splits.

python benchmarks/restoring_networks.py CORPORA_FOLDER [--out FILE] [--cache FOLDER]

It rewrites src/kalends/_restoring/networks.npz. The papyri and every English corpus are kept out,
so that benchmarks/restoring.py can test the networks on corpora that they have never seen.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import records
from scipy.special import expit, log_expit, log_softmax
from threadpoolctl import threadpool_limits

from kalends._base.arrays import Array
from kalends._native import core
from kalends._restoring.gap_question import MOST_LETTERS, Question, Size
from kalends._restoring.letter_index import LetterIndex
from kalends._restoring.letters import BREAK, EDGE, LOST, SPACE
from kalends._restoring.ranking import N_FEATURES, Candidates, Networks
from kalends._restoring.restoring_model import RestoringModel
from kalends._text.notation import find_notation

PACKAGED = Path(__file__).parents[1] / "src/kalends/_restoring/networks.npz"
LEVELS, TRAITS, UNITS, WAYS = core.MIXER_SHAPE
MIXER_GAPS, RANKER_GAPS, RANKER_UNITS = 36_000, 20_000, 48
# The mixer also learns from so many symbols after a gap, since readings are judged by those too.
N_AFTER = 5
# A part with this resemblance to a text is taken for a copy of it.
COPY_RESEMBLANCE = 0.6
# Of a very long text, only so many parts on either side of a cut gap are left out with it.
PARTS_LEFT_OUT = 16
REACH = RestoringModel.reach
LENGTHS = np.arange(1, MOST_LETTERS + 1)
# By whether a gap's length is known.
ODDS_OF_LENGTHS = {True: np.where(LENGTHS <= 10, 4.0, 1), False: Networks.length_decay**LENGTHS}

Random = np.random.Generator
Weights = list[Array]
Examples = dict[str, Array]


class Source(NamedTuple):
    name: str
    n_texts: int | None  # a sample of the train split, or all of it
    share: float  # of the gaps
    spaces: bool = True


SOURCES = [
    Source("stones", None, 0.38),
    Source("stones", 3000, 0.07),
    Source("stones", 400, 0.05),
    Source("stones", 50, 0.02),
    Source("stones", 2000, 0.02, spaces=False),
    Source("charters", None, 0.24),
    Source("charters", 300, 0.05),
    Source("charters", 30, 0.03),
    Source("letters", None, 0.05),
    Source("letters", 60, 0.02),
    Source("novels-french", None, 0.03),
    Source("novels-polish", None, 0.03),
    Source("novels-spanish", 2, 0.01),
]


# A text may be unlike the corpus, so some gaps are from the second of each of these pairs.
STRANGERS = [
    (Source("stones", 3000, 0.02), "letters"),
    (Source("stones", 20, 0.01), "novels-spanish"),
    (Source("stones", 500, 0.01), "charters"),
    (Source("charters", 300, 0.015), "novels-french"),
    (Source("charters", 300, 0.01), "stones"),
    (Source("letters", 500, 0.015), "novels-polish"),
]


def train_texts(folder: Path, name: str) -> list[str]:
    return [row["text"] for row in records(folder, name) if row["split"] == "train"]


def index_of(folder: Path, source: Source, random: Random) -> LetterIndex:
    texts = train_texts(folder, source.name)
    notation = find_notation(texts)
    texts = [texts[row] for row in random.permutation(len(texts))[: source.n_texts]]
    texts = texts if source.spaces else [text.replace(" ", "") for text in texts]
    print(f"Indexing {len(texts):,} texts of {source.name}", flush=True)
    return LetterIndex(texts, notation, n_jobs=1)


class Cut(NamedTuple):
    """Surviving symbols of one text of a corpus, which are to be taken for lost."""

    symbols: Array  # the text's
    start: int
    end: int
    left_out: Array  # the text's own parts, and those of its copies

    @property
    def lost(self) -> Array:
        return self.symbols[self.start : self.end]

    def question(self, size: Size) -> Question:
        return Question.around(self.symbols, self.start, self.end, size, self.left_out, REACH)


def cuts(index: LetterIndex, lengths: Array, random: Random, with_copies: bool) -> Iterator[Cut]:
    """A cut of each length, unless few tries find no text with so many surviving symbols."""
    for length in lengths.tolist():
        for place in random.integers(len(index.symbols), size=50).tolist():
            there = slice(place, place + length)
            if (index.symbols[there] <= EDGE).any() or index.restored[there].any():
                continue
            # The spaces at a text's edges are not the writer's.
            if EDGE in index.symbols[[place - 1, place + length]]:
                continue
            yield _cut(index, place, length, with_copies)
            break


def _cut(index: LetterIndex, place: int, length: int, with_copies: bool) -> Cut:
    row = index.text_at(place)
    first, last = index.starts[row : row + 2].tolist()
    first, last = max(first, place - REACH), min(last, place + length + REACH)
    symbols = np.trim_zeros(index.symbols[first:last], "b")
    own = index.parts_of(np.array([row]))
    own = own[abs(own - index.part_starts.searchsorted(place)) <= PARTS_LEFT_OUT]
    if not with_copies:
        resemblances = index.native.resemblances(np.pad(symbols, 1))
        own = np.union1d(own, np.flatnonzero(resemblances >= COPY_RESEMBLANCE))
    return Cut(symbols, place - first, place - first + length, own)


def some_cuts(index: LetterIndex, n_cuts: int, odds: Array, random: Random) -> Iterator[Cut]:
    """A text that is to be restored may have copies in the corpus, so half of these keep theirs."""
    for with_copies in False, True:
        lengths = random.choice(LENGTHS, n_cuts // 2, p=odds / odds.sum())
        yield from cuts(index, lengths, random, with_copies)


def damaged(cut: Cut, count_spaces: bool, random: Random) -> Cut:
    """The cut with further losses near it: of some letters, of a stretch, or of all the rest."""
    sides = [cut.symbols[: cut.start][::-1], cut.symbols[cut.end :]]
    for number, side in enumerate(sides):
        start, kind = random.geometric(0.12), random.integers(16)
        end = start + random.integers(1, 9)
        if kind < 3 and end < len(side) - 3:
            n_lost = Size(1, 1, count_spaces).letters_in(side[start:end])
            loss = [LOST] * n_lost if kind == 0 else [BREAK]
            rest = side[end:] if kind < 2 else side[-3:]
            sides[number] = np.concatenate([side[:start], loss, rest]).astype(np.uint16)
    symbols = np.concatenate([sides[0][::-1], cut.lost, sides[1]])
    return Cut(symbols, len(sides[0]), len(sides[0]) + len(cut.lost), cut.left_out)


def mixer_examples(folder: Path) -> Examples:
    random, traits, shares = np.random.default_rng(1), [], []
    untrained = np.zeros(LEVELS * TRAITS * UNITS + (UNITS + 1) * LEVELS * WAYS, np.float32)
    for source in SOURCES:
        index = index_of(folder, source, random)
        for cut in some_cuts(
            index, round(source.share * MIXER_GAPS), 1.0 * (LENGTHS <= 12), random
        ):
            cut = damaged(cut, True, random)
            search = cut.question(Size.of(len(cut.lost), False, True)).search(index, untrained)
            described = search.describe(cut.lost, N_AFTER)
            traits.append(described[0].astype(np.float16))
            shares.append(described[1].astype(np.float16))
    return {"traits": np.concatenate(traits), "shares": np.concatenate(shares)}


def own_gaps(folder: Path) -> Iterator[tuple[LetterIndex, Cut, Size]]:
    random = np.random.default_rng(2)
    for source in SOURCES:
        index, n_cuts = index_of(folder, source, random), int(source.share * RANKER_GAPS)
        for is_known, n_some in (True, n_cuts * 4 // 5), (False, n_cuts // 5):
            for cut in some_cuts(index, n_some, ODDS_OF_LENGTHS[is_known], random):
                yield index, *asked(cut, is_known, random)


def strangers_gaps(folder: Path) -> Iterator[tuple[LetterIndex, Cut, Size]]:
    random = np.random.default_rng(5)
    for source, name in STRANGERS:
        index, texts = index_of(folder, source, random), train_texts(folder, name)
        notation = find_notation(texts)
        for row in random.integers(len(texts), size=int(source.share * RANKER_GAPS)):
            size = int(np.exp(random.uniform(np.log(30), np.log(2 * REACH))))
            text = texts[row][random.integers(max(len(texts[row]) - size, 1)) :][:size]
            symbols = index.alphabet.copy().spell([text], notation).symbols
            odds = ODDS_OF_LENGTHS[is_known := random.random() < 0.8]
            start = int(random.integers(3, len(symbols)))
            end = start + random.choice(LENGTHS, p=odds / odds.sum())
            if end <= len(symbols) - 3 and symbols[start:end].min() >= SPACE:
                yield index, *asked(Cut(symbols, start, end, np.zeros(0, int)), is_known, random)


def asked(cut: Cut, is_known: bool, random: Random) -> tuple[Cut, Size]:
    """With its length known, roughly known or unknown, and with spaces counted or not."""
    count_spaces = random.random() < 0.5 or (cut.lost == SPACE).all()
    length = int(Size(1, 1, count_spaces).letters_in(cut.lost))
    size = Size.of(length if is_known else None, False, count_spaces)
    if is_known and random.random() < 0.06:
        guess = np.clip(length + random.integers(-1, 2), 1, MOST_LETTERS)
        size = Size.of(int(guess), True, count_spaces)
    return damaged(cut, count_spaces, random), size


def ranker_examples(gaps: Iterator[tuple[LetterIndex, Cut, Size]], mixer: Array) -> Examples:
    """For each gap, its readings' scores and features, and which is right, or -1."""
    width, n_kept = RestoringModel.width, RestoringModel.n_kept
    scores = np.full((RANKER_GAPS, 2 * n_kept), -1e4, np.float32)
    features = np.zeros((RANKER_GAPS, 2 * n_kept, N_FEATURES), np.float16)
    rights: list[int] = []
    for index, cut, size in gaps:
        search = cut.question(size).search(index, mixer)
        found = Candidates(*search.run((), width, n_kept), 0, size)
        if n_found := len(found.readings):
            at = len(rights), slice(n_found)
            scores[at], features[at] = found.features(Networks.length_decay)
            right = found.number_of(cut.lost)
            rights.append(-1 if right is None else right)
    n_gaps = len(rights)
    return {"scores": scores[:n_gaps], "features": features[:n_gaps], "rights": np.array(rights)}


def minimised(
    weights: Weights,
    gradients: Callable[[Weights, Array], tuple[float, Weights]],
    n_examples: int,
    n_epochs: int,
    batch: int,
    rate: float,
    decay: float,
) -> Weights:
    """AdamW, with a rate that falls to nothing. `gradients` also gives the loss of some rows."""
    random, step, n_batches = np.random.default_rng(3), 0, n_examples // batch
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for epoch in range(n_epochs):
        total = 0.0
        for rows in random.permutation(n_examples)[: n_batches * batch].reshape(-1, batch):
            loss, slopes = gradients(weights, rows)
            total, step = total + loss, step + 1
            size = rate * min(step / 100, 1) * (1 - step / (n_epochs * n_batches))
            for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope + 1e-16 - square)
                weight -= size * (mean / np.sqrt(square) + decay * weight)
        print(f"Epoch {epoch + 1}: loss {total / n_batches:.4f}", flush=True)
    return weights


def train_mixer(traits: Array, shares: Array) -> Array:
    """Minimise the surprise at each symbol, whose probability is a weighted mean of its shares."""

    def gradients(weights: Weights, rows: Array) -> tuple[float, Weights]:
        inputs, outputs, biases = weights
        given, share = traits[rows].astype(np.float32), shares[rows].astype(np.float32)
        hidden = np.maximum(given @ inputs, 0)
        mix = np.exp2(np.clip(hidden @ outputs + biases, -40, 40)) * (share >= 0)
        mix /= mix.sum(axis=1, keepdims=True)
        probability = (mix * share).sum(axis=1, keepdims=True) + 1e-6
        slope = mix * (1 - (share + 1e-6) / probability)
        inner = (slope @ outputs.T) * (hidden > 0)
        return -np.log(probability).mean(), [given.T @ inner, hidden.T @ slope, slope.sum(axis=0)]

    start = initial((LEVELS * TRAITS, UNITS), (UNITS, LEVELS * WAYS), (LEVELS * WAYS,))
    weights = minimised(start, gradients, len(traits), 10, 512, rate=0.006, decay=0.02)
    return np.concatenate([each.ravel() for each in weights])


def train_ranker(scores: Array, features: Array, rights: Array) -> Weights:
    """Minimise the surprise at the right reading, as `Networks.probabilities` gives them."""

    def gradients(weights: Weights, rows: Array) -> tuple[float, Weights]:
        given, score = features[rows].astype(np.float32).reshape(-1, N_FEATURES), scores[rows]
        hidden = np.maximum(given @ weights[0], 0)
        corrections, doubts = (hidden @ weights[1]).T.reshape(2, len(rows), -1)
        odds, shares = log_softmax(score + corrections, axis=1), np.exp(score)
        doubt, missed = (shares * doubts).sum(axis=1), rights[rows] < 0
        is_right = np.arange(score.shape[1]) == rights[rows, None]
        of_corrections = np.exp(odds) * ~missed[:, None] - is_right
        of_doubts = shares * (expit(doubt) - missed)[:, None]
        slope = np.column_stack([of_corrections.ravel(), of_doubts.ravel()])
        loss = -odds[is_right].sum() - log_expit(np.where(missed, doubt, -doubt)).sum()
        inner = (slope @ weights[1].T) * (hidden > 0)
        return loss / len(rows), [given.T @ inner, hidden.T @ slope]

    start = initial((N_FEATURES, RANKER_UNITS), (RANKER_UNITS, 2))
    return minimised(start, gradients, len(rights), 20, 64, rate=0.01, decay=0.03)


def initial(*shapes: tuple[int, ...]) -> Weights:
    random = np.random.default_rng(4)
    return [0.1 * random.standard_normal(shape, np.float32) for shape in shapes]


def cached(folder: Path | None, name: str, make: Callable[[], Examples]) -> Examples:
    if folder is None:
        return make()
    if not (path := folder / f"{name}.npz").exists():
        np.savez(path, **make())
    return dict(np.load(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--out", type=Path, default=PACKAGED)
    parser.add_argument("--cache", type=Path, help="keep the examples here, or take them from here")
    arguments = parser.parse_args()
    examples = cached(arguments.cache, "mixer", partial(mixer_examples, arguments.folder))
    mixer = train_mixer(**examples).astype(np.float16)
    del examples
    weights = mixer.astype(np.float32)
    own, strange = (
        cached(
            arguments.cache,
            gaps.__name__,
            partial(ranker_examples, gaps(arguments.folder), weights),
        )
        for gaps in (own_gaps, strangers_gaps)
    )
    hidden, output = train_ranker(
        **{name: np.concatenate([own[name], strange[name]]) for name in own}
    )
    layers = {"hidden": hidden.astype(np.float16), "output": output.astype(np.float16)}
    np.savez_compressed(arguments.out, mixer=mixer, **layers)


if __name__ == "__main__":
    # Several threads would add in another order, and give other weights.
    with threadpool_limits(1):
        main()
