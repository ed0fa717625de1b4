"""Parquet. Rows are copied as Arrow arrays, so their types and the schema stay as they are."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, BinaryIO, Self

import numpy as np

from ..._base.extras import import_extra
from ..parquet import as_table
from ..table import Table
from .shard import Selection, Shard

# Rows are read in small batches, and copied in larger ones, which become the row groups.
_READ_BYTES, _GROUP_BYTES, _MOST_ROWS = 1 << 21, 1 << 25, 1 << 16
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}


@dataclass(frozen=True)
class ParquetShard(Shard):
    #: The row groups to read, if not all, and the number of rows before them.
    groups: range | None = None
    n_before: int = 0

    def pieces(self, n_bytes: int) -> list[Self]:
        """Successive row groups of about this size, which can be read apart."""
        from ..._search.join import spans_costing  # It loads SciPy, which reading does not need.

        with self._opened() as stored:
            groups = list(map(stored.metadata.row_group, range(stored.num_row_groups)))
        starts = np.cumsum([0, *(group.num_rows for group in groups)]).tolist()
        sizes = np.array([group.total_byte_size for group in groups], int)
        return [
            replace(self, groups=range(first, stop), n_before=starts[first])
            for first, stop in spans_costing(sizes, n_bytes)
        ]

    @contextmanager
    def _opened(self, unit: str | None = None) -> Iterator[Any]:
        parquet, unit = import_extra("pyarrow.parquet", "Parquet files"), unit or self._time_unit
        with self.open() as file:
            try:
                yield parquet.ParquetFile(
                    file, coerce_int96_timestamp_unit=unit, buffer_size=1 << 20, pre_buffer=False
                )
            except (ValueError, OSError, NotImplementedError) as error:
                raise ValueError(f"{self.name} cannot be read as Parquet: {error}") from error

    @cached_property
    def _time_unit(self) -> str:
        """Spark's INT96 times are in nanoseconds, in which Arrow wraps round those before 1677."""
        with self._opened("ns") as fine, self._opened("us") as wide:
            if not (names := [leaf.path for leaf in fine.schema if leaf.physical_type == "INT96"]):
                return "ns"
            times = wide.read(names)
            return "ns" if fine.read(names).cast(times.schema, safe=False) == times else "us"

    @property
    def schema(self) -> Any:
        with self._opened() as stored:
            return _with_index(stored, stored.schema_arrow.empty_table(), 0).schema

    def head(self) -> Table:
        return as_table(self.name, next(self._tables(None, _READ_BYTES), self.schema.empty_table()))

    def batches(self, names: Sequence[str]) -> Iterator[list[list[Any]]]:
        schema = self.schema
        # Where a data frame's index stands for the ids, it has another name in the file.
        index = (schema.pandas_metadata or {}).get("index_columns", [None])[:1]
        stored = [name if name in schema.names else index[0] for name in names]
        for table in self._tables(stored, _READ_BYTES):
            yield [table[name].to_pylist() for name in stored]

    def records(self, selection: Selection) -> Iterator[list[dict[str, Any]]]:
        return (table.to_pylist() for table in self.selected(selection))

    def selected(self, selection: Selection) -> Iterator[Any]:
        """Arrow tables."""
        import pyarrow as arrow

        first = 0
        for table in self._tables(None, _GROUP_BYTES):
            self.check_length(stop := first + len(table), selection)
            if rows := selection.edits.keys() & range(first, stop) if selection.edits else ():
                place = table.schema.get_field_index(selection.text)
                field, texts = table.field(place), table[place].to_pylist()
                for row in rows:
                    texts[row - first] = selection.edits[row](texts[row - first])
                table = table.set_column(place, field, arrow.array(texts, field.type))
            # Slices suit every type, whereas Arrow cannot filter views of strings.
            edges = np.flatnonzero(np.diff(selection.kept[first:stop], prepend=False, append=False))
            if runs := [table[start:end] for start, end in edges.reshape(-1, 2).tolist()]:
                yield arrow.concat_tables(runs).combine_chunks()
            first = stop
        self.check_length(first, selection, finished=True)

    def writer(self, file: BinaryIO) -> Any:
        """One that stores rows as this shard does."""
        parquet = import_extra("pyarrow.parquet", "Parquet files")
        with self._opened() as stored:
            leaves, has_rows = list(stored.schema), stored.num_row_groups > 0
            codec = stored.metadata.row_group(0).column(0).compression if has_rows else "SNAPPY"
        return parquet.ParquetWriter(
            file,
            self.schema,
            compression=_CODECS.get(codec, codec),
            use_deprecated_int96_timestamps=any(leaf.physical_type == "INT96" for leaf in leaves),
            use_compliant_nested_type=not any(".list.item" in leaf.path for leaf in leaves),
        )

    def _tables(self, names: Sequence[str] | None, n_bytes: int) -> Iterator[Any]:
        with self._opened() as stored:
            import pyarrow as arrow

            groups = map(stored.metadata.row_group, range(stored.num_row_groups))
            size = sum(group.total_byte_size for group in groups)
            n_rows = min(1 + n_bytes * stored.metadata.num_rows // (size + 1), _MOST_ROWS)
            present = names and [name for name in stored.schema_arrow.names if name in names]
            first = self.n_before
            for batch in stored.iter_batches(n_rows, self.groups, present, use_threads=False):
                yield _with_index(stored, arrow.Table.from_batches([batch]), first)
                first += len(batch)


def _with_index(stored: Any, table: Any, first: int) -> Any:
    """Make a column of an index that pandas has stored as a range, since dropping rows breaks that.

    An index that only counts the rows needs none.
    """
    import pyarrow as arrow

    about = stored.schema_arrow.pandas_metadata or {}
    if len(indexes := about.get("index_columns", [])) != 1 or not isinstance(indexes[0], dict):
        return table
    name, values = indexes[0]["name"], range(*(indexes[0][x] for x in ("start", "stop", "step")))
    if len(values) != stored.metadata.num_rows or (name is None and values == range(len(values))):
        return table
    is_free = name is not None and str(name) not in stored.schema_arrow.names
    field = str(name) if is_free else "__index_level_0__"
    about["index_columns"] = [field]
    about["columns"].append(
        {"name": name, "field_name": field, "metadata": None}
        | dict.fromkeys(["pandas_type", "numpy_type"], "int64")
    )
    table = table.append_column(field, arrow.array(values[first : first + len(table)], "int64"))
    metadata = stored.schema_arrow.metadata | {b"pandas": json.dumps(about)}
    return table.replace_schema_metadata(metadata)
