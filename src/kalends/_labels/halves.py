"""Train the two halves of `Attributor`, one on wording and one on style, and test them together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._ensemble.ensemble import Answers, Ensemble
from .._ensemble.indexed_corpus import Options
from .._ensemble.merging import Merged
from .._ensemble.training import HeldOut, Task, train_ensemble
from .._results.documents import LabelledDocuments
from .._results.validations import LabelValidation
from .._scoring.copies import group_of_first_copy
from .._scoring.validation import validate_labels
from .._storage import Stored
from .._text.shingle_rules import word_rules
from .blend import Blend
from .label_features import LabelFeatures
from .label_model import LabelModel
from .sources import LABEL_SOURCES
from .style.habits import HabitTable
from .style.pieces import text_lengths
from .style.scorer import Reading
from .style.style_learner import StyleLearner
from .style.style_test import StyleTest
from .style.trials import Trials, Works
from .verifier import Judged, Verifier

# These character shingles keep letter case and spelling, which tell writers and places apart.
SPELLING = replace(word_rules(order=4, unit="char"), lowercase=False, fold="typography")
# A label is tested if its further works are at least this share of what a full test needs.
LEAST_TESTABLE = 0.25
# A trial stands for its whole document if their lengths differ by less than this factor. Other
# trials lack the evidence of wording, so they count only where that has less than this share.
WHOLE, SLIGHT_SHARE = 1.5, 0.25


@dataclass(frozen=True)
class HeldOutLabels(Stored, stored_as="held_out_labels"):
    rows: Array
    probabilities: Array
    weights: Array

    def validation(self, documents: LabelledDocuments) -> LabelValidation | None:
        if not self.weights.any():
            return None
        return validate_labels(documents, self.rows, self.probabilities, self.weights)

    def keeping(self, rows: Array, codes: Array, works: Array) -> "HeldOutLabels":
        """The same answers for some documents, which have these `works`, among their labels."""
        n_works = count_distinct(works, codes[rows], codes.max() + 1)
        stays = np.isin(self.rows, rows) & (n_works[codes[self.rows]] > 1)
        found = self.probabilities[stays][:, np.unique(codes[rows])]
        found /= found.sum(axis=1, keepdims=True)
        return HeldOutLabels(rows.searchsorted(self.rows[stays]), found, self.weights[stays])


class Test(NamedTuple):
    """The sample's documents whose labels have other works, each held out by both halves."""

    style: StyleTest
    wording: HeldOut
    rows: Array
    reading: Reading


class Trained(NamedTuple):
    ensemble: Ensemble
    model: LabelModel
    habits: HabitTable
    with_work: HeldOutLabels
    with_group: HeldOutLabels | None


def train(documents: LabelledDocuments, ranks: Array | None, options: Options) -> Trained:
    merged = Merged.of(documents, documents.texts, documents.codes)
    codes, entry_of = documents.codes[merged.distinct], merged.entry_of
    ensemble, held_out = train_ensemble(
        merged, documents.texts, None, _task(merged, codes, ranks), options
    )
    texts, corpus = [documents.texts[row] for row in merged.distinct], ensemble.corpus
    lengths = text_lengths(texts)
    learner = StyleLearner.learn(texts, codes, merged.copies[entry_of], options.n_jobs)

    def test(entry_works: Array, wording: HeldOut) -> Test:
        style = StyleTest.of(
            learner, Works.of(entry_works[entry_of], codes, lengths), options.n_jobs
        )
        rows = np.flatnonzero((entry_of < len(wording.rows)) & (style.works.folds >= 0))
        return Test(style, wording, rows, style.read(texts, rows))

    tests = [test(corpus.works, held_out.with_work)]
    if merged.groups is not None:
        groups = group_of_first_copy(merged.groups, corpus.works)
        tests.append(test(groups, held_out.with_group))
    # A text in question is seldom part of a known work, so the stricter test calibrates.
    model = _calibrate(tests[-1], codes, entry_of, lengths)
    with_work, *with_group = (_held_out(each, model, merged, codes, lengths) for each in tests)
    return Trained(ensemble, model, learner.habits, with_work, next(iter(with_group), None))


def _calibrate(test: Test, codes: Array, entry_of: Array, lengths: Array) -> LabelModel:
    works, answers, learner = test.style.works, test.wording.answers, test.style.learner
    scorer, calibration, known, strangers = test.style.calibrate()
    as_strangers = _as_strangers(test.wording)
    word_size = text_lengths(learner.pieces.texts).sum() / learner.n_words.sum().clip(1)

    sizes = np.bincount(works.of_texts)[works.of_texts]
    n_works = np.bincount(codes, 1 / sizes)
    # The length of the work that a typical word stands in. A median would jump from books to notes.
    work_lengths = np.bincount(works.of_texts, lengths)
    work_words = np.exp(np.average(np.log(work_lengths), weights=work_lengths)) / word_size
    blend = Blend.starting(lengths, work_words, n_works)
    usable = ((test.wording.weights > 0) & ~answers.lacking)[entry_of[test.rows]]
    rows, style_odds = test.rows[usable], calibration.label_odds(test.reading)[usable]
    own = answers.take(entry_of[rows])
    # The documents of one work err together, so they count for less than their number.
    weights = sizes[rows] ** -0.5 * works.testable[codes[rows]]
    blend = blend.fitted(style_odds, own.probabilities, codes[rows], weights, works.testable)
    blend = blend.with_strangers(
        own.support, as_strangers.support[entry_of[rows]], lengths[rows], len(set(codes[rows]))
    )
    untested = Verifier(calibration.standards, works.testable)
    model = LabelModel(scorer, learner.known, calibration, blend, untested)

    def judge(trials: Trials, wording: Answers) -> tuple[Trials, Judged]:
        own_lengths, entries = trials.reading.n_words * word_size, entry_of[trials.texts]
        is_whole = np.abs(np.log(own_lengths / lengths[trials.texts])) < np.log(WHOLE)
        is_whole &= entries < len(wording.support)
        found = wording.take(entries * is_whole)
        # At a length of 0, wording has no weight.
        judged = model.judge(
            trials.reading,
            found._replace(
                familiarity=found.familiarity * is_whole, lacking=found.lacking & is_whole
            ),
            lengths[trials.texts] * is_whole,
            trials.learnt_words,
        )
        counts = is_whole | (blend.known_shares(own_lengths) < SLIGHT_SHARE)
        # A look-alike needs another label to stand out from.
        kept = np.flatnonzero(counts & ((trials.learnt_words > 0).sum(axis=1) > 1))
        return trials.take(kept), judged.take(kept)

    # The trials are shared evenly among the labels, but most texts will have the common ones.
    commonness = np.sqrt(n_works / calibration.standards.n_works.clip(1))
    known = known._replace(weights=known.weights * commonness[known.codes])
    known = known.take(works.testable[known.codes] >= LEAST_TESTABLE)
    verifier = model.verifier.tested(*judge(known, answers), *judge(strangers, as_strangers))
    return replace(model, verifier=verifier)


def _as_strangers(wording: HeldOut) -> Answers:
    """Only the ridge is tried without whole labels, so its choice is taken to be certain."""
    curves = wording.as_strangers
    assert curves is not None
    support = curves.max(axis=1)
    return wording.answers._replace(
        probabilities=1.0 * (curves == support[:, None]), support=support
    )


def _held_out(
    test: Test, model: LabelModel, merged: Merged, codes: Array, lengths: Array
) -> HeldOutLabels:
    """A label's only work is left out, since it could never be attributed."""
    rows, _, weights = merged.documents_among(test.wording.rows, test.wording.weights)
    kept = test.style.works.testable[codes[merged.distinct_of[rows]]] >= LEAST_TESTABLE
    distinct = merged.distinct_of[rows[kept]]
    reading = test.reading.take(test.rows.searchsorted(distinct))
    wording = test.wording.answers.take(merged.entry_of[distinct])
    judged = model.judge(reading, wording, lengths[distinct])
    return HeldOutLabels(rows[kept], judged.probabilities, weights[kept])


def count_distinct(numbers: Array, codes: Array, n_labels: int) -> Array:
    """How many different numbers each label's documents have."""
    return np.bincount(np.unique([codes, numbers], axis=1)[0], minlength=n_labels)


def label_targets(codes: Array, n_labels: int) -> sparse.csr_array:
    return sparse.eye_array(n_labels, dtype=np.float32, format="csr")[codes]


def _task(merged: Merged, codes: Array, ranks: Array | None) -> Task:
    targets = label_targets(codes, codes.max() + 1)
    sizes = (merged.means @ targets).sum(axis=0)
    return Task(
        targets=targets,
        vagueness=np.zeros(len(codes)),
        allowed=lambda rows: targets[rows].toarray(),
        characters=SPELLING,
        sources=LABEL_SOURCES,
        choose_features=lambda sources: LabelFeatures.choose(sources, sizes, ranks),
        cells_are_classes=True,
    )
