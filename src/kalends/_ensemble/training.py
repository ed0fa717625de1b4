"""Train an ensemble, and keep its answers for the held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.checks import check_choice
from .._base.parallel import map_ordered
from .._results.covariates import Covariates
from .._text.rules import ShingleRules
from .corpus import IndexedCorpus, Options
from .ensemble import Ensemble, prior_where_lacking
from .evidence import Evidence
from .features import FeatureSet
from .holdouts import Holdout, ThreeWays, plan_holdouts
from .merging import Merged
from .network import NetworkInput, PoolingNetwork, TrainingSet
from .sources import Sample, Source, Texts, WordingRidge
from .unlabelled import Unlabelled

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Task:
    """All that differs between learning dates and learning labels. Rows are `Merged.examples`."""

    targets: sparse.csr_array  # each example's label, as a distribution over the cells
    vagueness: Array
    allowed: Callable[[Array], Array]  # for some examples, the share of each cell that is right
    characters: ShingleRules
    sources: list[type[Source]]
    choose_features: Callable[[list[Source]], FeatureSet]
    # A year can be inferred from the years around it, but a class only from its own documents.
    cells_are_classes: bool
    importance: Array | None = None  # how much each example counts, if not all alike
    smoothing: Array | None = None
    unlabelled: Sequence[str] = ()  # in a shuffled order


@dataclass(frozen=True)
class HeldOut:
    """Entries of the sample, with the evidence that the other folds give about each."""

    rows: Array
    weights: Array
    folds: Array
    evidence: Evidence
    # If cells are classes, the curves of `WordingRidge` with each entry's whole class held out.
    as_strangers: Array | None = None


def train_ensemble(
    merged: Merged, texts: list[str], covariates: Covariates | None, task: Task, options: Options
) -> tuple[Ensemble, ThreeWays[HeldOut], ThreeWays[Array]]:
    """The ensemble, the entries that were held out, and their cells' probabilities.

    `texts` and `covariates` have a row for each of the user's documents.
    """
    check_choice("method", options.method, ("auto", "exact", "lsh"))
    corpus, sources, held_out = _learn_sources(merged, texts, covariates, task, options)
    features = task.choose_features(sources)

    training = _training_set(merged, corpus, held_out, features, task, options)
    network, probabilities = PoolingNetwork.learn(
        training, features.starting_weights, options.n_jobs
    )

    lacking = np.concatenate([each.evidence.lacking for each in held_out])
    probabilities = prior_where_lacking(probabilities, training.inputs, lacking)
    *starts, _ = np.cumsum([len(each.rows) for each in held_out])
    ensemble = Ensemble(
        corpus, merged.citations, merged.document_entries, sources, features, network
    )
    return ensemble, held_out, ThreeWays(*np.split(probabilities, starts))


def _learn_sources(
    merged: Merged, texts: list[str], covariates: Covariates | None, task: Task, options: Options
) -> tuple[IndexedCorpus, list[Source], ThreeWays[HeldOut]]:
    entries, means = merged.entries, merged.means
    covariates = (covariates or Covariates.read(None, len(texts))).take(entries)
    texts = [texts[row] for row in entries]
    corpus, comparison = IndexedCorpus.build(
        texts, means @ task.targets, means @ task.vagueness, merged.groups, task.characters, options
    )
    corpus.unlabelled = Unlabelled.index(
        list(task.unlabelled), corpus.wording.characters.rules, options.n_jobs, options.progress
    )
    sample = Sample(
        Texts(corpus, texts, covariates),
        comparison.similarities,
        smoothing=task.smoothing,
        options=options,
    )
    importance = np.ones(len(texts)) if task.importance is None else means @ task.importance
    holdouts = plan_holdouts(corpus, comparison, importance)

    as_strangers = None

    def learn(kind: type[Source]) -> tuple[Source, ThreeWays[Array]] | None:
        """Only the curves are kept, so each source's large matrices are freed before the next."""
        nonlocal as_strangers
        if (learnt := kind.learn(sample)) is None:
            return None
        source, out_of_fold = learnt
        if task.cells_are_classes and kind is WordingRidge:
            classes = corpus.targets.items[corpus.targets.offsets[:-1]]
            as_strangers = out_of_fold(replace(holdouts.with_group, folds=classes))
        with blas_threads(1):
            return source, ThreeWays(*map_ordered(out_of_fold, holdouts, options.n_jobs))

    learnt = list(filter(None, map(learn, task.sources)))

    def hold_out(way: int) -> HeldOut:
        curves = [(source, each[way]) for source, each in learnt]
        return replace(_hold_out(corpus, curves, holdouts[way]), as_strangers=as_strangers)

    held_out = map_ordered(hold_out, range(len(holdouts)), options.n_jobs)
    return corpus, [source for source, _ in learnt], ThreeWays(*held_out)


def _hold_out(
    corpus: IndexedCorpus, curves: list[tuple[Source, Array]], holdout: Holdout
) -> HeldOut:
    rows, folds = holdout.rows, holdout.folds
    # The prior leaves the fold out too. If it did not, the gap between it and the curves would
    # show the network where the missing documents lie.
    members = sparse.csr_array((np.ones(len(folds)), (folds, np.arange(len(folds)))))
    fold_totals = (members @ corpus.targets.matrix)[folds[rows]].toarray()
    evidence = Evidence.gather(
        corpus,
        curves,
        totals=np.maximum(corpus.totals - fold_totals, 0),
        neighbors=holdout.neighbors,
        words=corpus.known_outside_folds(corpus.comparer.documents, rows, folds, folds[rows]),
    )
    return HeldOut(rows, holdout.weights, folds, evidence)


def _training_set(
    merged: Merged,
    corpus: IndexedCorpus,
    held_out: ThreeWays[HeldOut],
    features: FeatureSet,
    task: Task,
    options: Options,
) -> TrainingSet:
    rows = np.concatenate([each.rows for each in held_out])
    pieces = [
        each.evidence[start : start + ROWS_AT_ONCE]
        for each in held_out
        for start in range(0, len(each.rows), ROWS_AT_ONCE)
    ]
    with blas_threads(1):
        inputs = NetworkInput.of_pieces(features.compute, pieces, options.n_jobs)
    examples = np.flatnonzero(merged.entry_of < corpus.n_sample)
    allowed = merged.means[rows][:, : len(examples)] @ task.allowed(examples)
    weights = np.concatenate([each.weights * ~each.evidence.lacking for each in held_out])
    if task.cells_are_classes:
        # A document whose whole class was held out with it could not have been attributed.
        prior = np.vstack([each.evidence.prior for each in held_out])
        weights *= (prior * allowed).any(axis=1)
    return TrainingSet(inputs, allowed, weights, corpus.copies[rows])
