"""What estimators of dates and of labels share: they keep their documents and cite them."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np
from sklearn.base import clone

from .._base.arguments import NoEvidenceWarning, RefittedWarning, as_texts, check_count, has_words
from .._base.arrays import Array
from .._base.parallel import with_progress
from .._base.types import Ids, Texts
from .._results.concordance import Concordance
from .._results.covariates import Covariates
from .._results.documents import Documents
from .._results.explanations import Explanation, Habit, Parallel, Phrase
from .._results.judgements import Judgement
from .._results.shifts import Shift
from .._scoring.copies import number_copies
from .._storage import Stored
from .._text.notation import Notation, NotationChoice, Reading, read, warn_if_unbalanced
from .._text.text_estimator import TextEstimator
from .passages import PassageRules, Words
from .phrase_lookup import look_up

# How many parallels `estimate` names for each text.
N_PARALLELS = 10


@dataclass(frozen=True)
class Fit(Stored):
    """What an estimator has learnt. Each method adds its own fields."""

    documents: Documents
    passages: PassageRules


@dataclass(frozen=True)
class Findings:
    """What every method finds out about some texts, besides their dates or labels."""

    no_evidence: Array
    unfamiliar: Array
    parallel_rows: Array  # each text's nearest documents, nearest first
    similarities: Array
    # Given a text's number and how many are wanted, its phrases and the documents that have each.
    phrases: Callable[[int, int], list[tuple[Phrase, Array]]] = lambda number, n_phrases: []
    # Given a text's number, the fields of its `Explanation` that name the answer and its rivals.
    rivals: Callable[[int], dict[str, Any]] = lambda number: {}
    # Given a text's number and how many are wanted, its habits.
    habits: Callable[[int, int], list[Habit]] = lambda number, n_habits: []


# An estimate is fragile if it moves by so many times its expected error. That is about as far as a
# 90% interval reaches, unless the interval spans two rival answers.
FRAGILE_MOVE = 2


class Omitted(NamedTuple):
    """The texts' answers without their nearest documents."""

    answers: Array
    no_evidence: Array

    def is_fragile(self, differs: Array, no_evidence: Array) -> Array:
        """`no_evidence` is that of the answers with those documents."""
        return (differs | self.no_evidence) & ~no_evidence

    def if_evidence(self, no_evidence: Array) -> Array:
        """The answers, with NaN where the nearest document gave the only evidence."""
        return np.where(self.no_evidence & ~no_evidence, np.nan, self.answers.T).T


@dataclass(frozen=True)
class Outdated(Stored, stored_as="outdated"):
    """What is left of a fit whose method has changed since its file was saved."""

    documents: Documents
    covariates: Covariates | None
    undated: list[str]
    fit: Fit | None  # if it still holds, though it lacks its documents' copies


FitType = TypeVar("FitType", bound=Fit)


class DocumentEstimator(TextEstimator[FitType]):
    """An estimator that keeps the documents that it learnt from, and cites them as evidence."""

    notation: NotationChoice

    def explain(
        self, text: str, n_parallels: int = 5, n_phrases: int = 10, *, restored: bool = False
    ) -> Explanation:
        """The closest known documents, and the phrases that move the answer.

        Parameters
        ----------
        text : str
            The text to explain.
        n_parallels, n_phrases : int
            How many to give, at most. `n_phrases` limits the habits too.
        restored
            As in `estimate`.
        """
        return self.explain_all(as_one_text(text), n_parallels, n_phrases, restored=restored)[0]

    def explain_all(
        self, texts: Texts, n_parallels: int = 5, n_phrases: int = 10, *, restored: bool = False
    ) -> list[Explanation]:
        """`explain` for many texts, faster than one by one.

        Parameters
        ----------
        texts : sequence of str
            The texts to explain.
        n_parallels, n_phrases : int
            How many to give for each, at most.
        restored
            As in `estimate`.
        """
        texts, n_parallels = as_texts(texts), check_count("n_parallels", n_parallels, least=0)
        findings = self._find(self._wording(texts, restored), n_parallels)
        return self._explanations(texts, restored, findings, n_phrases)

    def concordance(self, phrase: str, context: int = 60) -> Concordance:
        """Every occurrence of a phrase in `documents_`, in order of date if they have dates.

        The first call builds an index, from which later calls are answered.

        Parameters
        ----------
        phrase : str
            One word or more. Case, punctuation, u/v, i/j and ae/e make no difference. A `*` stands
            for any letters within a word, or for one whole word.
        context : int
            How many characters to give on either side.
        """
        fit, width = self._fitted, check_count("context", context, least=0)
        if isinstance(phrase, str):
            (phrase,) = read([phrase], self.notation_, restored=True)
        return look_up(phrase, width, fit.documents, fit.passages.words, self.n_jobs, self.progress)

    def without(self, ids: Ids | str | int, *, refit: bool = False) -> Self:
        """A new estimator that has not got some of the documents. This one stays as it is.

        Parameters
        ----------
        ids : one id, or several
            Of the documents to leave out, as `documents_.ids` has them. Their copies stay.
        refit : bool
            An estimator of 500 documents or more that loses up to a fifth of them only takes them
            out of its evidence, which is far quicker and nearly the same. True fits it again,
            as the paper's estimators always are.
        """
        documents = self._fitted.documents
        kept = np.delete(np.arange(len(documents)), documents.rows_of(ids))
        if len(kept) == len(documents):
            return copy(self)
        return self._fitted_to(kept) if refit else self._keeping(kept)

    def judge(self, id: str | int, *, with_group: bool = False) -> Judgement[Any, Self]:
        """Estimate and explain one of `documents_`, `without` itself, its copies and its work.

        Parameters
        ----------
        id : str or int
            The document's id.
        with_group : bool
            Also leave out the rest of its group, such as its archive or the book that it is from.
        """
        row, left_out, others = self._without_own(id, with_group)
        texts, known = [self._fitted.documents.texts[row]], self._known_of(row)
        return Judgement(
            id=self._fitted.documents.ids.item(row),
            left_out=left_out,
            estimates=others.estimate(texts, **known),
            explanation=others.explain_all(texts, **known)[0],
            estimator=others,
        )

    def _without_own(self, id: str | int, with_group: bool = False) -> tuple[int, list[Any], Self]:
        """A document's row, the ids that must go with it, and the estimator without those."""
        documents = self._fitted.documents
        if np.ndim(id):
            raise TypeError(f"Expected one id, not {type(id).__name__}.")
        row, *namesakes = documents.rows_of([id]).tolist()
        if namesakes:
            raise ValueError(f"{len(namesakes) + 1:,} documents have the id {id!r}.")
        left_out = documents.works == documents.works[row]
        if with_group:
            if documents.groups is None:
                raise ValueError("with_group needs an estimator that was fitted with groups.")
            left_out |= documents.groups == documents.groups[row]
        others = self._keeping(np.flatnonzero(~left_out))._for_known()
        return row, documents.ids[left_out].tolist(), others

    @property
    def shifts_(self) -> list[Shift]:
        return []

    @property
    def notation_(self) -> Notation:
        return self._fitted.documents.notation

    def estimate(self, texts: Texts, *, restored: bool = False) -> Any:
        raise NotImplementedError

    def _wording(self, texts: Texts, restored: bool = False, aligned: bool = False) -> list[str]:
        """What the method is shown of some texts."""
        warn_if_unbalanced(texts := as_texts(texts), self.notation_)
        return read(texts, self.notation_, restored, aligned)

    def _fitted_to(self, rows: Array) -> Self:
        """A new estimator with the same parameters, fitted to some of the documents."""
        other = clone(self)
        other._state = other._learn(self._fitted.documents._take(rows), **self._extras(rows))
        return other

    def _learn(self, documents: Any) -> FitType:
        raise NotImplementedError

    def _extras(self, rows: Array) -> dict[str, Any]:
        """What `_learn` was given besides the documents, for some of them."""
        return {}

    def _keeping(self, rows: Array) -> Self:
        """`_fitted_to`, or something quicker that comes close to it."""
        return self._fitted_to(rows)

    def _for_known(self) -> Self:
        """For texts that are like the known documents, whatever `shifts_` says of others."""
        return self

    def _known_of(self, row: int) -> dict[str, Any]:
        """What `estimate` and `explain_all` take about one of the documents, besides its text."""
        return {}

    def _explanations(
        self, texts: list[str], restored: bool, findings: Findings, n_phrases: int
    ) -> list[Explanation]:
        check_count("n_phrases", n_phrases, least=0)
        documents, rules = self._fitted.documents, self._fitted.passages
        notation = documents.notation
        # Many texts cite the same documents.
        words_of = lru_cache(4096)(
            lambda row: Words(documents.texts[row], rules.words, notation, restored=True)
        )

        def as_written(phrase: Phrase, reading: Reading) -> Phrase:
            start, end = reading.span(phrase.start, phrase.end)
            return replace(phrase, text=reading.text[start:end], start=start, end=end)

        def explain(number: int) -> Explanation:
            words = Words(texts[number], rules.words, notation, restored)
            rows, similarities = findings.parallel_rows[number], findings.similarities[number]
            parallels = [
                Parallel(
                    similarity=similarity,
                    text=documents.texts[row],
                    passages=rules.shared(words, words_of(row)),
                    **documents.record(row),
                )
                for row, similarity in zip(rows.tolist(), similarities.tolist(), strict=True)
                if similarity > 0
            ]
            if findings.no_evidence[number]:
                return Explanation(parallels, [], no_evidence=True)
            phrases = [
                replace(as_written(phrase, words.reading), **documents.attestation(holders))
                for phrase, holders in findings.phrases(number, n_phrases)
            ]
            habits, rivals = findings.habits(number, n_phrases), findings.rivals(number)
            return Explanation(parallels, phrases, no_evidence=False, habits=habits, **rivals)

        title = "Explaining" if self.progress else None
        return list(with_progress(map(explain, range(len(texts))), title, len(texts), lambda _: 1))

    def _find(self, texts: list[str], n_parallels: int) -> Findings:
        raise NotImplementedError

    def _fit_again(self, outdated: Outdated) -> None:
        """Call `fit` with what an earlier release was given."""
        raise NotImplementedError

    def _carry_over(self, fit: FitType, documents: Any) -> FitType:
        return replace(fit, documents=documents)

    @classmethod
    def _field_types(cls) -> dict[str, Any]:
        types = super()._field_types()
        return types | {"state": types["state"] | Outdated}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        restored = super()._from_fields(fields)
        if not isinstance(outdated := fields["state"], Outdated):
            return restored
        documents = outdated.documents
        if outdated.fit is not None:
            copies = number_copies(documents.texts, restored.n_jobs, progress=False)
            documents = replace(documents, copies=copies, works=copies)
            restored._state = restored._carry_over(cast(FitType, outdated.fit), documents)
            return restored
        if has_words(documents.texts).sum() > 1:
            restored._fit_again(outdated)
        else:  # Version 1 learnt from texts without words, which `fit` now leaves out.
            restored._state = restored._learn(documents)
        warnings.warn(
            f"This {cls.__name__} was saved by an earlier release, whose method has changed. It "
            "was fitted again to the documents in its file, so its answers differ a little. Save "
            "it to keep the new fit.",
            RefittedWarning,
            stacklevel=2,
        )
        return restored


def as_one_text(text: str) -> list[str]:
    if not isinstance(text, str):
        raise TypeError(f"Expected one str, not {type(text).__name__}. See explain_all.")
    return [text]


def warn_if_lacking(no_evidence: Array) -> None:
    if no_evidence.any():
        warnings.warn(
            f"The corpus says nothing about {no_evidence.sum():,} of the {len(no_evidence):,} "
            f"texts (the first is text {no_evidence.argmax()}). estimate() flags each of them.",
            NoEvidenceWarning,
            stacklevel=3,
        )
