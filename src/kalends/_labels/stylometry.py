"""Two usual methods of stylometry, whose answers reviewers expect beside any other's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._base.arguments import as_texts, check_count
from .._base.arrays import Array
from .._base.label_arrays import as_categories, or_none
from .._base.types import Labels, Texts
from .._contract.given_texts import usable_rows
from .._results.verification import LabelScores
from .._search.delta import Delta
from .._text.shingle_rules import ShingleRules, word_rules

TEXTS_AT_ONCE, MOST_DOCUMENTS = 1024, 3000


def cosine_delta(texts: Texts, known: Texts, labels: Labels, n_words: int = 1000) -> LabelScores:
    """Attribute texts by the cosine Delta to each label's texts, taken together.

    The scores are distances from 0 to 2, and the lowest wins.

    Parameters
    ----------
    texts : sequence of str
        The texts in question.
    known, labels
        The labelled documents, as in `Attributor.fit`.
    n_words : int
        How many of the commonest words to compare.
    """
    classes, delta = _by_label(known, labels, word_rules(), n_words)
    distances = np.vstack([delta.distances(part) for part in _z_scores(delta, texts)])
    return _answers(classes, distances, distances.argmin(axis=1))


def impostors(
    texts: Texts, known: Texts, labels: Labels, n_shingles: int = 5000, n_rounds: int = 100
) -> LabelScores:
    """Attribute texts by the impostors method, with all the other labels as each one's impostors.

    Each round takes a random half of the commonest character 4-shingles, and finds the nearest
    label by cosine Delta. A label's score is its share of the rounds, and the highest wins.

    Parameters
    ----------
    texts, known, labels
        As in `cosine_delta`.
    n_shingles, n_rounds : int
        How many shingles to draw from, and how often. The draws are always the same.
    """
    check_count("n_shingles", n_shingles)
    check_count("n_rounds", n_rounds)
    classes, delta = _by_label(known, labels, word_rules(4, "char"), n_shingles)
    drawn = np.random.default_rng(0).random((n_rounds, len(delta.columns))) < 0.5

    def shares(z_scores: Array) -> Array:
        wins = np.zeros((len(z_scores), len(classes)))
        for used in drawn:
            reference = delta.reference * used
            reference /= np.linalg.norm(reference, axis=1, keepdims=True).clip(1e-300)
            wins[np.arange(len(wins)), (z_scores @ reference.T).argmax(axis=1)] += 1
        return np.where(np.isnan(z_scores[:, :1]), np.nan, wins / n_rounds)

    scores = np.vstack(list(map(shares, _z_scores(delta, texts))))
    return _answers(classes, scores, scores.argmax(axis=1))


def _by_label(known: Texts, labels: Labels, rules: ShingleRules, size: int) -> tuple[Array, Delta]:
    known, (classes, codes) = as_texts(known), as_categories(labels, "labels")
    rows = usable_rows(known, codes >= 0)
    used = np.unique(codes[rows])
    if len(used) < 2:
        raise ValueError(f"At least 2 different labels are needed; found {len(used)}.")
    joined = [" . ".join(known[row] for row in rows[codes[rows] == code]) for code in used]
    # The spread of a rate is taken among the documents, since the labels may be very few.
    sample = [known[row] for row in rows[:: 1 + len(rows) // MOST_DOCUMENTS]]
    delta = Delta.of(sample, "cosine_delta", rules, size, progress=False)
    if not len(delta.columns):
        raise ValueError("The labels' texts are all alike, so Delta cannot tell them apart.")
    return classes[used], replace(delta, reference=delta.z_scores(joined))


def _z_scores(delta: Delta, texts: Texts) -> Iterator[Array]:
    texts = as_texts(texts)
    for start in range(0, max(len(texts), 1), TEXTS_AT_ONCE):
        yield delta.z_scores(texts[start : start + TEXTS_AT_ONCE])


def _answers(classes: Array, scores: Array, best: Array) -> LabelScores:
    score = scores[np.arange(len(best)), best]
    return LabelScores(or_none(classes[best], np.isnan(score)), score, classes, scores)
