"""Find the chapters of one book among the documents that have one label.

Chapters of a book keep repeating the same few words, such as its characters' names, which the other
labels' documents hardly have. An author's separate works seldom do. The link between two texts is
the rate at which both repeat such words.

Labels of another genre also lack a writer's ordinary words. Beside only such labels, names alone
are evidence.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from .._base.arrays import Appender, Array
from .._results.documents import LabelledDocuments
from .._text.counts import Counter, ShingleCounts
from .._text.keys import text_keys
from .._text.name_finder import NameFinder
from .._text.shingle_rules import word_rules
from .._text.vocabulary import Vocabulary

# A text's key words occur at least twice in it, at so many times the other labels' joint rate.
KEYNESS = 40
# To show that there are chapters, they must also pass so many times the sum of those labels' rates.
# Otherwise distant labels would make key words of the subject that a few others share.
STRICT_KEYNESS = 25
# A label's documents are chapters if, in the median, their few strongest links have a mean above
# this. Chapters of novels reach about 0.008, and an author's essays, letters or whole books 0.0003.
N_STRONGEST, LEAST_LINK = 3, 0.0016
# Short documents repeat a formula by chance, so their links count in full only from this length.
CHAPTER_WORDS = 1000
# In that median, a comparable corpus has this share, unless the label's own is far stronger.
CORPUS_SHARE, FAR_STRONGER, FEW_LABELS = 2 / 3, 6, 2
# Other labels are comparable up to the first distance, and not from the second. It is the squared
# distance between the roots of the commonest words' shares. Novelists are about 0.04 apart.
N_COMMON, COMPARABLE = 100, (0.06, 0.11)
# Chapters form a part if their mean link is at least the first share of the label's median. Two
# parts are one book if theirs is at least the second share of the links within each.
SAME_PART, SAME_BOOK = 0.12, 0.08
# A part with less than this share of the chapters of its label's longest book is left over.
LEFT_OVER = 0.25
# A chapter has at least the first number of characters, of which up to the second are read.
SHORTEST, LONGEST, MOST_COMPARED = 1500, 30_000, 6000

# From some labels and words, how much each word counts for its label.
Trust = Callable[[Array, Array], Array | float]


def labelled_works(documents: LabelledDocuments, n_jobs: int | None) -> tuple[Array, Array]:
    """A number for each document's work, and which documents only their wording puts into one."""
    works, evident = documents.copies.copy(), np.zeros(len(documents), bool)
    # One document stands for its copies, so that those are no evidence.
    order = np.lexsort((documents.codes, text_keys(documents.texts)))
    rows = order[np.sort(np.unique(works[order], return_index=True)[1])]
    rows = rows[[len(documents.texts[row]) >= SHORTEST for row in rows]][:MOST_COMPARED]
    codes = documents.codes[rows]
    if documents.groups is not None or not 1 < len(set(codes)) < len(rows):
        return works, evident

    vocabulary = Vocabulary()
    counter = Counter(word_rules(), vocabulary, n_jobs, progress=False)
    texts = [documents.texts[row][:LONGEST] for row in rows]
    found = counter.learn(texts, ShingleCounts.empty(counted=True), Appender())
    counts = sparse.csr_array((found.counts, found.columns, found.offsets), dtype=float)

    comparability = _comparability(counts, codes)

    def in_chapters(trust: Trust) -> Array:
        strict, n_words = _links(counts, codes, STRICT_KEYNESS, trust), counts.sum(axis=1)
        return _labels_in_chapters(strict, n_words, codes, documents.codes, comparability)

    # Finding the names takes time, and can only weaken the links.
    if not len(labels := in_chapters(_always)):
        return works, evident
    if (finder := NameFinder.learn(texts, word_rules(), n_jobs)) is not None:
        is_name = ~np.isin(np.arange(counts.shape[1]), vocabulary.find(finder.ordinary))
        labels = in_chapters(lambda own, words: np.maximum(is_name[words], comparability[own]))
    links, books = _links(counts, codes, 0, _always), np.arange(len(rows))
    for label in labels:
        own = np.flatnonzero(codes == label)
        books[own] = own[_books(links[own][:, own].toarray())]

    numbers = np.arange(works.max() + 1)
    is_joined = np.bincount(books)[books] > 1
    numbers[works[rows[is_joined]]] = len(numbers) + books[is_joined]
    return np.unique(numbers[works], return_inverse=True)[1], numbers[works] >= len(numbers)


def _labels_in_chapters(
    links: sparse.csr_array, n_words: Array, codes: Array, all_codes: Array, comparability: Array
) -> Array:
    def median_link(label: int) -> float:
        own = np.flatnonzero(codes == label)
        strongest = np.sort(links[own][:, own].toarray())[:, 1:][:, -N_STRONGEST:].mean(axis=1)
        # The label's short documents count as having no link.
        none = np.zeros(np.count_nonzero(all_codes == label) - len(own))
        return float(np.median([*strongest * (n_words[own] / CHAPTER_WORDS).clip(max=1), *none]))

    labels = np.flatnonzero(np.bincount(codes) > 1)
    medians = np.array(list(map(median_link, labels.tolist())))
    shares = CORPUS_SHARE * comparability[labels]
    together = medians ** (1 - shares) * np.median(medians) ** shares
    # A few labels say little about the corpus, so they must show more.
    together *= len(labels) / (len(labels) + FEW_LABELS)
    return labels[np.maximum(together, medians / FAR_STRONGER) > LEAST_LINK]


def _comparability(counts: sparse.csr_array, codes: Array) -> Array:
    """For each label, from 0 to 1, how like the nearest other it is in the commonest words."""
    common = np.argsort(-counts.sum(axis=0), kind="stable")[:N_COMMON]
    by_label = (_sums(codes) @ counts[:, common]).toarray()
    roots = np.sqrt(by_label / by_label.sum(axis=1, keepdims=True).clip(1))
    likeness = roots @ roots.T - np.eye(len(roots))
    return np.interp(2 - 2 * likeness.max(axis=1), COMPARABLE, (1, 0))


def _books(links: Array) -> Array:
    """A number for the book of each of one label's chapters."""
    usual = np.median(links.max(axis=1))
    tree = linkage(squareform(1 - (links / usual).clip(max=1), checks=False), "average")
    parts = fcluster(tree, 1 - SAME_PART, "distance") - 1
    # Chapters that are left over would pass for a second work, and be far too easy a test.
    sizes = np.bincount(parts)
    is_large = (sizes >= LEFT_OVER * sizes.max()) & (sizes > 1)
    nearest = ((_sums(parts) @ links + 1e-12 * sizes[:, None]) * is_large[:, None]).argmax(axis=0)
    parts = np.unique(np.where(is_large[parts], parts, nearest), return_inverse=True)[1]
    if not parts.any():
        return parts
    # Books differ in how much they repeat their names, so each is its own standard.
    sizes = np.bincount(parts)
    means = _sums(parts) @ links @ _sums(parts).T / (np.outer(sizes, sizes) - np.diag(sizes))
    inner = np.sqrt(means.diagonal()).clip(1e-12)
    shares = (means / np.outer(inner, inner)).clip(max=1)
    tree = linkage(squareform(1 - shares, checks=False), "average")
    return fcluster(tree, 1 - SAME_BOOK, "distance")[parts] - 1


def _always(codes: Array, words: Array) -> float:
    return 1


def _links(
    counts: sparse.csr_array, codes: Array, strict_keyness: float, trust: Trust
) -> sparse.csr_array:
    """Between the texts that have the same label."""
    n_words, by_label, repeats = counts.sum(axis=1), _sums(codes) @ counts, counts.tocoo()
    rows, words, found = (each[repeats.data > 1] for each in (*repeats.coords, repeats.data))
    if not len(rows):
        return sparse.csr_array((len(codes), len(codes)))
    by_label.sort_indices()  # SciPy would otherwise scan a whole row for each entry
    in_label, label_words = by_label[codes[rows], words], np.bincount(codes, n_words).clip(1)
    elsewhere = by_label.sum(axis=0)[words] - in_label + 1
    other_words = n_words.sum() - label_words[codes[rows]]
    is_key = found * other_words > KEYNESS * elsewhere * n_words[rows]
    other_rates = (1 / label_words @ by_label)[words] - in_label / label_words[codes[rows]]
    is_key &= found > strict_keyness * other_rates * n_words[rows]
    columns = np.unique(codes[rows] * np.int64(counts.shape[1]) + words, return_inverse=True)[1]
    roots = np.sqrt(trust(codes[rows], words) * (found - 1) / n_words[rows])
    keys = sparse.csr_array(
        (roots[is_key], (rows[is_key], columns[is_key])), (len(codes), columns.max() + 1)
    )
    links = keys @ keys.T
    return sparse.csr_array(links - sparse.diags_array(links.diagonal()))


def _sums(numbers: Array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(numbers)), (numbers, np.arange(len(numbers)))))
