"""Read Parquet files."""

import datetime
import json
from pathlib import Path
from typing import Any

import numpy as np

from .._base.extras import import_extra
from .._dates.values import numpy_date
from .columns import USUAL_NAMES, column_key, is_usual_name
from .table import Table, distinct_names
from .table_size import check_cells, check_expansion

# pandas stores a period as the number of periods since 1970. For each of its frequencies, these
# are NumPy's unit of time and how many of them make a period.
_PERIOD_UNITS = {
    **dict.fromkeys(["Y-DEC", "A-DEC"], ("Y", 1)),
    "Q-DEC": ("M", 3),
    "M": ("M", 1),
    "D": ("D", 1),
}
_UNNAMED_INDEX = "__index_level_0__"


def read_parquet(path: Path) -> Table:
    parquet = import_extra("pyarrow.parquet", "Parquet files")
    with path.open("rb") as file:
        try:
            # In nanoseconds, which are the default, times before 1677 wrap round to other years.
            stored = parquet.ParquetFile(file, coerce_int96_timestamp_unit="us")
            check_cells(stored.metadata.num_rows, stored.metadata.num_columns)
            groups = map(stored.metadata.row_group, range(stored.num_row_groups))
            check_expansion(path, sum(group.total_byte_size for group in groups))
            return as_table(path.name, stored.read())
        except (ValueError, OSError, OverflowError, NotImplementedError, KeyError) as error:
            raise ValueError(f"{path.name} cannot be read as Parquet: {error}") from error


def as_table(name: str, data: Any) -> Table:
    """From an Arrow table."""
    names, columns = data.column_names, list(map(_cells, data.schema, data.columns))
    _add_pandas_index(data, names, columns)
    return Table(
        name,
        dict(zip(distinct_names(names), columns, strict=True)),
        [f"{name}, row {n}" for n in range(1, data.num_rows + 1)],
    )


def _add_pandas_index(data: Any, names: list[str], columns: list[list[Any]]) -> None:
    """Let a data frame's index be the ids, unless it only counts the rows or there are others."""
    indexes = (data.schema.pandas_metadata or {}).get("index_columns", [])
    if len(indexes) != 1:
        return
    if isinstance(name := indexes[0], dict):
        # A range is stored only in the metadata, which other tools keep when they drop rows.
        rows = range(name["start"], name["stop"], name["step"])
        if len(rows) != data.num_rows or (name["name"] is None and rows == range(len(rows))):
            return
        name = _UNNAMED_INDEX if name["name"] is None else str(name["name"])
        names.append(name)
        columns.append(list(rows))
    if name in names and not any(is_usual_name(other, "id") for other in names):
        if name == _UNNAMED_INDEX:
            names[names.index(name)] = "id"
        elif column_key(name) not in USUAL_NAMES:
            columns.append(columns[names.index(name)])
            names.append("id")


def _cells(field: Any, column: Any) -> list[Any]:
    import pyarrow as arrow

    if frequency := _period_frequency(field):
        return [_period(count, frequency) for count in column.cast(arrow.int64()).to_pylist()]
    if arrow.types.is_timestamp(field.type) and field.type.tz:
        from pyarrow.compute import local_timestamp

        column = local_timestamp(column)  # In UTC, New Year's Day may fall in the year before.
    if arrow.types.is_timestamp(field.type) or arrow.types.is_date(field.type):
        return list(map(numpy_date, column.to_numpy()))
    return list(column.to_pylist())


def _period_frequency(field: Any) -> str | None:
    # Arrow knows the type only once pandas has registered it; until then it is a field's metadata.
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata.get(b"ARROW:extension:metadata", "{}")).get("freq"))
    return None


def _period(count: int | None, frequency: str) -> object:
    """Return a period's year, day or range of days, or else words that cannot pass for a date."""
    if count is None:
        return None
    if frequency not in _PERIOD_UNITS:
        return f"pandas period {count} of frequency {frequency}"
    unit, length = _PERIOD_UNITS[frequency]
    start = numpy_date(np.int64(count * length).astype(f"datetime64[{unit}]"))
    if unit == "M" and isinstance(start, datetime.date):
        following = np.int64((count + 1) * length).astype("datetime64[M]")
        return f"{start}/{following - np.timedelta64(1, 'D')}"
    return getattr(start, "year", start) if unit == "Y" else start
