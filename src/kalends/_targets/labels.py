"""Labels, such as authors or grades."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import isnan
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._contract.labels import LabelEstimator
from .._io.columns import first_few, listing
from .._io.corpus import Corpus
from .._io.labels import LABELS_NAMED, LabelColumn
from .._kernel.paper_estimators import PaperAttributor
from .._labels.attributor import Attributor
from .._results.estimates import LabelEstimates
from .._results.evaluations import CategoryEvaluation
from .._results.rolling import RollingLabels
from .._results.units import Unit
from .quantities import QuantityRecords
from .query import Query
from .records import Choices, Records
from .target import SUSPECT_LEVEL, Columns, Statement, Target, if_evidence, is_unfamiliar


class LabelTarget(Target[LabelEstimator, LabelEstimates]):
    kind, known, purpose, command = "label", "labelled", "to label", "attribute"
    if_unfamiliar = "Such a text is unlike the labelled ones, so its probabilities may be too sure."
    suspect_measure = "Probability of the record"

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.model.classes_.tolist()))

    def rolling(
        self, query: Query, window: int | None = None, step: int | None = None
    ) -> RollingLabels:
        return self.model.rolling(query.texts[0], window, step)

    def label(self, record: Mapping[str, Any]) -> str:
        return str(record["label"])

    def suspects(self) -> list[tuple[Any, str, str, str]]:
        return [
            (each.id, str(each.label), str(each.estimate), f"{each.probability:.4f}")
            for each in self.model.outliers(SUSPECT_LEVEL)
        ]

    def _estimate(self, texts: list[str]) -> LabelEstimates:
        return self.model.estimate(texts)

    def _columns(self, estimates: LabelEstimates) -> tuple[Columns, Columns]:
        none = [None if isnan(x) else x for x in estimates.none_probability.round(3).tolist()]
        return {
            "label": if_evidence(estimates, estimates.label.tolist()),
            "probability": if_evidence(estimates, estimates.probability.round(3).tolist()),
            "none_of_these": estimates.none_of_these.tolist(),
            "none_probability": if_evidence(estimates, none),
        }, {"unfamiliar": is_unfamiliar(estimates).tolist()}

    def _extent(self) -> str:
        sizes = Counter(self.model.documents_.labels.tolist())
        named = [f"{label} ({size:,})" for label, size in sizes.most_common(LABELS_NAMED)]
        more = f" and {len(sizes) - len(named):,} others" if len(sizes) > len(named) else ""
        return f"The labels are {', '.join(named)}{more}."

    def _accuracy(self) -> Iterator[Statement]:
        for name, test in self._validations("accuracy"):
            share, balanced = f"{test.accuracy:.1%}", f"{test.balanced_accuracy:.1%}"
            yield Statement(f"{name}: {share}; {balanced} for the average label.", share)
        single = list(map(str, getattr(self.model, "single_work_labels_", [])))
        if len(single) == len(self.labels):
            yield Statement(
                "Each label has only one work, so accuracy on another work cannot be measured. The "
                "probabilities come from how well the parts of these works are told apart, reduced "
                "by what is usually lost between one book and its author's next."
            )
        elif single:
            yield Statement(
                f"Not measured on another work, for want of one: {counted(len(single), 'label')} "
                f"({listing(single[:LABELS_NAMED])})."
            )
        elif self.model.cv_ is None:
            yield Statement("The accuracy cannot be measured on so few.", is_doubt=True)

    def _expectations(self, query: Query, estimates: LabelEstimates) -> Iterator[Statement]:
        rows = np.flatnonzero(estimates.none_of_these & ~estimates.no_evidence)
        if ids := [query.ids[row] for row in rows]:
            line = f"Perhaps none of these labels fits {counted(len(ids), 'document')}"
            yield Statement(f"{line}: {first_few(ids)}.", is_doubt=True)


class LabelRecords(Records):
    target_type, task = LabelTarget, "category"

    def tested_columns(self, result: CategoryEvaluation) -> Columns:
        correct = result.predictions == result.labels
        return {"label": result.predictions.tolist(), "is_correct": correct.tolist()}

    def _estimator(self) -> LabelEstimator:
        return PaperAttributor() if self.choices.method == "paper" else Attributor()

    def _doubts(self, known: Corpus, answers: Array) -> list[str]:
        labels, doubts = dict.fromkeys(answers.tolist()), []
        if len(labels) < 2:
            raise ValueError(
                f"At least 2 different labels are needed in {self.choices.label!r}; "
                f"found {len(labels)}."
            )
        spellings: dict[str, str] = {}
        for label in labels:
            if (first := spellings.setdefault(str(label).casefold(), label)) != label:
                doubts.append(
                    f"{first!r} and {label!r} count as two labels; spell them alike if not."
                )
        # A book that is filed under two authors makes them hard to tell apart.
        firsts: dict[str, int] = {}
        pairs = [(firsts.setdefault(text, row), row) for row, text in enumerate(known.texts)]
        if clashes := [(one, other) for one, other in pairs if answers[one] != answers[other]]:
            one, other = (known.ids[row] for row in clashes[0])
            doubts.append(
                f"Found {counted(len(clashes), 'document')} with the text of another but a "
                f"different label, such as {other!r} and {one!r}."
            )
        return doubts


def read_labels(corpus: Corpus, choices: Choices) -> LabelRecords | QuantityRecords:
    """The cells decide between labels and a quantity. Without a column, no label is known."""
    name, kind = choices.label, choices.kind
    cells, resolution = (
        LabelColumn([None] * len(corpus), None)
        if name is None
        else corpus.label_column(name, choices.unknown, kind or "auto")
    )
    is_known = np.array([cell is not None for cell in cells], bool)
    known, wanted = np.flatnonzero(is_known), np.flatnonzero(~is_known)
    answers, notes = np.array(cells, object)[known], []
    if resolution is not None:
        if kind is None:
            notes.append(
                f"Took {name!r} for a continuous quantity, to be estimated with an interval; "
                "add --as categories if its numbers are only names or grades."
            )
        numbers, unit = answers.astype(float), Unit(resolution)
        return QuantityRecords(corpus, choices, known, numbers, wanted, unit, notes=notes)
    if kind is None and not all(isinstance(each, str) for each in answers):
        notes.append(
            f"Took {name!r} for ordered grades; add --as numbers if it is a continuous quantity."
        )
    return LabelRecords(corpus, choices, known, answers, wanted, notes=notes)
