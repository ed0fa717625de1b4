"""The contract of the estimators of labels."""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from .._base.arguments import as_texts
from .._base.arrays import Array
from .._base.label_arrays import as_categories
from .._base.types import Ids, Labels, Texts
from .._base.year_arrays import check_level
from .._results.documents import LabelledDocuments
from .._results.estimates import LabelEstimates
from .._results.explanations import LabelOutlier
from .._results.rolling import RollingLabels
from .._results.validations import LabelValidation
from .._scoring.error_figures import score_labels
from .._scoring.validation import likeliest, or_commonest
from .document_estimator import (
    N_PARALLELS,
    DocumentEstimator,
    Findings,
    Fit,
    Omitted,
    Outdated,
    as_one_text,
    warn_if_lacking,
)
from .given_texts import GivenTexts, labelled_documents, scored_rows
from .rolling_kinds import label_changes


@dataclass(frozen=True)
class LabelFit(Fit):
    documents: LabelledDocuments
    cv: LabelValidation | None
    group_cv: LabelValidation | None


class Attribution(NamedTuple):
    probabilities: Array
    none_probability: Array
    none_of_these: Array
    findings: Findings
    omitted: Omitted | None = None  # its answers are the labels' probabilities


FitType = TypeVar("FitType", bound=LabelFit)


class LabelEstimator(ClassifierMixin, DocumentEstimator[FitType]):
    """The methods and attributes that `Attributor` and `PaperAttributor` both have.

    Attributes
    ----------
    documents_ : LabelledDocuments
        The documents that it learnt from.
    notation_ : {"leiden", "plain"}
        How it reads brackets.
    classes_ : ndarray
        The labels, sorted.
    cv_ : LabelValidation or None
        Results for labelled documents held out with their copies. `Attributor` leaves out the
        labels that have only one document, and gives None if all have. For `PaperAttributor` it
        is None if holding documents out leaves only one label to learn from.
    group_cv_ : LabelValidation or None
        The same with each document's whole group held out, if there are two groups or more.
    """

    def fit(
        self, texts: Texts, labels: Labels, groups: Labels | None = None, ids: Ids | None = None
    ) -> Self:
        """Learn from labelled documents. Those without a label or without words are left out.

        Parameters
        ----------
        texts : sequence of str
            The documents.
        labels : array-like
            Each one's label: all strings or all numbers, with None, NaN or "" for no label.
        groups : array-like or None
            Each one's source, such as the book that it is a chapter of.
        ids : array-like or None
            What results call them; by default their positions.
        """
        read = GivenTexts.read(texts, None, self.notation, ids)
        self._state = self._learn(labelled_documents(read, labels, groups, ids, self.n_jobs))
        return self

    def estimate(self, texts: Texts, *, restored: bool = False) -> LabelEstimates:
        """Everything about the texts' labels, from one pass.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        restored : bool
            Also read the letters that an editor has restored, which often rest on the answer.
        """
        wording = self._wording(texts, restored)
        return self._estimates(self._attribute(wording, N_PARALLELS, omitting=True))

    def predict(self, texts: Texts, *, restored: bool = False) -> Array:
        """Each text's likeliest label. Warns of texts without evidence.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        restored
            As in `estimate`.
        """
        result = self._estimates(self._attribute(self._wording(texts, restored), 0))
        warn_if_lacking(result.no_evidence)
        return result.label

    def predict_proba(self, texts: Texts) -> Array:
        """The probability of each of `classes_`, with one row for each text.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        """
        result = self._estimates(self._attribute(self._wording(texts), 0))
        warn_if_lacking(result.no_evidence)
        return result.probabilities

    def rolling(
        self,
        text: str,
        window: int | None = None,
        step: int | None = None,
        *,
        restored: bool = False,
    ) -> RollingLabels:
        """The labels' probabilities window by window along a text, and the likely changes of hand.

        Parameters
        ----------
        text : str
            One long text.
        window, step : int or None
            The words in a window, and those from its start to the next one's. By default they
            suit the lengths of the known documents and of the text.
        restored
            As in `estimate`.
        """
        finder = label_changes(self.estimate, self.classes_)
        (text,) = self._wording(as_one_text(text), restored, aligned=True)
        return finder.roll(RollingLabels, text, self.documents_.texts, window, step)

    def score(self, X: Texts, y: Labels, sample_weight: ArrayLike | None = None) -> float:
        """The share of texts that get the right label.

        Texts without a label or without words are left out. An answer of None counts as the
        commonest training label.

        Parameters
        ----------
        X, y
            Texts and their labels, as in `fit`.
        sample_weight : array-like or None
            How much each document counts.
        """
        texts, (classes, codes) = as_texts(X), as_categories(y)
        rows, weights = scored_rows(texts, codes >= 0, sample_weight, "a label")
        if (classes.dtype.kind == "U") != (self.classes_.dtype.kind == "U"):
            raise ValueError("y and the training labels must both be strings or both be numbers.")
        wording = self._wording([texts[row] for row in rows])
        answers = self._estimates(self._attribute(wording, 0)).label
        answers = or_commonest(answers, self.documents_.labels)
        return score_labels(classes[codes[rows]], answers, weights).accuracy

    def outliers(self, level: float = 0.99) -> list[LabelOutlier]:
        """The labelled documents whose text disagrees with their label, the least likely first.

        Parameters
        ----------
        level : float
            A document is listed if the other documents prefer another label, and give its own a
            probability below `1 - level`. Those that `cv_` cannot test are never listed.
        """
        check_level(level)
        documents, (rows, probabilities) = self.documents_, self._attribute_held_out()
        own = probabilities[np.arange(len(rows)), documents.codes[rows]]
        listed = np.flatnonzero((own < 1 - level) & (own < probabilities.max(axis=1)))
        return [
            LabelOutlier(
                **documents.record(rows.item(place)),
                estimate=self.classes_.item(probabilities[place].argmax()),
                probability=own.item(place),
            )
            for place in listed[np.argsort(own[listed], kind="stable")]
        ]

    @property
    def documents_(self) -> LabelledDocuments:
        return self._fitted.documents

    @property
    def classes_(self) -> Array:
        return self._fitted.documents.classes

    @property
    def cv_(self) -> LabelValidation | None:
        return self._fitted.cv

    @property
    def group_cv_(self) -> LabelValidation | None:
        return self._fitted.group_cv

    def _estimates(self, found: Attribution) -> LabelEstimates:
        probabilities, findings = found.probabilities, found.findings
        omitted = found.omitted or Omitted(probabilities, findings.no_evidence)
        label = likeliest(self.classes_, probabilities)
        other = likeliest(self.classes_, omitted.if_evidence(findings.no_evidence))
        return LabelEstimates(
            label=label,
            probability=probabilities.max(axis=1),
            none_probability=found.none_probability,
            none_of_these=found.none_of_these,
            no_evidence=findings.no_evidence,
            unfamiliar=findings.unfamiliar,
            fragile=omitted.is_fragile(label != other, findings.no_evidence),
            without_parallel=other,
            parallels=self.documents_.ids[findings.parallel_rows],
            similarities=findings.similarities,
            classes=self.classes_,
            probabilities=probabilities,
        )

    def _attribute_held_out(self) -> tuple[Array, Array]:
        """The rows of the documents that can be held out, and the labels' probabilities."""
        raise NotImplementedError

    def _learn(self, documents: LabelledDocuments) -> FitType:
        raise NotImplementedError

    def _attribute(self, texts: list[str], n_parallels: int, omitting: bool = False) -> Attribution:
        raise NotImplementedError

    def _fit_again(self, outdated: Outdated) -> None:
        known = cast(LabelledDocuments, outdated.documents)
        self.fit(known.texts, known.labels, known.groups, known.ids)

    def _find(self, texts: list[str], n_parallels: int) -> Findings:
        return self._attribute(texts, n_parallels).findings
