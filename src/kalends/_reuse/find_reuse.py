"""`find_reuse`: from texts to matches, to families, to the result."""

from typing import Any

import numpy as np

from .._base.arguments import as_texts, check_count
from .._base.arrays import Array
from .._base.types import Dates, Ids, Texts
from .._base.year_arrays import as_ranges, time_step
from .._results.documents import DatedDocuments
from .._results.reuse import FamilyTable, PassageTable, Reuse, Stretches
from .._text.sequences import MAX_WORDS, WordCutter, WordSequences, character_spans
from .._text.shingle_rules import word_rules
from .._text.spaces import lacks_spaces
from .families import Families
from .matches import MatchFinder

LEAST_WORDS = 5


def find_reuse(
    texts: Texts,
    others: Texts | None = None,
    *,
    years: Dates | None = None,
    ids: Ids | None = None,
    other_years: Dates | None = None,
    other_ids: Ids | None = None,
    min_words: int = 15,
    formula_documents: int = 10,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Reuse:
    """Find the passages that documents share, through variants of spelling and small edits.

    Parameters
    ----------
    texts : sequence of str
        The documents.
    others : sequence of str or None
        A second corpus. Only passages that `texts` share with it are then found.
    years, other_years : array-like of shape (n,) or (n, 2), or None
        Each document's year, or its earliest and latest, with NaN or None if unknown. They put a
        family's witnesses in order. The undated of `others` come first, and those of `texts` last.
    ids, other_ids : array-like or None
        What results call the documents; by default their positions.
    min_words : int
        The fewest words that a passage has in both documents; at least 5.
    formula_documents : int
        Wording that so many documents have is a formula, and not a borrowing.
    n_jobs : int or None
        Threads. None uses every available core.
    progress : bool
        Show a bar during long work, in a terminal or notebook.
    """
    finder = MatchFinder(
        check_count("min_words", min_words, MAX_WORDS, LEAST_WORDS),
        check_count("formula_documents", formula_documents, MAX_WORDS, least=3),
        n_jobs,
        progress,
    )
    if others is None and (other_years is not None or other_ids is not None):
        raise ValueError("other_years and other_ids describe others, which is not given.")
    texts, more = as_texts(texts), [] if others is None else as_texts(others)
    documents = _documents([(texts, years, ids, ""), (more, other_years, other_ids, "other_")])

    # Each corpus is searched in order of date, so that passages are traced to their first witness.
    by_date = documents.in_order
    order = by_date[np.argsort(by_date >= len(texts), kind="stable")]
    ordered = [documents.texts[row] for row in order.tolist()]
    cutter = WordCutter(word_rules(keep_numbers=True), lacks_spaces(ordered), in_letters=False)
    sequences = WordSequences.read(ordered, cutter, n_jobs, progress)
    matches = finder.within(sequences) if others is None else finder.between(sequences, len(texts))
    families = Families.of(matches)

    spans = np.concatenate(
        [families.witnesses, families.matches["ours"], families.matches["theirs"]]
    )
    numbers = sequences.texts_at(spans[:, 0])
    words = spans - sequences.starts[numbers, None]
    stretches = Stretches(order[numbers], character_spans(ordered, cutter, numbers, words))
    # An undated text of the others, such as a Bible, is more likely the source than a borrower.
    is_undated = ~np.isfinite(documents.ranges).any(axis=1)
    is_source = is_undated & (np.arange(len(documents)) >= len(texts))
    by_date = by_date[np.argsort(~is_source[by_date], kind="stable")]
    tables = _tables(families, stretches, by_date, is_undated, formula_documents)
    return Reuse(documents, len(texts), *tables)


def _documents(corpora: list[tuple[list[str], Any, Any, str]]) -> DatedDocuments:
    """Both corpora as one. Each comes with its years, its ids and the prefix of their names."""

    def ranges(by_day: bool) -> Array:
        parts = []
        for texts, years, _, prefix in corpora:
            given = np.full(len(texts), np.nan) if years is None else years
            parts.append(as_ranges(given, f"{prefix}years", by_day))
            if len(parts[-1]) != len(texts):
                raise ValueError(
                    f"There are {len(texts):,} texts but {len(given):,} {prefix}years."
                )
        return np.concatenate(parts)

    names = []
    for texts, _, ids, prefix in corpora:
        names.append(np.array(range(len(texts)) if ids is None else ids, object))
        if (shape := names[-1].shape) != (len(texts),):
            raise ValueError(f"There are {len(texts):,} texts but {prefix}ids has shape {shape}.")
    step = time_step(ranges(by_day=True))
    texts = [text for corpus in corpora for text in corpus[0]]
    dates, unlinked = ranges(by_day=step < 1), np.arange(len(texts))
    return DatedDocuments(
        np.concatenate(names), texts, None, dates, step, copies=unlinked, works=unlinked
    )


def _tables(
    families: Families,
    stretches: Stretches,
    by_date: Array,
    is_undated: Array,
    formula_documents: int,
) -> tuple[PassageTable, FamilyTable]:
    """Put everything in order. `stretches` has the witnesses, then both sides of the matches."""
    matches, n_witnesses = families.matches, len(families.witnesses)
    ranks = np.argsort(by_date)[stretches.rows]

    in_order = np.lexsort([ranks[:n_witnesses], families.of_witnesses])
    owners = families.of_witnesses[in_order]
    begins_family = np.diff(owners, prepend=-1) != 0
    begins_document = begins_family | (np.diff(ranks[in_order], prepend=-1) != 0)
    n_documents = np.bincount(owners[begins_document])
    n_undated = np.bincount(owners, begins_document & is_undated[stretches.rows[in_order]])
    n_words = _lengths(families.witnesses[in_order[begins_family]])
    formula = (n_documents >= formula_documents) | families.in_common_wording

    listed = np.lexsort([-n_words, -n_documents * formula, formula])
    numbers = np.argsort(listed)
    family_table = FamilyTable(
        witnesses=stretches.take(in_order[np.argsort(numbers[owners], kind="stable")]),
        offsets=np.append(0, np.bincount(owners)[listed].cumsum()),
        formula=formula[listed],
        n_documents=n_documents[listed],
        n_words=n_words[listed],
        n_undated=n_undated[listed].astype(np.int64),
    )

    our_ranks, their_ranks = ranks[n_witnesses:].reshape(2, -1)
    order = np.lexsort([their_ranks, our_ranks, numbers[families.of_matches]])
    longer = np.maximum(_lengths(matches["ours"]), _lengths(matches["theirs"]))
    passage_table = PassageTable(
        ours=stretches.take(n_witnesses + order),
        theirs=stretches.take(n_witnesses + len(matches) + order),
        n_words=longer[order],
        similarities=(matches["n_matched"] / longer)[order],
        families=numbers[families.of_matches][order],
    )
    return passage_table, family_table


def _lengths(spans: Array) -> Array:
    return spans[:, 1].astype(np.int64) - spans[:, 0]
