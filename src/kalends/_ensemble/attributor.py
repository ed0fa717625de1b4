"""The most accurate estimator of labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.types import Label
from .._contract.labels import Attribution, LabelEstimator, LabelFit
from .._contract.passages import PassageRules
from .._results.documents import LabelledDocuments
from .._results.validations import LabelValidation
from .._scoring.validation import validate_labels
from .._text.rules import word_rules
from .corpus import Options
from .ensemble import Ensemble, support
from .label_features import LabelFeatures
from .merging import Merged
from .sources import LABEL_SOURCES
from .training import HeldOut, Task, train_ensemble

Order: TypeAlias = Literal["auto"] | bool | Sequence[Label] | Array

MAX_CLASSES = 2000
# "None of these" is the answer for about this share of the texts that do have a known label.
FALSE_ALARMS = 0.05
# These character shingles keep letter case and spelling, which tell writers and places apart.
SPELLING = replace(word_rules(order=4, unit="char"), lowercase=False, fold="typography")


@dataclass(frozen=True)
class AttributorFit(LabelFit, stored_as="attributor_fit"):
    ensemble: Ensemble
    least_support: float  # a text with less is "none of these"

    def _check_loaded(self) -> None:
        shape = len(self.ensemble.document_entries), self.ensemble.corpus.targets.width
        if (len(self.documents), len(self.documents.classes)) != shape:
            raise ValueError("its documents do not match its index")


class Attributor(LabelEstimator[AttributorFit], stored_as="Attributor"):
    """Give texts an author, a place, a grade or any other label, with probabilities and evidence.

    It has the methods and attributes of `LabelEstimator`.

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

    def _learn(self, documents: LabelledDocuments) -> AttributorFit:
        classes = documents.classes
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"There are {len(classes):,} labels; the limit is {MAX_CLASSES:,}.")
        ranks = _ranks(classes, self.ordered)
        merged = Merged.of(documents, documents.texts, documents.codes)
        codes = documents.codes[merged.examples]
        targets = sparse.csr_array(
            (np.ones(len(codes), np.float32), (np.arange(len(codes)), codes))
        )
        sizes = (merged.means @ targets).sum(axis=0)
        task = Task(
            targets=targets,
            vagueness=np.zeros(len(codes)),
            allowed=lambda rows: targets[rows].toarray(),
            characters=SPELLING,
            sources=LABEL_SOURCES,
            choose_features=lambda sources: LabelFeatures.choose(sources, sizes, ranks),
            cells_are_classes=True,
        )
        ensemble, held_out, probabilities = train_ensemble(
            merged, documents.texts, None, task, self._options
        )

        def validate(tested: HeldOut, found: Array) -> LabelValidation:
            rows, places, weights = merged.documents_among(tested.rows, tested.weights)
            return validate_labels(documents, rows, found[places], weights)

        grouped = documents.groups is not None
        return AttributorFit(
            documents=documents,
            passages=PassageRules(),
            cv=validate(held_out.with_copies, probabilities.with_copies),
            group_cv=validate(held_out.with_group, probabilities.with_group) if grouped else None,
            ensemble=ensemble,
            least_support=_least_support(support(held_out.with_copies.evidence)),
        )

    def _attribute(self, texts: list[str], n_parallels: int) -> Attribution:
        fit = self._fitted
        answers = fit.ensemble.answer(texts, n_parallels, self._options)

        def contrast(number: int) -> Array:
            """The likeliest class against the others, each by the root of its probability."""
            rivals = np.sqrt(answers.probabilities[number])
            likeliest = np.arange(len(rivals)) == rivals.argmax()
            return np.where(likeliest, 1, -rivals / max(rivals[~likeliest].sum(), 1e-30))

        return Attribution(
            answers.probabilities,
            none_of_these=answers.lacking | (answers.support < fit.least_support),
            findings=fit.ensemble.findings(texts, texts, answers, n_parallels, contrast),
        )

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


def _least_support(held_out: Array) -> float:
    rank = int(FALSE_ALARMS * (len(held_out) + 1))
    # With too few documents to place that quantile, stay well below them all.
    return float(np.sort(held_out)[rank - 1] if rank else held_out.min() / 2)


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
