"""A corpus's documents, whether streamed from shards or read whole."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import numpy as np

from .._base.arrays import Array
from .._io.applicability import Applicability
from .._io.columns import USUAL_NAMES, column_key, named_column, text_and_id_columns
from .._io.corpus import Corpus
from .._io.filters import matching_rows
from .._io.formats import read_table
from .._io.shards.finding import Source
from .._io.shards.shard import Selection, Shard, changed_error
from .._io.shards.tables import copy_table
from .._io.shards.writing import write_shards
from .._io.table import Table, all_text, cell_texts

Edits = Mapping[int, Callable[[str], str]]

# With any other reading option, such as a condition on the rows, shards are read whole.
_OPTIONS_OF_STREAMS = {"text", "id", "dates", "date", "earliest", "latest", "reigns"}


class Documents(ABC):
    """`ids` and `scores` are complete once `texts` has been read to its end."""

    ids: list[str]
    scores: list[Any]  # the cells of the column by which the best copy is kept

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self._stamps = self._current_stamps()

    @abstractmethod
    def texts(self) -> Iterator[str]: ...

    @abstractmethod
    def select(self, rows: Array) -> Corpus:
        """These distinct documents, for a table of results, which has no texts."""

    @abstractmethod
    def selections(self, kept: Array, edits: Edits) -> list[Selection]:
        """For each source, what to copy of it."""

    def copy(self, number: int, selection: Selection, file: BinaryIO, path: PurePath) -> None:
        """Write one source's rows in its own format."""
        shard = self.sources[number].shard
        assert shard is not None
        write_shards([(shard, selection)], file, path)

    def check_unchanged(self) -> None:
        for source, *stamps in zip(self.sources, self._stamps, self._current_stamps(), strict=True):
            if stamps[0] != stamps[1]:
                raise changed_error(source.path.name)

    def _current_stamps(self) -> list[tuple[int, int] | None]:
        states = [each.path.stat() if each.path.is_file() else None for each in self.sources]
        return [(state.st_size, state.st_mtime_ns) if state else None for state in states]


def chosen_columns(options: Mapping[str, Any]) -> dict[str, str]:
    """The columns that the user has named for the text and the id."""
    return {role: options[role] for role in ("text", "id") if options.get(role) is not None}


def can_stream(sources: Sequence[Source], options: Mapping[str, Any]) -> bool:
    return all(source.shard for source in sources) and options.keys() <= _OPTIONS_OF_STREAMS


class StreamedDocuments(Documents):
    """Only the ids are held. Texts are read again whenever they are needed."""

    def __init__(
        self, sources: Sequence[Source], options: Mapping[str, Any], score: str | None
    ) -> None:
        super().__init__(sources)
        self.shards = [source.shard for source in sources if source.shard]
        #: For each shard that has rows, its columns by their roles.
        self.used = [columns_of(shard, chosen_columns(options), score) for shard in self.shards]
        self.ids, self.scores, self.n_blank = [], [], 0
        self._starts: list[int] = []

    def texts(self) -> Iterator[str]:
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[str]]:
        is_first_reading, starts, n_rows = not self._starts, [0], 0
        for shard, used in zip(self.shards, self.used, strict=True):
            roles = list(used) if is_first_reading else list(used)[:1]
            for columns in shard.batches([used[role] for role in roles]) if used else ():
                cells, n_before = dict(zip(roles, columns, strict=True)), n_rows - starts[-1]
                texts = texts_of(cells["text"], shard, used["text"], n_before)
                if is_first_reading:
                    prefix = f"{shard.name}:" * (len(self.shards) > 1)
                    self.ids += ids_of(cells.get("id"), len(texts), n_before, prefix)
                    self.scores += cells.get("score", ())
                    self.n_blank += texts.count("")
                n_rows += len(texts)
                yield texts
            starts.append(n_rows)
        if not is_first_reading and starts != self._starts:
            raise changed_error(self.shards[0].name)
        self._starts = starts

    def select(self, rows: Array) -> Corpus:
        wanted = np.zeros(len(self.ids), bool)
        wanted[rows] = True
        records = []
        for shard, used, selection in zip(
            self.shards, self.used, self.selections(wanted, {}), strict=True
        ):
            taken = used.get("text"), used.get("id")
            for batch in shard.records(selection) if selection.kept.any() else ():
                records += [{k: v for k, v in each.items() if k not in taken} for each in batch]
        in_order = [records[place] for place in np.argsort(np.argsort(rows)).tolist()]
        columns = Table.from_records(self.shards[0].name, in_order, []).columns
        return Corpus([self.ids[row] for row in rows.tolist()], [""] * len(rows), columns=columns)

    def selections(self, kept: Array, edits: Edits) -> list[Selection]:
        parts = zip(_divided(kept, edits, self._starts), self.used, strict=True)
        return [Selection(some, used.get("text", ""), own) for (some, own), used in parts]


def columns_of(shard: Shard, chosen: Mapping[str, str], score: str | None) -> dict[str, str]:
    """A shard's columns for the text and, if it has them, the id and the score. Empty if it is."""
    if not (head := shard.head()).places:
        return {}
    used = text_and_id_columns(head, chosen)
    return used | ({} if score is None else {"score": named_column(head.columns, score, head.name)})


def texts_of(cells: list[Any], shard: Shard, column: str, n_before: int) -> list[str]:
    if all_text(cells):
        return cells
    for number, cell in enumerate(cells, n_before + 1):
        if isinstance(cell, list | dict | bytes):
            kind = type(cell).__name__
            raise ValueError(f"{shard.name}, row {number}: {column!r} holds {kind}, not text.")
    return cell_texts(cells)


def ids_of(cells: list[Any] | None, n_rows: int, n_before: int, prefix: str) -> list[str]:
    """A row without an id goes by its number in the shard."""
    numbers = range(n_before + 1, n_before + n_rows + 1)
    if cells is None:
        return [f"{prefix}{number}" for number in numbers]
    if all(names := list(map(str.strip, cell_texts(cells)))):
        return names
    return [name or f"{prefix}row-{number}" for name, number in zip(names, numbers, strict=True)]


class HeldDocuments(Documents):
    """Those of a `Corpus`, which was read from the sources by these options."""

    def __init__(
        self,
        sources: Sequence[Source],
        options: Mapping[str, Any],
        score: str | None,
        read: Callable[[list[str]], Corpus],
    ) -> None:
        super().__init__(sources)
        self.corpus, self._options = read([str(source.path) for source in sources]), options
        self.ids, self.scores = self.corpus.ids, []
        self._chosen = chosen_columns(options)
        self._known = USUAL_NAMES | set(map(column_key, self._chosen.values()))
        self._tables: list[Table] = []
        if score is not None:
            columns = {self.corpus.used.get("id", "id"): self.ids, **self.corpus.columns}
            self.scores = list(columns[named_column(columns, score, sources[0].path.name)])

    def texts(self) -> Iterator[str]:
        return iter(self.corpus.texts)

    def select(self, rows: Array) -> Corpus:
        return self.corpus.select(rows)

    def selections(self, kept: Array, edits: Edits) -> list[Selection]:
        self._tables = [self._table(source.path) for source in self.sources]
        read = [np.array(self._rows_read(table), int) for table in self._tables]
        starts = np.cumsum([0, *map(len, read)]).tolist()
        if starts[-1] != len(kept):
            raise changed_error(self.sources[0].path.name)
        selections = []
        for table, rows, (some, own) in zip(
            self._tables, read, _divided(kept, edits, starts), strict=True
        ):
            copied = np.zeros(len(table.places), bool)
            copied[rows[some]] = True
            text = text_and_id_columns(table, _present(self._chosen, table))["text"]
            selections.append(Selection(copied, text, {rows.item(n): own[n] for n in own}))
        return selections

    def copy(self, number: int, selection: Selection, file: BinaryIO, path: PurePath) -> None:
        source, encoding = self.sources[number], self._options.get("encoding")
        if source.shard is not None:
            super().copy(number, selection, file, path)
        else:
            table = self._tables[number]
            copy_table(source.path, table, self._known, encoding, selection, file, path)

    def _table(self, path: Path) -> Table:
        return read_table(path, self._known, *map(self._options.get, ("encoding", "sheet")))

    def _rows_read(self, table: Table) -> Sequence[int]:
        if where := self._options.get("where"):
            return matching_rows(table.columns, where, table.name, Applicability(True))
        return range(len(table.places))


def _present(chosen: Mapping[str, str], table: Table) -> dict[str, str]:
    keys = set(map(column_key, table.columns))
    return {role: name for role, name in chosen.items() if column_key(name) in keys}


def _divided(kept: Array, edits: Edits, starts: list[int]) -> list[tuple[Array, Edits]]:
    own: list[dict[int, Callable[[str], str]]] = [{} for _ in starts[1:]]
    numbers = np.searchsorted(starts, list(edits), "right") - 1
    for number, (row, edit) in zip(numbers.tolist(), edits.items(), strict=True):
        own[number][row - starts[number]] = edit
    return list(zip(np.split(kept, starts[1:-1]), own, strict=True))
