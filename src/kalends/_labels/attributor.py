"""The most accurate estimator of labels."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from .._base.arguments import check_count
from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.types import Label, Labels, Texts
from .._contract.document_estimator import N_PARALLELS, Omitted
from .._contract.labels import Attribution, LabelEstimator
from .._contract.passages import PassageRules
from .._ensemble.ensemble import Answers
from .._ensemble.indexed_corpus import Options
from .._results.documents import LabelledDocuments
from .._results.explanations import Habit, Phrase
from .._results.verification import ClaimRates, Verification
from .._text.notation import NotationChoice
from .fit import NO_WITNESS, AttributorFit
from .halves import LEAST_TESTABLE, train
from .style.pieces import text_lengths
from .style.scorer import Reading
from .verifier import Judged, claimed_codes, verdicts

Order: TypeAlias = Literal["auto"] | bool | Sequence[Label] | Array

MAX_CLASSES = 2000


class Attributor(LabelEstimator[AttributorFit], stored_as="Attributor"):
    """Give texts an author, a place, a grade or any other label, with probabilities and evidence.

    It has the methods and attributes of `LabelEstimator`. Documents may be whole books. If they
    are chapters or passages, name their works as `groups`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" compares
        it with 36,000, and with the best of any others by the rare shingles that they share.
    n_jobs : int or None
        Threads. None uses every available core.
    ordered : "auto", bool or sequence
        The labels from lowest to highest, True for their sorted order, or False for none.
        "auto" takes numbers as ordered. The order is used only as far as it is found to help.
    notation
        As in `Dater`.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    single_work_labels_ : ndarray
        The labels that have only one work: one group if there are groups, or else one of
        `documents_.works`. A few short notes beside a book do not count. No test can show how well
        another work of theirs would be attributed.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        ordered: Order = "auto",
        notation: NotationChoice = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.ordered = ordered
        self.notation = notation
        self.progress = progress

    def verify(self, texts: Texts, labels: Label | Labels, *, restored: bool = False) -> Array:
        """The probability that each text has the label that is claimed for it.

        Before the text is read, the claim is taken to be as likely as not. If it is false, the
        text is by a stranger who looks like the claimed label (two chances in five) or has another
        of the known labels. `verdicts` turns the probabilities into answers.

        Parameters
        ----------
        texts : sequence of str
            The texts in question.
        labels : label or array-like
            One of `classes_` for all the texts, or one for each.
        restored
            As in `estimate`.
        """
        return self._verification(self._wording(texts, restored), labels, False).probability

    def verification(
        self, texts: Texts, labels: Label | Labels, *, restored: bool = False
    ) -> Verification:
        """`verify` with its verdicts, their reasons and the texts' estimates, from one pass.

        Parameters
        ----------
        texts, labels, restored
            As in `verify`.
        """
        return self._verification(self._wording(texts, restored), labels, omitting=True)

    def _verification(self, texts: list[str], labels: Any, omitting: bool) -> Verification:
        codes = self._fitted.columns[claimed_codes(labels, self.classes_, len(texts))]
        found, judged = self._judge(texts, N_PARALLELS, omitting)
        verifier = self._fitted.model.verifier
        # A text in another language is unlike all the authors, yet any of them may have written it.
        lacking = found.findings.no_evidence
        probabilities = np.where(lacking, 0.5, verifier.probabilities(judged, codes))
        answers = verdicts(probabilities)
        return Verification(
            claim=self._fitted.labels[codes],
            probability=probabilities,
            verdict=answers,
            reason=verifier.reasons(codes, answers, lacking),
            n_impostors=verifier.standards.n_impostors[codes].astype(float),
            n_words=judged.n_words.astype(np.int64),
            estimates=self._estimates(found),
        )

    def claim_rates(self, n_words: int) -> ClaimRates:
        """How often `verify` confirmed false and true claims about held-out texts of this corpus.

        Parameters
        ----------
        n_words : int
            The length of the text in question.
        """
        return self._fitted.model.verifier.rates(check_count("n_words", n_words, least=0))

    @property
    def single_work_labels_(self) -> Array:
        fit = self._fitted
        return self.classes_[fit.model.verifier.testable[fit.columns] < LEAST_TESTABLE]

    @blas_threads(1)
    def _learn(self, documents: LabelledDocuments) -> AttributorFit:
        classes = documents.classes
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"There are {len(classes):,} labels; the limit is {MAX_CLASSES:,}.")
        trained = train(documents._surviving(), _ranks(classes, self.ordered), self._options)
        return AttributorFit(
            documents=documents,
            passages=PassageRules(),
            cv=trained.with_work.validation(documents),
            group_cv=trained.with_group.validation(documents) if trained.with_group else None,
            ensemble=trained.ensemble,
            model=trained.model,
            habits=trained.habits,
            held_out=trained.with_work,
            group_held_out=trained.with_group,
            labels=classes,
        )

    def _keeping(self, rows: Array) -> Self:
        if not self._fitted.can_keep(rows):
            return self._fitted_to(rows)
        reduced = copy(self)
        reduced._state = self._fitted.keeping(rows, self._options)
        return reduced

    def _attribute(self, texts: list[str], n_parallels: int, omitting: bool = False) -> Attribution:
        return self._judge(texts, n_parallels, omitting)[0]

    def _judge(
        self, texts: list[str], n_parallels: int, omitting: bool
    ) -> tuple[Attribution, Judged]:
        fit, model, lengths = self._fitted, self._fitted.model, text_lengths(texts)
        answers, rest = fit.ensemble.answer_twice(texts, n_parallels, self._options, None, omitting)
        if rest is None:
            reading, omitted = model.scorer.read(texts, self.n_jobs, self._reading_title), None
        else:
            reading, omitted = self._read_omitting(texts, answers, rest, lengths)
        by_wording, lacking = answers.probabilities, answers.lacking
        judged = model.judge(reading, answers, lengths)
        probabilities, none_odds = judged.probabilities, model.verifier.none_odds(judged)
        none = none_odds / (1 + none_odds)
        none[lacking] = np.where(reading.n_words < fit.foreign_words, 0.5, 1)[lacking]

        def contrast(number: int) -> Array:
            """The likeliest class against the others, each by the root of its probability."""
            rivals = np.sqrt(probabilities[number])
            likeliest = np.arange(len(rivals)) == rivals.argmax()
            return np.where(likeliest, 1, -rivals / max(rivals[~likeliest].sum(), 1e-30))

        findings = fit.ensemble.findings(texts, texts, answers, n_parallels, contrast)
        shares = model.blend.wording_shares(
            model.calibration.label_odds(reading), by_wording, lengths
        )

        def phrases(number: int, n_phrases: int) -> list[tuple[Phrase, Array]]:
            return findings.phrases(number, n_phrases) if shares[number] >= fit.phrase_share else []

        def habits(number: int, n_habits: int) -> list[Habit]:
            tokens = model.scorer.space.rules.read([texts[number]])
            return fit.habits.find(tokens, probabilities[number], fit.labels, n_habits)

        attribution = Attribution(
            probabilities[:, fit.columns],
            none_probability=none,
            none_of_these=lacking | model.verifier.none_of_these(judged),
            findings=replace(findings, phrases=phrases, habits=habits),
            omitted=omitted,
        )
        return attribution, judged

    def _read_omitting(
        self, texts: list[str], answers: Answers, rest: Answers, lengths: Array
    ) -> tuple[Reading, Omitted]:
        """`rest` are the ensemble's answers without each text's nearest document."""
        fit, model = self._fitted, self._fitted.model
        witnesses, learnt_words = fit.nearest_witnesses(answers)
        witnesses[model.blend.weights(lengths)[0] == 0] = NO_WITNESS
        reading, without = model.scorer.read_twice(
            texts,
            self.n_jobs,
            self._reading_title,
            lambda means, rows: model.known.score_changes(means, witnesses[rows]),
        )
        probabilities = model.probabilities(without, rest, lengths, learnt_words)
        return reading, Omitted(probabilities[:, fit.columns], rest.lacking)

    def _attribute_held_out(self) -> tuple[Array, Array]:
        return self._fitted.held_out.rows, self._fitted.held_out.probabilities

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)

    @property
    def _reading_title(self) -> str | None:
        return self._options.title("Reading style")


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
