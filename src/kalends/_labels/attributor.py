"""The most accurate estimator of labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import expit

from .._base.arrays import Array
from .._base.checks import as_texts
from .._base.types import Label, Labels, Texts
from .._contract.estimator import N_PARALLELS
from .._contract.labels import Attribution, LabelEstimator, LabelFit
from .._contract.passages import PassageRules
from .._ensemble.corpus import Options
from .._ensemble.ensemble import Ensemble
from .._results.documents import LabelledDocuments
from .._results.explanations import Habit, Phrase
from .._results.verification import Verification
from .blend import Blend
from .strangers import WordingStrangers
from .style.calibration import StyleCalibration
from .style.habits import HabitTable
from .style.pieces import text_lengths
from .style.scorer import Scorer
from .training import HeldOutLabels, LabelTraining
from .verification import claimed_codes, verdicts, verify_claims

Order: TypeAlias = Literal["auto"] | bool | Sequence[Label] | Array

MAX_CLASSES = 2000


@dataclass(frozen=True)
class AttributorFit(LabelFit, stored_as="attributor_fit"):
    ensemble: Ensemble
    scorer: Scorer
    calibration: StyleCalibration
    blend: Blend
    strangers: WordingStrangers
    habits: HabitTable
    held_out: HeldOutLabels
    measured: Array  # whether each class has two works or more
    # A text that gives no evidence though it has so many words is foreign to the corpus.
    foreign_words: float = 30
    # Phrases explain the evidence of wording, so they are given only where it has this share.
    phrase_share: float = 0.35

    def _check_loaded(self) -> None:
        n_classes = len(self.documents.classes)
        widths = {len(self.measured), len(self.scorer.offsets), len(self.habits.n_words)}
        widths.add(self.ensemble.corpus.targets.width)
        if len(self.documents) != len(self.ensemble.document_entries) or widths != {n_classes}:
            raise ValueError("its documents do not match its index")
        self.scorer.score(["a"], n_jobs=1)


class Attributor(LabelEstimator[AttributorFit], stored_as="Attributor"):
    """Give texts an author, a place, a grade or any other label, with probabilities and evidence.

    It has the methods and attributes of `LabelEstimator`. Documents may be whole books. If they
    are chapters or passages, name their works as `groups`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" takes
        candidates from an index above 300,000 documents.
    n_jobs : int or None
        Threads. None uses every available core.
    ordered : "auto", bool or sequence
        The labels from lowest to highest, True for their sorted order, or False for none.
        "auto" takes numbers as ordered. The order is used only as far as it is found to help.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    single_work_labels_ : ndarray
        The labels that have only one work: one group if there are groups, or else one document
        with its copies. A few short notes beside a book do not count. No test can show how well
        another work of theirs would be attributed.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        ordered: Order = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.ordered = ordered
        self.progress = progress

    def verify(self, texts: Texts, labels: Label | Labels) -> Array:
        """The probability that each text has the label that is claimed for it.

        Before the text is read, the claim is taken to be as likely as not. If it is false, the
        text is as likely to have another of the known labels as to be a stranger's. `verdicts`
        turns the probabilities into answers.

        Parameters
        ----------
        texts : sequence of str
            The texts in question.
        labels : label or array-like
            One of `classes_` for all the texts, or one for each.
        """
        return self.verification(texts, labels).probability

    def verification(self, texts: Texts, labels: Label | Labels) -> Verification:
        """`verify` with its verdicts and the texts' estimates, from one pass.

        Parameters
        ----------
        texts, labels
            As in `verify`.
        """
        texts = as_texts(texts)
        codes = claimed_codes(labels, self.classes_, len(texts))
        found, fit = self._attribute(texts, N_PARALLELS), self._fitted
        # The evidence of wording includes the labels' shares of the corpus. A claim must not.
        weights = fit.blend.weights(text_lengths(texts))[1]
        likelihoods = found.probabilities / fit.ensemble.corpus.totals ** weights[:, None]
        probabilities = verify_claims(likelihoods, found.none_probability, codes)
        # A text in another language is unlike all the authors, yet any of them may have written it.
        probabilities = np.where(found.findings.no_evidence, 0.5, probabilities)
        return Verification(
            self.classes_[codes], probabilities, verdicts(probabilities), self._estimates(found)
        )

    @property
    def single_work_labels_(self) -> Array:
        return self.classes_[~self._fitted.measured]

    def _learn(self, documents: LabelledDocuments) -> AttributorFit:
        classes = documents.classes
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"There are {len(classes):,} labels; the limit is {MAX_CLASSES:,}.")
        training = LabelTraining.run(documents, _ranks(classes, self.ordered), self._options)
        blend = training.blend()
        held_out = training.held_out(training.with_copies, blend)
        by_group = training.with_group and training.held_out(training.with_group, blend)
        return AttributorFit(
            held_out=held_out,
            documents=documents,
            passages=PassageRules(),
            cv=held_out.validation(documents),
            group_cv=by_group.validation(documents) if by_group else None,
            ensemble=training.ensemble,
            scorer=training.learner.scorer,
            calibration=training.calibration,
            blend=blend,
            strangers=training.strangers(),
            habits=training.learner.habits,
            measured=training.strict.style.measured,
        )

    def _attribute(self, texts: list[str], n_parallels: int) -> Attribution:
        fit, lengths = self._fitted, text_lengths(texts)
        answers = fit.ensemble.answer(texts, n_parallels, self._options)
        scores, oddness = fit.scorer.score(texts, self.n_jobs, self._options.title("Reading style"))
        style_odds, lacking = fit.calibration.log_odds(scores), answers.lacking
        probabilities = fit.blend.probabilities(style_odds, answers.probabilities, lengths)
        probabilities[lacking] = answers.probabilities[lacking]
        wording_weights = fit.blend.weights(lengths)[1]
        odds = fit.strangers.join(
            fit.calibration.stranger_odds(scores, oddness),
            answers.support,
            lengths,
            wording_weights,
        )
        none = expit(odds.found)
        none[lacking] = np.where(scores.n_words < fit.foreign_words, 0.5, 1)[lacking]

        def contrast(number: int) -> Array:
            """The likeliest class against the others, each by the root of its probability."""
            rivals = np.sqrt(probabilities[number])
            likeliest = np.arange(len(rivals)) == rivals.argmax()
            return np.where(likeliest, 1, -rivals / max(rivals[~likeliest].sum(), 1e-30))

        findings = fit.ensemble.findings(texts, texts, answers, n_parallels, contrast)
        shares = fit.blend.wording_shares(style_odds, answers.probabilities, lengths)

        def phrases(number: int, n_phrases: int) -> list[tuple[Phrase, Array]]:
            return findings.phrases(number, n_phrases) if shares[number] >= fit.phrase_share else []

        def habits(number: int, n_habits: int) -> list[Habit]:
            tokens = fit.scorer.space.rules.read([texts[number]])
            return fit.habits.find(tokens, probabilities[number], self.classes_, n_habits)

        return Attribution(
            probabilities,
            none_probability=none,
            none_of_these=lacking | (odds.found > odds.most_usual.clip(0)),
            findings=replace(findings, phrases=phrases, habits=habits),
        )

    def _attribute_held_out(self) -> tuple[Array, Array]:
        return self._fitted.held_out.rows, self._fitted.held_out.probabilities

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


def _ranks(classes: Array, ordered: Any) -> Array | None:
    """Each class's place in the order, from -1 to 1."""
    if isinstance(ordered, str) and ordered == "auto":
        ordered = classes.dtype.kind in "iuf"
    if isinstance(ordered, bool | np.bool_):
        return np.linspace(-1, 1, len(classes), dtype=np.float32) if ordered else None
    if isinstance(ordered, str) or np.ndim(ordered) != 1:
        raise ValueError(f"ordered must be 'auto', a bool or a list of labels; got {ordered!r}.")
    places = dict(zip(ordered, np.linspace(-1, 1, len(ordered)), strict=True))
    if len(places) < len(ordered):
        raise ValueError("ordered names a label twice.")
    if missing := [label for label in classes.tolist() if label not in places]:
        raise ValueError(f"ordered lacks the label {missing[0]!r}.")
    return np.array([places[label] for label in classes.tolist()], np.float32)
