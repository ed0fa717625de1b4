"""Train an ensemble, and keep its answers for the held-out documents."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.checks import check_choice
from .._base.parallel import map_ordered
from .._text.rules import ShingleRules
from .corpus import IndexedCorpus, Options
from .ensemble import Ensemble, prior_where_lacking
from .evidence import Evidence
from .features import FeatureSet
from .holdouts import Holdout, ThreeWays, plan_holdouts
from .network import NetworkInput, PoolingNetwork, TrainingSet
from .sources import ROWS_AT_ONCE, OutOfFold, Sample, Source


@dataclass(frozen=True)
class Task:
    """All that differs between learning dates and learning labels."""

    targets: sparse.csr_array  # each document's label, as a distribution over the cells
    vagueness: Array
    allowed: Callable[[Array], Array]  # for some documents, the share of each cell that is right
    characters: ShingleRules
    sources: list[type[Source]]
    choose_features: Callable[[list[Source]], FeatureSet]
    # A year can be inferred from the years around it, but a class only from its own documents.
    cells_are_classes: bool


@dataclass(frozen=True)
class HeldOut:
    """Documents of the sample, with the evidence that the other folds give about each."""

    rows: Array
    weights: Array
    evidence: Evidence


def train_ensemble(
    texts: list[str], groups: Array | None, task: Task, options: Options
) -> tuple[Ensemble, ThreeWays[HeldOut], ThreeWays[Array]]:
    """The ensemble, the documents that were held out, and their cells' probabilities."""
    check_choice("method", options.method, ("auto", "exact", "lsh"))
    corpus, sources, held_out = _learn_sources(texts, groups, task, options)
    features = task.choose_features(sources)

    training = _training_set(corpus, held_out, features, task, options)
    network, probabilities = PoolingNetwork.learn(
        training, features.starting_weights, options.n_jobs
    )

    lacking = np.concatenate([each.evidence.lacking for each in held_out])
    probabilities = prior_where_lacking(probabilities, training.inputs, lacking)
    *starts, _ = np.cumsum([len(each.rows) for each in held_out])
    ensemble = Ensemble(corpus, sources, features, network)
    return ensemble, held_out, ThreeWays(*np.split(probabilities, starts))


def _learn_sources(
    texts: list[str], groups: Array | None, task: Task, options: Options
) -> tuple[IndexedCorpus, list[Source], ThreeWays[HeldOut]]:
    corpus, comparison = IndexedCorpus.build(
        texts, task.targets, task.vagueness, groups, task.characters, options
    )
    sample = Sample(
        corpus,
        texts=[texts[row] for row in corpus.sample],
        similarities=comparison.similarities,
        neighbors=comparison.neighbors,
        targets=task.targets[corpus.sample].toarray(),
        options=options,
    )
    learnt = [kind.learn(sample) for kind in task.sources if kind.applies_to(corpus)]
    sources, out_of_fold = [source for source, _ in learnt], [curves for _, curves in learnt]
    with blas_threads(1):
        holdouts = plan_holdouts(corpus, comparison)
        held_out = ThreeWays(*(_hold_out(corpus, sources, out_of_fold, each) for each in holdouts))
    return corpus, sources, held_out


def _hold_out(
    corpus: IndexedCorpus, sources: list[Source], out_of_fold: list[OutOfFold], holdout: Holdout
) -> HeldOut:
    rows, folds, documents = corpus.sample[holdout.places], holdout.folds, corpus.comparer.documents
    # The prior leaves the fold out too. If it did not, the gap between it and the curves would
    # show the network where the missing documents lie.
    members = sparse.csr_array((np.ones(len(folds)), (folds, np.arange(len(folds)))))
    fold_totals = (members @ corpus.targets.matrix)[folds[rows]].toarray()
    evidence = Evidence.gather(
        sources,
        [curves(holdout) for curves in out_of_fold],
        totals=np.maximum(corpus.totals - fold_totals, 0),
        neighbors=holdout.neighbors,
        n_words=documents.n_words[rows],
        lacking=corpus.lacks_evidence(documents.n_words[rows], documents.n_known[rows]),
    )
    return HeldOut(rows, holdout.weights, evidence)


def _training_set(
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
        inputs = NetworkInput.join(map_ordered(features.compute, pieces, options.n_jobs), len(rows))
    allowed = task.allowed(rows)
    weights = np.concatenate([each.weights * ~each.evidence.lacking for each in held_out])
    if task.cells_are_classes:
        # A document whose whole class was held out with it could not have been attributed.
        prior = np.vstack([each.evidence.prior for each in held_out])
        weights *= (prior * allowed).any(axis=1)
    return TrainingSet(inputs, allowed, weights, corpus.copies[rows])
