"""Labels, such as authors or grades."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import isnan
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._contract.labels import LabelEstimator
from .._io.columns import first_few, listing
from .._io.corpus import Corpus
from .._io.label_column import LABELS_NAMED, LabelColumn
from .._kernel.paper_estimators import PaperAttributor
from .._labels.attributor import Attributor
from .._labels.stylometry import cosine_delta, impostors
from .._labels.verifier import NO_IMPOSTORS, NO_SECOND_WORK
from .._results.estimates import LabelEstimates
from .._results.evaluations import CategoryEvaluation
from .._results.rolling import RollingLabels
from .._results.units import Unit
from .._results.validations import LabelValidation
from .._results.verification import ClaimRates, Verification
from .._scoring.copies import copy_weights
from .._scoring.error_figures import score_labels
from .._scoring.validation import or_commonest
from .._text.notation import read
from .quantities import QuantityRecords
from .query import Query
from .records import Choices, Records
from .target import SUSPECT_LEVEL, Columns, Statement, Target, if_evidence, is_unfamiliar

_ADVICE = {
    NO_IMPOSTORS: "Add writers of the same time and genre.",
    NO_SECOND_WORK: "Add another work of theirs, or more writers of the same time and genre.",
}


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
        return self.model.rolling(query.texts[0], window, step, restored=self.restored)

    def label(self, record: Mapping[str, Any]) -> str:
        return str(record["label"])

    def suspects(self) -> list[tuple[Any, str, str, str]]:
        return [
            (each.id, str(each.label), str(each.estimate), f"{each.probability:.4f}")
            for each in self.model.outliers(SUSPECT_LEVEL)
        ]

    def compared(self, texts: list[str], claims: Array | None = None) -> Columns:
        """The answers of cosine Delta and the impostors method. A score is the claim's, if any."""
        known, columns = self.model.documents_, {}
        notation = self.model.notation_
        given = read(texts, notation, self.restored), read(known.texts, notation), known.labels
        for name, found in {"delta": cosine_delta(*given), "impostors": impostors(*given)}.items():
            scores = found.score
            if claims is not None:
                scores = found.scores[np.arange(len(texts)), found.classes.searchsorted(claims)]
            columns[f"{name}_label"] = found.label.tolist()
            columns[f"{name}_score"] = [None if isnan(x) else x for x in scores.round(3).tolist()]
        return columns

    def describe_claims(self, found: Verification) -> Iterator[Statement]:
        yes, no, undecided = map(found.verdict.tolist().count, ("yes", "no", "undecided"))
        yield Statement(f"Yes for {yes:,}, no for {no:,}, undecided for {undecided:,}.")
        for reason, advice in _ADVICE.items():
            if claims := list(dict.fromkeys(map(str, found.claim[found.reason == reason]))):
                line = f"No claim for {first_few(claims)} can be confirmed: {reason}. {advice}"
                yield Statement(line, is_doubt=True)
        assert isinstance(self.model, Attributor)
        lengths = found.n_words[~found.estimates.no_evidence]
        if not len(lengths):
            return
        # The middling text stands for all, unless the shortest or the longest is far from it.
        ends = np.quantile(lengths, [0, 0.5, 1]).astype(int).tolist()
        shortest, middling, longest = map(self.model.claim_rates, ends)
        for rates in shortest, middling, longest:
            if rates is middling or not 0.4 < rates.n_words / middling.n_words < 2.5:
                yield _describe_rates(rates)

    def _estimate(self, texts: list[str]) -> LabelEstimates:
        return self.model.estimate(texts, restored=self.restored)

    def _columns(self, estimates: LabelEstimates) -> tuple[Columns, Columns]:
        none = [None if isnan(x) else x for x in estimates.none_probability.round(3).tolist()]
        return {
            "label": if_evidence(estimates, estimates.label.tolist()),
            "probability": if_evidence(estimates, estimates.probability.round(3).tolist()),
            "none_of_these": estimates.none_of_these.tolist(),
            "none_probability": if_evidence(estimates, none),
        }, {"unfamiliar": is_unfamiliar(estimates).tolist()}

    def _cells(self, answers: Array) -> list[Any]:
        return list(answers.tolist())

    def with_and_without(self, estimates: LabelEstimates, row: int) -> tuple[str, str | None]:
        label, other = estimates.label[row], estimates.without_parallel[row]
        return str(label), None if other is None else str(other)

    def _extent(self) -> str:
        sizes = Counter(self.model.documents_.labels.tolist())
        named = [f"{label} ({size:,})" for label, size in sizes.most_common(LABELS_NAMED)]
        more = f" and {len(sizes) - len(named):,} others" if len(sizes) > len(named) else ""
        return f"The labels are {', '.join(named)}{more}."

    def _summed_up(self, test: LabelValidation) -> LabelValidation:
        """The rows lack the true labels' probabilities, so the log loss is not known."""
        documents = self.model.documents_
        answers = or_commonest(test.predictions, documents.labels)
        hits = score_labels(test.labels, answers, copy_weights(documents.copies[test.rows]))
        return replace(test, log_loss=np.nan, **vars(hits))

    def _accuracy(self) -> Iterator[Statement]:
        for name, test in self._validations("accuracy"):
            share, balanced = f"{test.accuracy:.1%}", f"{test.balanced_accuracy:.1%}"
            yield Statement(f"{name}: {share}; {balanced} for the average label.", share)
        single = list(map(str, getattr(self.model, "single_work_labels_", [])))
        if len(single) == len(self.labels):
            yield Statement(
                "Each label has only one work, so accuracy on another work cannot be measured. The "
                "probabilities assume that as much carries over as between novelists' books."
            )
        elif single:
            yield Statement(
                f"Not measured on another work, for want of one: {counted(len(single), 'label')} "
                f"({listing(single[:LABELS_NAMED])})."
            )
        elif self.cv is None:
            yield Statement("The accuracy cannot be measured on so few.", is_doubt=True)

    def _expectations(self, query: Query, estimates: LabelEstimates) -> Iterator[Statement]:
        rows = np.flatnonzero(estimates.none_of_these & ~estimates.no_evidence)
        if ids := [query.ids[row] for row in rows]:
            line = f"Perhaps none of these labels fits {counted(len(ids), 'document')}"
            yield Statement(f"{line}: {first_few(ids)}.", is_doubt=True)


def _describe_rates(rates: ClaimRates) -> Statement:
    def share(n_yes: int, n_claims: int, n_labels: int) -> str:
        samples = f"{n_yes:,} of {counted(n_claims, 'sample')} from {counted(n_labels, 'label')}"
        return f"{n_yes / n_claims:.0%} ({samples})"

    false_yes = "not measured, for want of three labels with texts so long"
    true_yes = "not measured, for want of a second work"
    if rates.n_look_alike_claims:
        false_yes = share(rates.false_yes, rates.n_look_alike_claims, rates.n_look_alike_labels)
    if rates.n_true_claims:
        true_yes = share(rates.true_yes, rates.n_true_claims, rates.n_true_labels)
    return Statement(
        f"On held-out texts of about {counted(rates.n_words, 'word')} from this corpus:",
        details=[
            f"False yes, to a stranger claimed for the label most like them: {false_yes}.",
            f"True yes, to another work of the claimed label: {true_yes}.",
        ],
    )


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
