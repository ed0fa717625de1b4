"""Train the two halves of `Attributor`, one on wording and one on style, and test them together."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._ensemble.corpus import Options
from .._ensemble.ensemble import Ensemble, support
from .._ensemble.merging import Merged
from .._ensemble.training import HeldOut, Task, train_ensemble
from .._results.documents import LabelledDocuments
from .._results.validations import LabelValidation
from .._scoring.copies import group_of_first_copy
from .._scoring.validation import validate_labels
from .._storage import Stored
from .._text.rules import word_rules
from .blend import Blend
from .features import LabelFeatures
from .sources import LABEL_SOURCES
from .strangers import WordingStrangers
from .style.calibration import StyleCalibration
from .style.learning import HeldOutScores, StyleLearner
from .style.pieces import text_lengths
from .style.trials import TrialMaker, join_scraps, units_of

# These character shingles keep letter case and spelling, which tell writers and places apart.
SPELLING = replace(word_rules(order=4, unit="char"), lowercase=False, fold="typography")


@dataclass(frozen=True)
class HeldOutLabels(Stored, stored_as="held_out_labels"):
    rows: Array
    probabilities: Array
    weights: Array

    def validation(self, documents: LabelledDocuments) -> LabelValidation | None:
        if not self.weights.any():
            return None
        return validate_labels(documents, self.rows, self.probabilities, self.weights)


class Test(NamedTuple):
    """The sample's entries, each held out with its work by both halves."""

    works: Array  # a number for each example
    wording: HeldOut
    by_wording: Array  # probabilities
    style: HeldOutScores


@dataclass(frozen=True)
class LabelTraining:
    documents: LabelledDocuments
    merged: Merged
    lengths: Array  # of each example, in characters
    ensemble: Ensemble
    learner: StyleLearner
    calibration: StyleCalibration
    with_copies: Test
    with_group: Test | None

    @classmethod
    def run(cls, documents: LabelledDocuments, ranks: Array | None, options: Options) -> Self:
        merged = Merged.of(documents, documents.texts, documents.codes)
        codes = documents.codes[merged.examples]
        ensemble, held_out = train_ensemble(
            merged, documents.texts, None, _task(merged, codes, ranks), options
        )
        texts = [documents.texts[row] for row in merged.examples]
        copies, with_group = ensemble.corpus.works, None
        works = copies if merged.groups is None else group_of_first_copy(merged.groups, copies)
        lengths = text_lengths(texts)

        def example_works(entry_works: Array) -> Array:
            return join_scraps(entry_works[merged.entry_of], codes, lengths)

        learner = StyleLearner.learn(
            texts, codes, example_works(works), merged.copies[merged.entry_of], options.n_jobs
        )

        def test(entry_works: Array, wording: HeldOut, by_wording: Array) -> Test:
            works = example_works(entry_works)
            return Test(works, wording, by_wording, learner.without_works(works))

        with_copies = test(copies, held_out.with_work, held_out.with_work.answers.probabilities)
        if merged.groups is not None:
            with_group = test(works, held_out.with_group, held_out.with_group.answers.probabilities)
        # A text in question is seldom part of a known work, so the stricter test calibrates.
        strict = with_group or with_copies
        calibration = StyleCalibration.learn(TrialMaker.of(learner, strict.style, strict.works))
        return cls(
            documents, merged, lengths, ensemble, learner, calibration, with_copies, with_group
        )

    @property
    def strict(self) -> Test:
        return self.with_group or self.with_copies

    def blend(self) -> Blend:
        test, codes, entry_of = self.strict, self.learner.codes, self.merged.entry_of
        work_words = np.bincount(units_of(test.works, codes), test.style.documents.n_words)
        blend = Blend.starting(self.lengths, float(np.median(work_words[work_words > 0])))
        rows, weights = self._measured_examples()
        # The texts that gave pieces stand for all those of their labels.
        read = np.isin(rows, self.learner.owners)
        totals, read_totals = (np.bincount(codes[rows], weights * each) for each in (1, read))
        rows, weights = rows[read], weights[read]
        weights *= totals[codes[rows]] / read_totals[codes[rows]]
        style_odds = self.calibration.log_odds(test.style.documents.take(rows))
        return blend.fitted(style_odds, test.by_wording[entry_of[rows]], codes[rows], weights)

    def strangers(self) -> WordingStrangers:
        rows, weights = self._measured_examples()
        tested, entries = self.strict.wording, self.merged.entry_of[rows]
        assert tested.as_strangers is not None
        return WordingStrangers.learn(
            support(tested.evidence)[entries],
            tested.as_strangers.max(axis=1)[entries],
            self.lengths[rows],
            self.learner.codes[rows],
            weights,
        )

    def _measured_examples(self) -> tuple[Array, Array]:
        """The examples that were tested against another work of their label, and their weights."""
        test, codes, entry_of = self.strict, self.learner.codes, self.merged.entry_of
        usable = np.flatnonzero((test.wording.weights > 0) & ~test.wording.evidence.lacking)
        rows = np.flatnonzero(np.isin(entry_of, usable) & test.style.measured[codes])
        units = units_of(test.works, codes)[rows]
        # The documents of one work err together, so they count for less than their number.
        return rows, np.bincount(units)[units] ** -0.5

    def held_out(self, test: Test, blend: Blend) -> HeldOutLabels:
        """A label's only work is left out, since it could never be attributed."""
        merged, lacking = self.merged, test.wording.evidence.lacking
        rows, entries, weights = merged.documents_among(test.wording.rows, test.wording.weights)
        kept = test.style.measured[self.documents.codes[rows]]
        rows, entries, weights = rows[kept], entries[kept], weights[kept]
        examples, by_wording = merged.example_of[rows], test.by_wording[entries]
        lengths, style_odds = self.lengths[examples], np.zeros_like(by_wording)
        counts = blend.weights(lengths)[0] > 0
        scores = self.learner.scores_of(test.style, examples[counts])
        style_odds[counts] = self.calibration.log_odds(scores)
        found = blend.probabilities(style_odds, by_wording, lengths)
        found[lacking[entries]] = by_wording[lacking[entries]]
        return HeldOutLabels(rows, found, weights)


def _task(merged: Merged, codes: Array, ranks: Array | None) -> Task:
    targets = sparse.csr_array((np.ones(len(codes), np.float32), (np.arange(len(codes)), codes)))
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
