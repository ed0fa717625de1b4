"""What `Attributor` has learnt, and how documents are taken out of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._contract.labels import LabelFit
from .._ensemble.ensemble import Answers, Ensemble
from .._ensemble.indexed_corpus import Options
from .halves import HeldOutLabels, count_distinct, label_targets
from .label_model import LabelModel
from .style.habits import HabitTable

# Style learnt from so many pieces is slow to fit again, however few the documents are.
MANY_PIECES, LEAST_KEPT_SHARE = 500, 0.8
NO_WITNESS = -1


@dataclass(frozen=True)
class AttributorFit(LabelFit, stored_as="attributor_fit"):
    ensemble: Ensemble
    model: LabelModel
    habits: HabitTable
    held_out: HeldOutLabels
    group_held_out: HeldOutLabels | None
    # The labels of the three models above. `without` may have left some of them no document.
    labels: Array
    # A text that gives no evidence though it has so many words is foreign to the corpus.
    foreign_words: float = 30
    # Phrases explain the evidence of wording, so they are given only where it has this share.
    phrase_share: float = 0.35

    @cached_property
    def columns(self) -> Array:
        """The place of each of the documents' classes among `labels`."""
        return self.labels.searchsorted(self.documents.classes)

    @cached_property
    def codes(self) -> Array:
        return self.columns[self.documents.codes]

    @cached_property
    def witnesses(self) -> Array:
        """A number that each document shares with those of its copies that have the same label."""
        copies = self.ensemble.corpus.copies[self.ensemble.document_entries]
        return self.model.known.witnesses(copies, self.codes)

    def can_keep(self, rows: Array) -> bool:
        """Whether `keeping` only these documents is much quicker than a new fit, and like it."""
        is_kept = ~self.model.known.keeping(self.witnesses[rows]).is_gone
        has_many = is_kept.sum() >= max(MANY_PIECES, LEAST_KEPT_SHARE * len(is_kept))
        has_many &= len(rows) >= LEAST_KEPT_SHARE * len(self.ensemble.corpus)
        return (has_many or self.ensemble.can_keep(rows)) and len(set(self.codes[rows])) > 1

    def keeping(self, rows: Array, options: Options) -> Self:
        """With only some documents as evidence. What weighs the evidence stays as it is."""
        documents, codes, n_labels = self.documents._take(rows), self.codes[rows], len(self.labels)
        works = documents.works if documents.groups is None else documents.groups
        n_works = count_distinct(works, codes, n_labels)
        model = self.model.keeping(self.witnesses[rows], n_works)
        held_out = self.held_out.keeping(rows, self.documents.codes, documents.works)
        group_held_out = None
        if self.group_held_out and documents.groups is not None:
            group_held_out = self.group_held_out.keeping(rows, self.documents.codes, works)
        return replace(
            self,
            documents=documents,
            cv=held_out.validation(documents),
            group_cv=group_held_out.validation(documents) if group_held_out else None,
            ensemble=self.ensemble.keeping(
                rows, lambda own: label_targets(own, n_labels), codes, options
            ),
            model=model,
            habits=self.habits.keeping(model.known),
            held_out=held_out,
            group_held_out=group_held_out,
        )

    def nearest_witnesses(self, answers: Answers) -> tuple[Array, Array]:
        """Those that the ensemble omits for some texts, and the labels' words without them."""
        first = answers.neighbors[:, 0]
        rows = self.ensemble.first_documents(first)
        is_one = (self.ensemble.n_labels(first) == 1) & (answers.similarities[:, 0] > 0)
        witnesses = np.where(is_one, self.witnesses[rows], NO_WITNESS)
        loses = is_one[:, None] & (self.codes[rows, None] == np.arange(len(self.labels)))
        words = self.model.calibration.learnt_words
        words = words - loses * self.model.known.words_of(witnesses)[:, None]
        return witnesses, words.clip(1) * (self._n_witnesses > loses)

    @cached_property
    def _n_witnesses(self) -> Array:
        return count_distinct(self.witnesses, self.codes, len(self.labels))

    def _check_loaded(self) -> None:
        widths = {len(self.habits.n_words), self.ensemble.corpus.targets.width, len(self.labels)}
        if (
            len(self.documents) != len(self.ensemble.document_entries)
            or len(widths | {self.model.known.dual.shape[1]}) > 1
            or self.held_out.probabilities.shape[1] != len(self.documents.classes)
            or not np.isin(self.documents.classes, self.labels).all()
        ):
            raise ValueError("its documents do not match its index")
        # Judging one text touches every part, so parts that do not fit together fail here.
        with np.errstate(all="ignore"):
            answers = self.ensemble.answer(["a"], 1, Options("exact", n_jobs=1, progress=False))
            judged = self.model.judge(self.model.scorer.read(["a"], n_jobs=1), answers, np.ones(1))
            self.model.verifier.probabilities(judged, np.zeros(1, int))
