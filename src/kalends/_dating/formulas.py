"""Find the wording that dated documents have and undated ones lack, in any language.

Such wording is usually the formula that states the date. It makes the dated documents easy to date
from each other, and so flatters every test, but it is of no use for the undated ones.
"""

from collections import Counter

import numpy as np
from scipy.stats import binom

from .._base.arrays import Array, is_among
from .._contract.passages import Words
from .._text.keys import shuffled_rows
from .._text.shingle_rules import word_rules
from .._text.shingler import Shingler
from .clauses import blank_spans

# A word marks a formula if this share of the dated documents have it, the undated ones have it at
# most this share as often, and chance would explain that at most this often.
LEAST_SHARE, MOST_RATIO, MOST_CHANCE = 0.15, 0.1, 1e-7
# It must also be in use in so many of these equal parts of the corpus, taken in order of date.
LEAST_PERIODS, N_PERIODS = 4, 5
# The formula runs on, for at most so many words on each side, over the words that the undated
# documents have at most this share as often. It ends at two other words in a row.
MOST_WORDS, RARE_RATIO = 10, 0.35
# So many documents of each kind are enough to compare them.
MOST_COUNTED = 3000


def hide_formulas(
    dated: list[str], years: Array, undated: list[str], n_jobs: int | None
) -> tuple[list[str], list[str]]:
    """The dated texts with spaces over the formulas, and the words that marked those.

    The undated texts must be distinct, and in a shuffled order.
    """
    if len(undated) < np.log(MOST_CHANCE) / np.log(LEAST_SHARE):
        return dated, []
    shingler = Shingler(order=1, lowercase=True, fold=True, n_jobs=n_jobs, progress=False)
    rows = shuffled_rows(dated, years)[:MOST_COUNTED]
    ours, theirs = [dated[row] for row in rows], undated[:MOST_COUNTED]
    holders = shingler.fit_transform(ours)
    shares = holders.getnnz(axis=0) / len(ours)
    counts = shingler.transform(theirs).getnnz(axis=0)
    if not (common := shares >= LEAST_SHARE).any():
        return dated, []
    # Undated texts may be shorter, and then have every word less often.
    usual = min(
        1, np.median(counts[common] / len(theirs) / shares[common]) if common.sum() > 20 else 1
    )
    expected = usual * shares * len(theirs)
    marks = common & (counts <= MOST_RATIO * expected)
    marks[marks] = binom.cdf(counts[marks], len(theirs), usual * shares[marks]) < MOST_CHANCE
    # A word of one time or office can be missing because the undated documents are of another.
    periods = np.array_split(np.argsort(years[rows], kind="stable"), N_PERIODS)
    in_use = [
        holders[each][:, marks].getnnz(axis=0) >= len(each) * shares[marks] / 2 for each in periods
    ]
    marks[marks] = np.sum(in_use, axis=0) >= LEAST_PERIODS
    if not marks.any():
        return dated, []

    names, rules = shingler.name_columns(ours), word_rules()
    markers, ordinary = (
        rules.cutter.fingerprints(" ".join(names[chosen]))
        for chosen in (marks, counts > RARE_RATIO * expected)
    )
    ordinary.sort()
    spellings: dict[int, Counter[str]] = {marker: Counter() for marker in markers}

    def hide(text: str) -> str:
        words = Words(text, rules)
        is_marker = np.isin(words.fingerprints, markers)
        for word, span in zip(words.fingerprints[is_marker], words.spans[is_marker], strict=True):
            spellings[word][text[slice(*span)].lower()] += 1
        hidden = _formula_words(is_marker, is_among(words.fingerprints, ordinary))
        return blank_spans(text, words.spans[hidden].tolist())

    hidden = list(map(hide, dated))
    commonest_first = sorted(spellings.values(), key=Counter.total, reverse=True)
    return hidden, [each.most_common(1)[0][0] for each in commonest_first if each]


def _formula_words(is_marker: Array, is_ordinary: Array) -> Array:
    hidden = is_marker.copy()
    for marker in np.flatnonzero(is_marker).tolist():
        for side in (-1, 1):
            last = place = marker
            while 0 <= (place := place + side) < len(hidden) and abs(place - last) <= 2:
                if abs(place - marker) <= MOST_WORDS and not is_ordinary[place]:
                    last = place
            hidden[min(last, marker) : max(last, marker) + 1] = True
    return hidden
