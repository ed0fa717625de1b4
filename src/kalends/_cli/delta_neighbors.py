"""The nearest documents by Delta, which no index can find."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._base.arguments import check_cells
from .._base.arrays import Array
from .._search.delta import N_WORDS, Delta
from .._text.shingle_rules import word_rules

CELLS_AT_ONCE = 10_000_000


def nearest_by_delta(
    texts: list[str],
    corpus: list[str],
    own_groups: Array,
    groups: Array,
    count: int,
    similarity: dict[str, Any],
) -> tuple[Array, Array]:
    """The distances and rows of each text's nearest outside its group. NaN stands for none."""
    check_cells(len(texts), len(corpus), "Ask about fewer documents with --of or --queries.")
    settings: dict[str, Any] = {"fold": False} | similarity
    metric, n_words = settings.pop("metric"), settings.pop("n_words", N_WORDS)
    delta = Delta.of(corpus, metric, replace(word_rules(), **settings), n_words)
    count, step = min(count, len(corpus)), max(1, CELLS_AT_ONCE // len(corpus))
    distances, found = np.empty((len(texts), count)), np.empty((len(texts), count), int)
    for start in range(0, len(texts), step):
        some = slice(start, start + step)
        to_all = delta.distances(delta.z_scores(texts[some]))
        to_all[own_groups[some, None] == groups] = np.nan
        found[some] = np.argsort(to_all, kind="stable")[:, :count]
        distances[some] = np.take_along_axis(to_all, found[some], axis=1)
    return distances, found
