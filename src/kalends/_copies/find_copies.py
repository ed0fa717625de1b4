"""`find_copies` and `choose_representatives`."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .._base.arrays import Array
from .._base.types import Texts
from .._search.clusters import numbered_in_order
from .._text.shingle_rules import Folding, Tokenizer
from .census import Census, Keep, check_keep, preference
from .common_wording import NOTHING_COMMON, Wording, common_shingles
from .copy_rules import CopyRules
from .keeping import choose_kept


def find_copies(
    texts: Texts,
    min_similarity: float = 0.7,
    *,
    keep: Keep = "longest",
    count_common: bool = False,
    order: int | None = None,
    unit: str = "word",
    lowercase: bool | None = None,
    fold: Folding | None = None,
    keep_numbers: bool = True,
    keep_underdots: bool = True,
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Array:
    """A cluster number for each text. A cluster is one text to keep, and its copies.

    Texts are taken in the order of `keep`. Each joins the kept text that it resembles most, or is
    kept itself. The result is exact. A blank text is a copy of none.

    Parameters
    ----------
    texts : sequence or stream of str
    min_similarity : float
        The share of their distinct shingles that copies have in common. At 1 they are the same
        text, or have the same tokens if you ask for `lowercase`, `fold` or the like.
    keep : {"longest", "first"} or array-like of shape (n_texts,)
        Which copy to keep. With scores, it is the one with the highest; NaN is the lowest.
    count_common : bool
        Let wording that much of the corpus shares make copies. By default, copies must also be
        alike without it.
    order : int or None
        Tokens or characters in a shingle; by default 2 tokens or 6 characters.
    lowercase, fold : as in `Shingler`, or None
        Unless there is a `tokenizer`, None ignores letter case, and reads u and v, i and j, and ae
        and e alike in words of three or more ASCII letters.
    unit, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`. Here numbers and dots count by default, and symbols are tokens.

    Returns
    -------
    ndarray of shape (n_texts,)
        Clusters are numbered from 0 in the order of their first texts.
    """
    rules = CopyRules.chosen(
        min_similarity, order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer
    )
    check_keep(keep)
    wording, census = read_wording(texts, rules, count_common, n_jobs, progress)
    preferred = partial(preference, keep, census.lengths, census.digests)
    kept = choose_kept(wording, rules.least, preferred, n_jobs, progress)
    return numbered_in_order(kept.representatives)


def read_wording(
    texts: Iterable[str], rules: CopyRules, count_common: bool, n_jobs: int | None, progress: bool
) -> tuple[Wording, Census]:
    census = Census(texts)
    sets = rules.sets(census, n_jobs, progress)
    common = NOTHING_COMMON if count_common else common_shingles(census.sample, rules)
    return Wording.of(sets, common), census


def choose_representatives(texts: Texts, clusters: ArrayLike, *, keep: Keep = "longest") -> Array:
    """The place of the text to keep from each cluster, which all its other texts resemble.

    Parameters
    ----------
    texts : sequence or stream of str
    clusters : array-like of shape (n_texts,)
        As `find_copies` returns them.
    keep : {"longest", "first"} or array-like of shape (n_texts,)
        The same as `find_copies` was given. Unless it is "first", the same texts are chosen
        whatever the order of the rows.

    Returns
    -------
    ndarray of shape (n_clusters,)
        In the order of the clusters' numbers, so ``result[clusters]`` gives each text's.
    """
    census = Census.of(texts)
    lengths = census.lengths
    if np.shape(clusters) != lengths.shape:
        raise ValueError(
            f"Expected a cluster for each of {len(lengths):,} texts; "
            f"got the shape {np.shape(clusters)}."
        )
    rows = preference(keep, lengths, census.digests, np.arange(len(lengths)))
    return rows[np.unique(np.asarray(clusters)[rows], return_index=True)[1]]
