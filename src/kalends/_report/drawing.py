"""What the page needs in order to draw a kind of answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from .._results.concordance import Concordance
from .._results.explanations import Parallel
from .._results.rolling import Segment
from .._targets.query import Query
from .._targets.target import Target
from .provenance import release

Data = dict[str, Any]
SomeTarget = TypeVar("SomeTarget", bound=Target)


@dataclass(frozen=True)
class Drawing(Generic[SomeTarget]):
    target: SomeTarget

    reads_along: ClassVar[bool] = True

    def page(self) -> Data:
        """What every view needs."""
        return {
            "kind": self.target.kind,
            "known": self.target.known,
            "ifUnfamiliar": self.target.if_unfamiliar,
            "release": release(),
            "readsRestored": self.target.restored,
        }

    def overview(self, estimates: Any, name_of: Callable[[Any], str]) -> Data:
        """The charts at the top. `name_of` gives what the page calls a known document's id."""
        raise NotImplementedError

    def answers(self, query: Query, estimates: Any) -> list[Data]:
        """Each text's verdict and distribution, and its answer without the closest parallel."""
        raise NotImplementedError

    def shared(self, estimates: Any) -> Data:
        """What all those answers are drawn on."""
        return {}

    def position(self, parallel: Parallel) -> Data:
        """Where a parallel is marked in a distribution."""
        return {}

    def along(self, result: Any) -> Data:
        """The windows' answers along a text."""
        raise NotImplementedError

    def verdict(self, segment: Segment) -> str:
        raise NotImplementedError

    def phrase(self, found: Concordance) -> Data:
        """How a phrase is spread over the known documents."""
        return {}
