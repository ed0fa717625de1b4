"""Find the texts that copy or contain a text of another corpus, such as a test set."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._base.arguments import MAX_ORDER, as_texts
from .._base.arrays import Array
from .._base.types import Texts
from .._native import core
from .._search.join import ROUNDING, commonness
from .._text.shingle_rules import Folding, Tokenizer
from .census import Census
from .common_wording import NOTHING_COMMON, Wording, common_shingles
from .copy_rules import CopyRules

# A text with fewer shingles, which by default is one of under eight tokens, is a stub.
FEWEST_CONTAINED = 5


class Overlaps(NamedTuple):
    """What `find_overlaps` returns.

    Attributes
    ----------
    rows : ndarray of shape (n_texts,)
        For each text, the place in `others` of the one that it copies or contains, or -1.
    similarities : ndarray of shape (n_texts,)
        Their resemblance, or the share of the other that the text contains; 0 without a match.
    contained : ndarray of shape (n_texts,)
        Whether the text contains the other without being a copy of it.
    """

    rows: Array
    similarities: Array
    contained: Array


def find_overlaps(
    texts: Texts,
    others: Texts,
    min_similarity: float = 0.7,
    *,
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
) -> Overlaps:
    """For each text, the one among `others` that it copies or, failing that, contains.

    A text contains another if it has the share `min_similarity` of its shingles, which for this
    are twice as long. A stub of fewer than eight tokens is contained in nothing.

    Parameters
    ----------
    texts, others : sequence of str
    min_similarity, order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer
        As in `find_copies`.
    count_common : bool
        Count the wording that much of either corpus shares, such as a prompt's instructions.
    n_jobs, progress
        As in `Shingler`.

    Returns
    -------
    Overlaps
    """
    rules = CopyRules.chosen(
        min_similarity, order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer
    )
    texts = as_texts(texts)
    sample = None if count_common else Census.of(texts).sample
    return OverlapFinder(as_texts(others), rules, sample, n_jobs).find(texts, n_jobs, progress)


class OverlapFinder:
    """Holds the others. `sample` is that of the whole corpus, or None to count common wording."""

    def __init__(
        self,
        others: list[str],
        rules: CopyRules,
        sample: Mapping[int, str] | None,
        n_jobs: int | None,
    ) -> None:
        # A long text has most pairs of words of a short one by chance, but not its longer runs.
        # Its own threshold is left out of these rules, since at 1 they would give only digests.
        self._rules = rules
        self._longer = replace(rules, order=min(2 * rules.order, MAX_ORDER), least=0)
        samples = [] if sample is None else [sample, Census.of(others).sample]

        def common(rules: CopyRules) -> Array:
            return np.unique(
                np.concatenate([NOTHING_COMMON, *(common_shingles(s, rules) for s in samples)])
            )

        self._common = common(rules)
        wording = Wording.of(rules.sets(others, n_jobs, False), self._common)
        self._copies = matcher_of(wording, np.arange(len(others)), rules.least, containment=False)
        wording = Wording.of(self._longer.sets(others, n_jobs, False), common(self._longer))
        is_long = wording.own.sizes >= FEWEST_CONTAINED
        self._parts = matcher_of(wording, np.flatnonzero(is_long), rules.least, containment=True)
        # A text with hardly any wording of its own is contained only where all of it stands.
        sizes = wording.own.sizes + wording.common.sizes
        self._formulas = np.flatnonzero(~is_long & (sizes >= FEWEST_CONTAINED))
        sets = self._longer.sets([others[row] for row in self._formulas], n_jobs, False)
        self._wholes = matcher_of(Wording.of(sets), np.arange(len(sets)), 1, containment=True)

    def find(self, texts: Iterable[str], n_jobs: int | None, progress: bool) -> Overlaps:
        nothing = Overlaps(np.empty(0, np.int64), np.empty(0), np.empty(0, bool))
        parts = [nothing, *self._rules.map_batches(self._match, texts, n_jobs, progress)]
        return Overlaps(*map(np.concatenate, zip(*parts, strict=True)))

    def _match(self, batch: list[Any]) -> Overlaps:
        found = self._copies.match(
            *Wording.of(self._rules.sets_of_batch(batch), self._common).native
        )
        is_copy = found["row"] >= 0
        longer = Wording.of(self._longer.sets_of_batch(batch)).native
        found = np.where(is_copy, found, self._parts.match(*longer))
        if len(self._formulas):
            wholes = self._wholes.match(*longer)
            taken = (found["row"] < 0) & (wholes["row"] >= 0)
            wholes["row"] = self._formulas[wholes["row"]]
            found[taken] = wholes[taken]
        return Overlaps(found["row"], found["similarity"], (found["row"] >= 0) & ~is_copy)


def matcher_of(wording: Wording, rows: Array, least: float, containment: bool) -> core.SetMatcher:
    # Of texts with the same shingles only the first can be the answer, so the others are left out.
    digests = wording.own.digests + wording.common.digests
    rows = np.sort(rows[np.unique(digests[rows], return_index=True)[1]])
    levels = commonness(wording.own, rows)
    matcher = core.SetMatcher(*wording.native, levels, rows, least * (1 - ROUNDING), containment)
    matcher.list_all()
    return matcher
