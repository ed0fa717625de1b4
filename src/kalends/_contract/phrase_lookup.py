"""Look a phrase up in an estimator's documents."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from .._base.arrays import Array
from .._results.concordance import Concordance
from .._results.documents import Documents
from .._search.phrase_index import PhraseIndex
from .._text.notation import read
from .._text.shingle_rules import ShingleRules

# An index is built when it is first needed, and lasts as long as its documents. Keeping it here
# leaves it out of model files, pickles and copies.
_indexes: WeakKeyDictionary[Documents, PhraseIndex] = WeakKeyDictionary()


def look_up(
    phrase: str,
    context: int,
    documents: Documents,
    rules: ShingleRules,
    n_jobs: int | None,
    progress: bool,
) -> Concordance:
    order = documents.in_order
    if (index := _indexes.get(documents)) is None:
        texts = [documents.texts[row] for row in order.tolist()]
        texts = read(texts, documents.notation, restored=True, aligned=True)
        index = _indexes[documents] = PhraseIndex(texts, rules, n_jobs, progress)
    starts, ends = index.find(phrase)
    counts = np.empty(len(order), np.int64)
    counts[order] = index.counts_by_text(starts)
    locate = partial(_locate, index, order, starts, ends)
    return Concordance(phrase, counts, documents, context, locate)


def _locate(
    index: PhraseIndex, order: Array, starts: Array, ends: Array, numbers: Array
) -> tuple[Array, Array]:
    texts, spans = index.locate(starts[numbers], ends[numbers])
    return order[texts], spans
