"""Apply a trained ensemble: from texts to the probability of each cell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from .._base.arguments import check_count
from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.parallel import map_ranges
from .._contract.document_estimator import Findings
from .._native import core
from .._results.covariates import Covariates
from .._results.explanations import Phrase
from .._storage import Stored
from .evidence import Evidence
from .familiarity import Familiarity
from .features import FeatureSet
from .indexed_corpus import IndexedCorpus, KnownWords, Options
from .neighbors import N_NEIGHBORS, Neighbors
from .network import PoolingNetwork
from .omission import Omission
from .sources import Query, Removal, Source, WordingRidge
from .sparse_rows import SparseRows
from .telling_phrases import PhraseRules

# Texts are answered in batches of about so many characters, which the threads share.
BATCH_CHARACTERS = 150_000
# With fewer entries left than this number or share, a new fit is better than `keeping`. A small
# corpus is quick to fit, and a large loss would change the cells and the weights too much.
LEAST_KEPT, LEAST_KEPT_SHARE = 500, 0.8
# Sizes that are compiled into the C. A file records them, since its answers depend on them.
COMPILED = {
    "neighbors": N_NEIGHBORS,
    "hidden units": core.N_HIDDEN,
    "sampled": core.MOST_SAMPLED,
    "opening words": core.OPENING_WORDS,
}


class Answers(NamedTuple):
    """What the ensemble says of some texts, whether they are new or held out."""

    probabilities: Array  # of each cell
    lacking: Array
    support: Array
    profiles: Array
    familiarity: Array  # about standard normal for the corpus's own texts
    unfamiliar: Array
    # The nearest entries of the corpus. There is always at least one.
    neighbors: Array
    similarities: Array
    # The same among the unlabelled documents. Without any, they have no columns.
    unlabelled_neighbors: Array
    unlabelled_similarities: Array

    @classmethod
    def join(cls, parts: Iterable["Answers"]) -> "Answers":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Array) -> "Answers":
        return Answers(*(each[rows] for each in self))


@dataclass(frozen=True)
class Ensemble(Stored, stored_as="ensemble"):
    corpus: IndexedCorpus
    # How documents and entries, which `merging` defines, belong together.
    entry_documents: SparseRows  # for each entry, one document for each of its labels
    document_entries: Array  # for each document, its entry
    sources: list[Source]
    features: FeatureSet
    network: PoolingNetwork
    familiarity: Familiarity
    phrases: PhraseRules = field(default_factory=PhraseRules)
    compiled: dict[str, int] = field(default_factory=COMPILED.copy)

    def n_labels(self, entries: Array) -> Array:
        """How many different labels the documents of each entry have."""
        return self.entry_documents.offsets[entries + 1] - self.entry_documents.offsets[entries]

    def first_documents(self, entries: Array) -> Array:
        """One document of each entry. For an entry that was left out, it is an arbitrary one."""
        return self.entry_documents.items.take(self.entry_documents.offsets[entries], mode="clip")

    def answer(
        self,
        texts: list[str],
        n_parallels: int,
        options: Options,
        covariates: Covariates | None = None,
        own_rows: Array | None = None,
    ) -> Answers:
        """`own_rows` is for entries outside the sample, to hide them from themselves."""
        return self._answer(texts, n_parallels, options, covariates, own_rows, omitting=False)[0]

    def answer_twice(
        self,
        texts: list[str],
        n_parallels: int,
        options: Options,
        covariates: Covariates | None,
        omitting: bool,
    ) -> tuple[Answers, Answers | None]:
        """The answers and, if `omitting`, those without each text's nearest document."""
        found = self._answer(texts, n_parallels, options, covariates, None, omitting)
        return found[0], found[1] if omitting else None

    def _answer(
        self,
        texts: list[str],
        n_parallels: int,
        options: Options,
        covariates: Covariates | None,
        own_rows: Array | None,
        omitting: bool,
    ) -> list[Answers]:
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        if not texts:
            some = self._answer([""], n_parallels, options, None, None, omitting)
            return [each.take(np.arange(0)) for each in some]
        known = covariates or Covariates.read(None, len(texts))

        def finish(evidence: Evidence, others: Neighbors) -> Answers:
            inputs = self.features.compute(evidence)
            pooled = self.network.predict(inputs)
            return self.answers_from(evidence, pooled, inputs.log_prior, others, n_parallels)

        def answer_batch(start: int, stop: int) -> list[Answers]:
            own = None if own_rows is None else own_rows[start:stop]
            query, words = self._query(texts[start:stop], known.take(np.arange(start, stop)), own)
            found = self._gather_twice(query, words) if omitting else [self._gather(query, words)]
            return [finish(evidence, query.unlabelled_neighbors) for evidence in found]

        step = 1 + BATCH_CHARACTERS * len(texts) // (sum(map(len, texts)) + 1)
        step = min(step, self.corpus.comparer.rows_at_once)
        with blas_threads(1):
            title = options.title("Comparing")
            batches = map_ranges(answer_batch, len(texts), step, options.n_jobs, title)
            return list(map(Answers.join, zip(*batches, strict=True)))

    def answers_from(
        self,
        evidence: Evidence,
        pooled: Array,
        log_prior: Array,
        unlabelled: Neighbors,
        n_parallels: int = N_NEIGHBORS,
    ) -> Answers:
        """`pooled` are the network's probabilities, which a text without evidence does not get."""
        probabilities = np.where(evidence.lacking[:, None], np.exp(log_prior), pooled)
        profiles, nearest = evidence.profiles, np.s_[:, : max(n_parallels, 1)]
        familiarity = self.familiarity.scores(profiles)
        return Answers(
            probabilities / probabilities.sum(axis=1, keepdims=True),
            evidence.lacking,
            support(evidence),
            profiles,
            familiarity,
            familiarity < self.familiarity.least_usual,
            evidence.neighbors.rows[nearest].copy(),
            evidence.neighbors.similarities[nearest].astype(float),
            unlabelled.rows,
            unlabelled.similarities,
        )

    def answer_outside_sample(
        self, texts: list[str], covariates: Covariates | None, options: Options
    ) -> Answers:
        """For each entry after the sample, without its own label. The arguments are by document."""
        rest = np.arange(self.corpus.n_sample, len(self.corpus))
        rows = self.first_documents(rest)
        known = covariates and covariates.take(rows)
        return self.answer([texts[row] for row in rows], N_NEIGHBORS, options, known, rest)

    def can_keep(self, rows: Array) -> bool:
        """Whether `keeping` only these documents comes close to a new fit."""
        n_kept = len(np.unique(self.document_entries[rows]))
        return n_kept >= max(LEAST_KEPT, LEAST_KEPT_SHARE * len(self.corpus))

    def keeping(
        self,
        rows: Array,
        targets_of: Callable[[Array], sparse.csr_array],
        labels: Array,
        options: Options,
    ) -> Self:
        """With only some of the user's documents as evidence. The network stays as it is.

        `labels` has a row of numbers for each kept document, and `targets_of` takes such rows.
        """
        entries, n_entries = self.document_entries[rows], len(self.corpus)
        changed = np.unique(np.delete(self.document_entries, rows))
        gone = np.setdiff1d(changed, entries)

        # A changed entry keeps one of its remaining documents for each of their labels.
        distinct = np.isin(rows, self.entry_documents.items) & ~np.isin(entries, changed)
        remaining = np.flatnonzero(np.isin(entries, changed))
        pairs = np.column_stack([entries, labels])[remaining]
        remaining = remaining[np.unique(pairs, axis=0, return_index=True)[1]]
        distinct[remaining] = True
        sizes = np.bincount(entries[distinct], minlength=n_entries)
        items = np.flatnonzero(distinct)[np.argsort(entries[distinct], kind="stable")]
        offsets = np.append(0, np.cumsum(sizes))

        stays = ~np.isin(np.arange(n_entries), changed)
        targets = sparse.diags_array(stays.astype(np.float32)) @ self.corpus.targets.matrix
        if len(remaining):
            places = entries[remaining], np.arange(len(remaining))
            shares = (1 / sizes[entries[remaining]]).astype(np.float32)
            means = sparse.csr_array((shares, places), (n_entries, len(remaining)))
            targets += means @ targets_of(labels[remaining])
        corpus = self.corpus.without(gone, sparse.csr_array(targets))
        removal = Removal(self.corpus, corpus, changed, gone, options)
        return replace(
            self,
            corpus=corpus,
            entry_documents=SparseRows(offsets, items.astype(np.int32), len(rows)),
            document_entries=entries,
            sources=[source.without(removal) for source in self.sources],
        )

    def findings(
        self,
        texts: list[str],
        read: list[str],
        answers: Answers,
        n_parallels: int,
        contrast: Callable[[int], Array],
    ) -> Findings:
        """`read` are the texts as the ensemble saw them.

        Given a text's number, `contrast` weighs the cells: those of its answer positively, and
        those of its rivals negatively.
        """
        ridge = next(each.ridge for each in self.sources if isinstance(each, WordingRidge))

        def phrases(number: int, n_phrases: int) -> list[tuple[Phrase, Array]]:
            leanings = ridge.dual @ contrast(number).astype(np.float32)
            found = self.phrases.find(texts[number], read[number], self.corpus, leanings, n_phrases)
            return [(phrase, self.entry_documents.items_of(entries)) for phrase, entries in found]

        return Findings(
            answers.lacking, answers.unfamiliar, *self._parallels(answers, n_parallels), phrases
        )

    def _parallels(self, answers: Answers, n_parallels: int) -> tuple[Array, Array]:
        """The nearest documents. An entry gives one for each label that its text has."""
        documents, entries = self.entry_documents, answers.neighbors[:, : len(self.corpus)]
        places = np.arange(min(n_parallels, len(documents.items)))
        sizes = self.n_labels(entries)
        ends = np.cumsum(sizes, axis=1)
        ranks = (ends[:, None] <= places[:, None]).sum(axis=2).clip(max=entries.shape[1] - 1)

        def at_rank(values: Array) -> Array:
            return np.take_along_axis(values, ranks, axis=1)

        within = (places - at_rank(ends - sizes)).clip(max=at_rank(sizes) - 1)
        rows = documents.items[documents.offsets[at_rank(entries)] + within]
        return rows, at_rank(answers.similarities)

    def _query(
        self, texts: list[str], covariates: Covariates, own_rows: Array | None
    ) -> tuple[Query, KnownWords]:
        corpus, comparer = self.corpus, self.corpus.comparer
        encoded, rows = corpus.wording.encode(texts), np.arange(len(texts))
        similarities = comparer.similarities(encoded, rows)
        if own_rows is None:
            neighbors, words = comparer.nearest(encoded, rows, similarities), corpus.known(encoded)
        else:
            folds = corpus.works, corpus.works[own_rows]
            neighbors = comparer.nearest(encoded, rows, similarities, *folds)
            words = corpus.known_outside_folds(encoded, rows, *folds)
        unlabelled = corpus.nearest_unlabelled(texts, n_jobs=1)
        in_blocks = similarities.exact[:, : corpus.n_in_blocks]
        query = Query(
            corpus, texts, covariates, encoded, in_blocks, neighbors, unlabelled, own_rows
        )
        return query, words

    def _gather(self, query: Query, words: KnownWords) -> Evidence:
        corpus, curves = self.corpus, [(source, source.curves(query)) for source in self.sources]
        return Evidence.gather(corpus, curves, corpus.totals[None], query.neighbors, words)

    def _gather_twice(self, query: Query, words: KnownWords) -> list[Evidence]:
        corpus, first = self.corpus, query.neighbors.rows[:, 0]
        omission = Omission.of_nearest(corpus, query.neighbors, self.n_labels(first))
        pairs = [source.curves_omitting(query, omission) for source in self.sources]
        whole, rest = (
            list(zip(self.sources, each, strict=True)) for each in zip(*pairs, strict=True)
        )
        rows = np.arange(len(first))
        fewer = corpus.known_outside_folds(
            query.encoded, rows, corpus.witnesses, omission.witnesses
        )
        return [
            Evidence.gather(corpus, whole, corpus.totals[None], query.neighbors, words),
            Evidence.gather(
                corpus,
                rest,
                omission.totals,
                omission.neighbors,
                KnownWords(*map(np.minimum, words, fewer)),
            ),
        ]

    def _check_loaded(self) -> None:
        if self.compiled != COMPILED:
            raise ValueError(f"it was made for a C core with the sizes {self.compiled}")
        if not self.document_entries.max() < len(self.entry_documents) == len(self.corpus):
            raise ValueError("its documents do not match its index")
        # Answering one text touches every part, so parts that do not fit together fail here.
        with np.errstate(all="ignore"):
            self.answer([""], 1, Options("exact", n_jobs=1, progress=False))


def support(evidence: Evidence) -> Array:
    """How much each text resembles the cell that it resembles most."""
    return evidence.ridges[WordingRidge.name].max(axis=1)
