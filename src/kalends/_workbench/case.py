"""One text as it is judged, after a reader has argued with its estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.types import Label, Table
from .._report.along import describe_along, is_long
from .._report.documents import describe_answers, describe_evidence
from .._report.subject import Subject
from .._text.gaps import strike_out


@dataclass(frozen=True)
class Case:
    subject: Subject  # whose model already lacks the documents that are `left_out`
    text: str
    left_out: Sequence[Label] = ()
    struck: Sequence[tuple[int, int]] = ()
    limits: Array | None = None
    covariates: Table | None = None
    recorded: Array = field(default_factory=lambda: np.full(2, np.nan))

    @cached_property
    def _read(self) -> str:
        return strike_out(self.text, self.struck) if self.struck else self.text

    @cached_property
    def answer(self) -> dict[str, Any]:
        texts, limits = [self._read], None if self.limits is None else [self.limits]
        estimates = self.subject.estimate(texts, limits, self.covariates)
        recorded = self.recorded[None]
        (answer,) = describe_answers(self.subject, texts, estimates, recorded, self.covariates)
        return answer | self.subject.cells(estimates)

    def describe(self) -> dict[str, Any]:
        (evidence,), known = describe_evidence(self.subject, [self._read], self.covariates)
        return {
            **self.answer,
            **evidence,
            "known": known,
            "limits": self.limits is not None,
            "isLong": is_long(self.subject, self.text),
        }

    def along(self) -> dict[str, Any] | None:
        return describe_along(self.subject, self._read, self.covariates)
