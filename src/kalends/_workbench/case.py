"""One text as it is judged, after a reader has argued with its estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .._base.types import Label
from .._report.along import describe_along, is_long
from .._report.drawing import Data
from .._report.drawing_choice import drawing_of
from .._report.overview import describe_answers, describe_evidence
from .._report.restored_letters import restored_spans
from .._targets.query import Query
from .._targets.target import Target
from .._text.striking import strike_out


@dataclass(frozen=True)
class Case:
    target: Target  # whose model already lacks the documents that are `left_out`
    query: Query
    left_out: Sequence[Label] = ()
    struck: Sequence[tuple[int, int]] = ()

    @property
    def text(self) -> str:
        return self.query.texts[0]

    @cached_property
    def read(self) -> Query:
        """The query as the model gets it."""
        text = strike_out(self.text, self.struck) if self.struck else self.text
        return replace(self.query, texts=[text])

    @cached_property
    def estimates(self) -> Any:
        return self.target.estimate(self.read)

    @cached_property
    def answer(self) -> Data:
        estimates = self.estimates
        (answer,) = describe_answers(self.target, self.read, estimates)
        return answer | drawing_of(self.target).shared(estimates)

    def describe(self) -> Data:
        (evidence,), known = describe_evidence(self.target, self.read)
        (restored,) = restored_spans([self.text], self.target.model.notation_)
        more = {"known": known, "restored": restored, "isLong": is_long(self.target, self.text)}
        return self.answer | evidence | more

    def along(self) -> Data | None:
        return describe_along(self.target, self.read)
