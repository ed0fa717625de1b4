"""Find the texts that are in another language than the rest, from the corpus alone.

Such a text has few of the corpus's usual words, and few of its usual runs of three letters. Both
are asked for, because a list of names lacks the usual words too, and a text on an odd subject may
have odd letters.
"""

import numpy as np
from scipy import sparse

from .._base.arrays import Appender, Array
from .._text.counts import Counter, ShingleCounts
from .._text.shingle_rules import word_rules
from .._text.vocabulary import Vocabulary

# Shorter texts, and smaller corpora, are too irregular to be judged.
LEAST_WORDS, LEAST_TEXTS = 8, 5
# The usual words, or runs of letters, are the commonest ones that make up this share of the texts.
WORD_COVERAGE, LETTER_COVERAGE = 0.7, 0.9
# A text stands out if its share of them is below this part of the median text's share.
WORD_LIMIT, LETTER_LIMIT = 0.5, 0.85
# One of the two shares must also lie this many times as far below the median as the lower quartile
# does. That keeps false alarms rare where the texts are short and so vary much.
WORD_SPREADS, LETTER_SPREADS = 5, 7
# A text lacks the usual words only if it is long enough to be expected to have a few. Its words
# alone put it far from the rest only if it should have many.
LEAST_EXPECTED, MANY_EXPECTED = 3, 12
# With hardly any usual letters, a text is in another script, and nothing more is asked.
SCRIPT_LIMIT = 0.05
ROUNDS = 3
N_DIRECTIONS, N_ITERATIONS = 12, 5


def find_other_language(texts: list[str], n_jobs: int | None, progress: bool) -> list[int]:
    """Return the rows of those texts, the clearest case first."""

    def count(order: int, unit: str, of: list[str]) -> sparse.csr_array:
        counter = Counter(word_rules(order, unit), Vocabulary(), n_jobs, progress)
        rows = counter.learn(of, ShingleCounts.empty(counted=True), Appender())
        shape = len(of), len(counter.vocabulary)
        return sparse.csr_array((rows.counts, rows.columns, rows.offsets), shape, np.float32)

    if len(texts) < LEAST_TEXTS:
        return []
    word_counts = count(1, "word", texts)
    lengths = (word_counts > 0).sum(axis=1)
    rows = np.flatnonzero(lengths >= LEAST_WORDS)
    if len(rows) < LEAST_TEXTS:
        return []
    words = _as_shares(word_counts[rows])
    letters = _as_shares(count(3, "char", [texts[row] for row in rows]))

    # If a second language has many texts, its words are common too. So the search starts from
    # each of two sides, and the one that lies within the main language tells the most apart.
    found = [_standing_out(words, letters, lengths[rows], side) for side in _two_sides(words)]
    return rows[max(found, key=len)].tolist()


def _standing_out(
    words: sparse.csr_array, letters: sparse.csr_array, lengths: Array, typical: Array
) -> Array:
    """Learn what is usual from the more typical half of the texts, and find that half by turns."""
    for _ in range(ROUNDS):
        by_words = _usual_share(words, typical, WORD_COVERAGE)
        by_letters = _usual_share(letters, typical, LETTER_COVERAGE)
        typical = by_words + by_letters >= np.median(by_words + by_letters)
    lacks_words = by_words < WORD_LIMIT * np.median(by_words)
    lacks_letters = by_letters < LETTER_LIMIT * np.median(by_letters)
    n_expected = lengths * np.median(by_words)
    lacks_words &= n_expected >= LEAST_EXPECTED
    is_far = _is_far_below(by_words, ~lacks_words, WORD_SPREADS) & (n_expected >= MANY_EXPECTED)
    is_far |= _is_far_below(by_letters, ~lacks_words, LETTER_SPREADS)
    in_other_script = by_letters < SCRIPT_LIMIT * np.median(by_letters)
    rows = np.flatnonzero((lacks_words & lacks_letters & is_far) | in_other_script)
    return rows[np.argsort(by_letters[rows], kind="stable")]


def _is_far_below(shares: Array, among: Array, n_spreads: float) -> Array:
    quartile, median = np.quantile(shares[among], [0.25, 0.5])
    return np.asarray(shares < median - n_spreads * (median - quartile))


def _as_shares(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / counts.sum(axis=1)) @ counts


def _two_sides(words: sparse.csr_array) -> tuple[Array, Array]:
    """Split the texts where their words differ most."""
    points = _main_components(words.sqrt())
    # Two languages have few words in common, so their texts point in two directions.
    angles = np.arctan2(points[:, 1], np.abs(points[:, 0]))
    is_above = angles > angles.mean()
    return is_above, ~is_above


def _main_components(matrix: sparse.csr_array) -> Array:
    """The rows along the first singular vectors, by subspace iteration.

    The libraries that offer this take longer to import than a small corpus takes to inspect.
    """
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], N_DIRECTIONS), np.float32)
    for _ in range(N_ITERATIONS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    projected = matrix.T @ basis
    squares, rotation = np.linalg.eigh(projected.T @ projected)
    return np.asarray((basis @ rotation * np.sqrt(squares.clip(0)))[:, ::-1])


def _usual_share(shares: sparse.csr_array, among: Array, coverage: float) -> Array:
    """Return how much of each text is made of what is commonest among the marked texts."""
    marks = among.astype(shares.dtype)
    n_texts = marks @ shares.sign()
    totals = (marks @ shares) * (n_texts > 1)
    order = np.argsort(-totals, kind="stable")
    n_usual = np.searchsorted(np.cumsum(totals[order]), coverage * totals.sum()) + 1
    is_usual = np.zeros_like(totals)
    is_usual[order[:n_usual]] = 1
    # Two other texts must have it, or in a small corpus the marked ones would vouch for themselves.
    return np.where(among, shares @ (is_usual * (n_texts > 2)), shares @ (is_usual * (n_texts > 1)))
