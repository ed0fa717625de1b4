"""`map_corpus`."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import squareform

from .._base.arguments import as_texts, check_choice, check_count, has_words
from .._base.arrays import Array
from .._base.parallel import map_ranges
from .._base.types import Ids, Texts
from .._results.maps import CorpusMap
from .._search.delta import DELTAS, N_WORDS
from .._text.shingle_rules import Folding, ShingleRules, word_rules
from .._text.spaces import lacks_spaces
from .comparisons import Style, Wording
from .consensus import as_tree, consensus_tree
from .layouts import pca, tsne
from .samples import cut_samples

# A tree needs all the distances among its documents.
MOST_IN_TREE = 5000
# The layout is found for so many documents, the landmarks. The others are placed among them.
MOST_LANDMARKS = 1200
ROWS_AT_ONCE = 10_000
# With fewer documents than this, t-SNE has too few neighbours to go by.
FEWEST_FOR_TSNE = 20
# By default a consensus is of so many trees, from lists that grow in equal steps to this length.
N_TREES, CONSENSUS_WORDS = 10, 1000


def map_corpus(
    texts: Texts,
    by: str = "style",
    *,
    layout: str = "auto",
    ids: Ids | None = None,
    sample_words: int | None = None,
    unit: str | None = None,
    order: int | None = None,
    fold: Folding = True,
    n_words: int | Iterable[int] | None = None,
    culling: float = 0,
    metric: str | None = None,
    consensus: float | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> CorpusMap:
    """Lay documents out on a map and in a tree, so that similar ones lie together.

    Parameters
    ----------
    texts : sequence of str
        At least three documents or samples with words.
    by : {"style", "wording"}
        "style" compares the rates of the commonest words, by Delta. "wording" compares all the
        words, by the cosine with ``g="log"`` and ``idf=True``. It suits short texts, subjects and
        formulas, and takes no `n_words`, `culling`, `metric` or `consensus`.
    layout : {"auto", "tsne", "pca"}
        "tsne" keeps each document beside its nearest, but the gaps between clusters mean little.
        "pca" shows the two directions in which the documents differ most. "auto" is "tsne" for 20
        documents or more.
    ids : array-like or None
        What the result calls them; by default their positions.
    sample_words : int or None
        Cut each text into successive samples of so many words, and drop what is left over. A
        shorter text stays whole.
    unit : {"word", "char"} or None
        What the features are made of; by default words, or characters in a script without spaces.
    order : int or None
        Words or characters in a feature; by default 1 word or 3 characters, or 2 for the style of a
        script without spaces.
    fold : bool, "latin" or "typography"
        Which variants of spelling make no difference, as in `Shingler`.
    n_words : int, several, or None
        How many of the commonest features to compare; by default 500, or 1,000 for a consensus.
        Several, such as ``range(100, 501, 50)``, give the consensus of a tree for each.
    culling : float
        First drop the features that less than this percentage of the texts or samples have.
    metric : {"cosine_delta", "burrows_delta", "eder_delta"} or None
        The distance; by default cosine Delta.
    consensus : float or None
        From 0.5 to 1: make `tree` a bootstrap consensus, of the clusters that at least this share
        of the trees have, and more than half. Unless `n_words` lists them, there are ten trees, for
        numbers of features that rise in equal steps to `n_words`.
    n_jobs, progress
        As in `Shingler`.
    """
    check_choice("by", by, ("style", "wording"))
    check_choice("layout", layout, ("auto", "tsne", "pca"))
    if by == "wording" and (culling or any(x is not None for x in (n_words, metric, consensus))):
        raise ValueError(
            "A map by wording compares all the words by their cosine. The number of words, "
            "culling, the metric and a consensus are for a map by style."
        )
    check_choice("metric", metric := metric or "cosine_delta", DELTAS)
    lengths, consensus = _read_lists(n_words, consensus)
    texts = as_texts(texts)
    documents = np.arange(len(texts))
    names = documents if ids is None else np.array(ids)
    if names.shape != (len(texts),):
        raise ValueError(f"There are {len(texts):,} texts but ids has shape {names.shape}.")
    unspaced = lacks_spaces([texts[row] for row in _shuffled(has_words(texts))])
    if sample_words is not None and texts:
        size = check_count("sample_words", sample_words)
        texts, names, documents = cut_samples(texts, names, size, unspaced)
    unit = unit or ("char" if unspaced else "word")
    if order is None:
        order = 1 if unit == "word" else 2 if unspaced and by == "style" else 3
    rules = replace(word_rules(order, unit), fold=fold)
    if len(rows := _shuffled(_has_features(texts, rules, n_jobs))) < 3:
        raise ValueError(f"A map needs at least 3 texts with words to compare; found {len(rows)}.")
    if layout == "auto":
        layout = "tsne" if len(rows) >= FEWEST_FOR_TSNE else "pca"

    tree_rows, landmarks = np.sort(rows[:MOST_IN_TREE]), np.sort(rows[:MOST_LANDMARKS])
    leaves, features, frequencies = [texts[row] for row in tree_rows], None, None
    comparison: Style | Wording = Wording(leaves, rules, n_jobs, progress)
    if by == "style":
        comparison = Style.of(leaves, metric, rules, max(lengths), n_jobs, progress, culling)
        features, frequencies = comparison.features(leaves), 100 * comparison.rates(leaves)

    def halved_squares(distances: Array) -> Array:
        """One minus a cosine is already half the squared distance between two unit vectors."""
        return distances if metric == "cosine_delta" else distances**2 / 2

    def link(distances: Array) -> Array:
        return np.asarray(ward(np.sqrt(2 * halved_squares(squareform(distances, checks=False)))))

    distances = comparison.among_reference()
    linkage = link(distances)
    tree, lists = as_tree(linkage), []
    if isinstance(comparison, Style):
        lists = [len(comparison.columns)]
        if consensus is not None:
            lists = _consensus_lists(lengths, len(comparison.columns))
            shorter = (link(comparison.shortened(n).among_reference()) for n in lists[:-1])
            tree = consensus_tree([*shorter, linkage], consensus)

    coordinates, rest = np.full((len(texts), 2), np.nan), rows[MOST_LANDMARKS:]
    to_landmarks = comparison.keeping(tree_rows.searchsorted(landmarks))
    among = to_landmarks.among_reference() if len(rest) else distances
    coordinates[landmarks], place = (pca if layout == "pca" else tsne)(halved_squares(among))

    def place_rest(start: int, stop: int) -> Array:
        some = [texts[row] for row in rest[start:stop]]
        return place(halved_squares(to_landmarks.to_reference(some)))

    title = "Mapping" if progress else None
    placed = map_ranges(place_rest, len(rest), ROWS_AT_ONCE, n_jobs=1, progress=title)
    coordinates[rest] = np.vstack([np.empty((0, 2)), *placed])
    return CorpusMap(
        by=by,
        layout=layout,
        metric=metric if by == "style" else "cosine",
        n_words=lists,
        ids=names,
        documents=documents,
        coordinates=coordinates,
        tree_rows=tree_rows,
        tree=tree,
        linkage=linkage,
        distances=distances,
        features=features,
        frequencies=frequencies,
    )


def _shuffled(chosen: Array) -> Array:
    return np.random.default_rng(0).permutation(np.flatnonzero(chosen))


def _has_features(texts: list[str], rules: ShingleRules, n_jobs: int | None) -> Array:
    offsets = rules.map_batches(lambda some: rules.cutter.count(some)[0], texts, n_jobs, False)
    return np.concatenate([[], *map(np.diff, offsets)]) > 0


def _read_lists(
    n_words: int | Iterable[int] | None, consensus: float | None
) -> tuple[list[int], float | None]:
    """The lengths of the lists of features, and the consensus's strength if there is to be one."""
    if isinstance(consensus, bool) or not (consensus is None or 0.5 <= consensus <= 1):
        raise ValueError(f"consensus must be a share from 0.5 to 1; got {consensus!r}.")
    if n_words is None:
        n_words = N_WORDS if consensus is None else CONSENSUS_WORDS
    given = n_words if isinstance(n_words, Iterable) else [n_words]
    if not (lengths := [check_count("n_words", each) for each in given]):
        raise ValueError("n_words is empty.")
    return lengths, consensus or (0.5 if len(lengths) > 1 else None)


def _consensus_lists(lengths: list[int], n_features: int) -> list[int]:
    """No list is used twice, since its clusters would then seem to have more support."""
    if len(lengths) == 1:
        lengths = [-(-n_features * step // N_TREES) for step in range(1, N_TREES + 1)]
    distinct = sorted({min(each, n_features) for each in lengths})
    if len(distinct) < 2:
        raise ValueError(
            f"A consensus needs lists of different lengths, but each would have {distinct[0]:,} of "
            f"the {n_features:,} features found. Ask for shorter lists, or cull less."
        )
    return distinct
