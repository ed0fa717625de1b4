"""What every format of shard offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..._base.arrays import Array
from ..compression import BUFFER_BYTES
from ..table import Table


class Selection(NamedTuple):
    """What to copy of one file."""

    kept: Array  # for each row, whether to copy it
    text: str = ""  # the column that `edits` change
    edits: Mapping[int, Callable[[str], str]] = {}  # by row


@dataclass(frozen=True)
class Shard(ABC):
    path: Path
    #: What messages call it.
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name or self.path.name)

    def open(self) -> BinaryIO:
        """The file as it is stored."""
        return self.path.open("rb", BUFFER_BYTES)

    @abstractmethod
    def head(self) -> Table:
        """The first rows, by which the columns are chosen."""

    @abstractmethod
    def batches(self, names: Sequence[str]) -> Iterator[list[list[Any]]]:
        """These columns, some rows at a time. A missing value is None."""

    @abstractmethod
    def records(self, selection: Selection) -> Iterator[list[dict[str, Any]]]:
        """The selected rows, some at a time."""

    def check_length(self, n_rows: int, selection: Selection, finished: bool = False) -> None:
        if n_rows > len(selection.kept) or (finished and n_rows < len(selection.kept)):
            raise changed_error(self.name)


def changed_error(name: str) -> ValueError:
    return ValueError(f"{name} changed while it was being read; run the job again.")
