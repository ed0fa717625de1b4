"""Train an ensemble, and keep its answers for the held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from .._base.arguments import check_choice
from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._results.covariates import Covariates
from .._text.shingle_rules import ShingleRules
from .ensemble import Answers, Ensemble
from .evidence import Evidence
from .familiarity import learn_familiarity
from .features import FeatureSet
from .holdouts import Holdout, ThreeWays, compare_sample
from .indexed_corpus import IndexedCorpus, Options, sample_size
from .merging import Merged
from .network import NetworkInput, PoolingNetwork, TrainingSet
from .sources import Sample, Source, Texts, WordingRidge
from .unlabelled import Unlabelled

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Task:
    """All that differs between dates, labels and places. Rows are those of `Merged.distinct`."""

    targets: sparse.csr_array  # each document's label, as a distribution over the cells
    vagueness: Array
    allowed: Callable[[Array], Array]  # for some documents, the share of each cell that is right
    characters: ShingleRules
    sources: list[type[Source]]
    choose_features: Callable[[list[Source]], FeatureSet]
    # A year can be inferred from the years around it, but a class only from its own documents.
    cells_are_classes: bool
    importance: Array | None = None  # how much each document counts, if not all alike
    smoothing: Array | None = None
    unlabelled: Sequence[str] = ()  # in a shuffled order
    # For each of the user's documents, its text with the editor's restorations.
    restored: list[str] | None = None


@dataclass(frozen=True)
class HeldOut:
    """Entries of the sample, with the evidence that the other folds give about each."""

    rows: Array
    weights: Array
    folds: Array
    evidence: Evidence
    answers: Answers  # from networks that were trained without the entry
    # If cells are classes, the curves of `WordingRidge` with each entry's whole class held out.
    as_strangers: Array | None = None


def train_ensemble(
    merged: Merged, texts: list[str], covariates: Covariates | None, task: Task, options: Options
) -> tuple[Ensemble, ThreeWays[HeldOut]]:
    """`texts` and `covariates` have a row for each of the user's documents."""
    check_choice("method", options.method, ("auto", "exact", "lsh"))
    sample, holdouts = _index(merged, texts, covariates, task, options)
    corpus, unlabelled, texts = sample.corpus, sample.unlabelled_neighbors, sample.texts.texts
    learnt, as_strangers = _learn_sources(sample, holdouts, task)
    del sample  # Its matrix of similarities is large.

    def gather(way: int) -> Evidence:
        return _gather(corpus, [(source, each[way]) for source, each in learnt], holdouts[way])

    sources = [source for source, _ in learnt]
    evidence = ThreeWays(*map_ordered(gather, range(len(holdouts)), options.n_jobs))

    features = task.choose_features(sources)
    training = _training_set(merged, corpus, holdouts, evidence, features, task, options)
    network, pooled = PoolingNetwork.learn(
        training, features.starting_weights(evidence.with_work), options.n_jobs
    )
    familiarity = learn_familiarity(
        corpus, texts, evidence.with_work.profiles, holdouts.with_work.weights, options.n_jobs
    )
    ensemble = Ensemble(
        corpus,
        merged.entry_documents,
        merged.document_entries,
        sources,
        features,
        network,
        familiarity,
    )

    def held_out(holdout: Holdout, found: Evidence, part: tuple[int, int]) -> HeldOut:
        rows, own = holdout.rows, slice(*part)
        log_prior = training.inputs.log_prior[own]
        answers = ensemble.answers_from(found, pooled[own], log_prior, unlabelled[rows])
        return HeldOut(rows, holdout.weights, holdout.folds, found, answers, as_strangers)

    parts = pairwise(np.cumsum([0, *map(len, evidence)]))
    return ensemble, ThreeWays(*map(held_out, holdouts, evidence, parts))


def _index(
    merged: Merged, texts: list[str], covariates: Covariates | None, task: Task, options: Options
) -> tuple[Sample, ThreeWays[Holdout]]:
    rows, means = merged.first_documents, merged.means
    covariates = (covariates or Covariates.read(None, len(texts))).take(rows)
    texts = [texts[row] for row in rows]
    n_sample = sample_size(texts)
    if task.restored is not None:
        # Restorations are good evidence, but the sample must be tested as a new text would be. An
        # entry of several documents has no one restoration.
        is_single = np.bincount(merged.entry_of) == 1
        for entry in n_sample + np.flatnonzero(is_single[n_sample:]):
            texts[entry] = task.restored[rows[entry]]
    corpus, groups = IndexedCorpus.build(
        texts,
        n_sample,
        means @ task.targets,
        means @ task.vagueness,
        merged,
        task.characters,
        options,
    )
    corpus.unlabelled = Unlabelled.index(
        list(task.unlabelled), corpus.wording.characters.rules, options.n_jobs, options.progress
    )
    importance = np.ones(len(texts)) if task.importance is None else means @ task.importance
    similarities, holdouts = compare_sample(corpus, groups, importance, options)
    similarities.flags.writeable = False
    unlabelled = corpus.nearest_unlabelled(texts[: corpus.n_sample], options.n_jobs)
    documents = Texts(corpus, texts, covariates)
    return Sample(documents, similarities, unlabelled, task.smoothing, options), holdouts


def _learn_sources(
    sample: Sample, holdouts: ThreeWays[Holdout], task: Task
) -> tuple[list[tuple[Source, ThreeWays[Array]]], Array | None]:
    corpus, n_jobs, as_strangers = sample.corpus, sample.options.n_jobs, None

    def learn(kind: type[Source]) -> tuple[Source, ThreeWays[Array]] | None:
        """Only the curves are kept, so each source's large matrices are freed before the next."""
        nonlocal as_strangers
        if (learnt := kind.learn(sample)) is None:
            return None
        source, out_of_fold = learnt
        if task.cells_are_classes and kind is WordingRidge:
            classes = corpus.targets.items[corpus.targets.offsets[:-1]]
            as_strangers = out_of_fold(replace(holdouts.with_group, folds=classes))
        return source, ThreeWays(*map_ordered(out_of_fold, holdouts, n_jobs))

    return list(filter(None, map(learn, task.sources))), as_strangers


def _gather(
    corpus: IndexedCorpus, curves: list[tuple[Source, Array]], holdout: Holdout
) -> Evidence:
    rows, folds = holdout.rows, holdout.folds
    # The prior leaves the fold out too. If it did not, the gap between it and the curves would
    # show the network where the missing documents lie.
    members = sparse.csr_array((np.ones(len(folds)), (folds, np.arange(len(folds)))))
    fold_totals = (members @ corpus.targets.matrix)[folds[rows]].toarray()
    return Evidence.gather(
        corpus,
        curves,
        totals=np.maximum(corpus.totals - fold_totals, 0),
        neighbors=holdout.neighbors,
        words=corpus.known_outside_folds(corpus.comparer.documents, rows, folds, folds[rows]),
    )


def _training_set(
    merged: Merged,
    corpus: IndexedCorpus,
    holdouts: ThreeWays[Holdout],
    evidence: ThreeWays[Evidence],
    features: FeatureSet,
    task: Task,
    options: Options,
) -> TrainingSet:
    rows = np.concatenate([each.rows for each in holdouts])
    pieces = [
        each[start : start + ROWS_AT_ONCE]
        for each in evidence
        for start in range(0, len(each), ROWS_AT_ONCE)
    ]
    inputs = NetworkInput.of_pieces(features.compute, pieces, options.n_jobs)
    sampled = np.flatnonzero(merged.entry_of < corpus.n_sample)
    allowed = merged.means[rows][:, : len(sampled)] @ task.allowed(sampled)
    weights = np.concatenate([each.weights for each in holdouts])
    weights *= ~np.concatenate([each.lacking for each in evidence])
    if task.cells_are_classes:
        # A document whose whole class was held out with it could not have been attributed.
        prior = np.vstack([each.prior for each in evidence])
        weights *= (prior * allowed).any(axis=1)
    return TrainingSet(inputs, allowed, weights, corpus.works[rows])
