"""Write the selected rows of shards to one file, in their own format or the other one."""

import datetime
import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, BinaryIO

from ..._base.extras import import_extra
from ..compression import format_of, is_compressed, packing
from ..formats import JSON_LINES
from .json_lines import JsonLinesShard
from .parquet_shard import ParquetShard
from .shard import Selection, Shard

PARQUET = (".parquet", ".pq")
JSON = (*JSON_LINES, ".json")


def check_writable(shards: Sequence[Shard], path: PurePath) -> None:
    """Refuse, before any work, a file that could not hold these shards' rows as they are."""
    if format_of(path) in JSON:
        for shard in shards:
            for field in shard.schema if isinstance(shard, ParquetShard) else ():
                if not _fits_json(field.type):
                    raise _unfit(shard, field.name, str(field.type))
    elif format_of(path) not in PARQUET or is_compressed(path):
        raise ValueError(
            f"Cannot write {path}: only a .jsonl or .parquet file, or a folder, "
            f"keeps the values of {shards[0].name} as they are."
        )
    elif len({type(shard) for shard in shards}) > 1:
        raise ValueError(f"Cannot write {path}: the shards differ in format; name a folder.")
    else:
        import_extra("pyarrow.parquet", "Parquet files")
        schemas = [shard.schema for shard in shards if isinstance(shard, ParquetShard)]
        for shard, schema in zip(shards, schemas, strict=False):
            if not schema.equals(schemas[0]):
                raise ValueError(
                    f"Cannot write {path}: {shards[0].name} and {shard.name} differ in their "
                    "columns or types; name a folder."
                )


def write_shards(
    parts: Sequence[tuple[Shard, Selection]], stored: BinaryIO, path: PurePath
) -> None:
    """Write to an open file, in the format of its name, which `check_writable` has allowed."""
    if format_of(path) in JSON:
        with packing(stored, path) as file:
            for shard, selection in parts:
                if isinstance(shard, JsonLinesShard):
                    shard.copy(selection, file)
                    continue
                for records in shard.records(selection):
                    file.write(b"".join(_json_line(record, shard) for record in records))
    elif isinstance(first := parts[0][0], ParquetShard):
        with first.writer(stored) as writer:
            for shard, selection in parts:
                assert isinstance(shard, ParquetShard)
                for table in shard.selected(selection):
                    writer.write_table(table)
    else:
        _write_json_as_parquet(parts, stored)


def _fits_json(kind: Any) -> bool:
    from pyarrow import types

    if types.is_dictionary(kind):
        return _fits_json(kind.value_type)
    if types.is_nested(kind):
        return all(_fits_json(kind.field(n).type) for n in range(kind.num_fields))
    plain = types.is_primitive(kind) and not (types.is_duration(kind) or types.is_interval(kind))
    return bool(plain or str(kind) in ("null", "string", "large_string", "string_view"))


def _json_line(record: dict[str, Any], shard: Shard) -> bytes:
    def dumped(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_in_iso_form)

    try:
        return (dumped(record) + "\n").encode()
    except ValueError:
        for name, value in record.items():
            try:
                dumped(value)
            except ValueError:
                raise _unfit(shard, name, "infinity or NaN") from None
        raise


def _in_iso_form(value: datetime.date | datetime.time) -> str:
    return value.isoformat()


def _unfit(shard: Shard, column: str, kind: str) -> ValueError:
    return ValueError(
        f"{shard.name} has {kind} in the column {column!r}, which JSON cannot hold; "
        "write a .parquet file."
    )


def _write_json_as_parquet(parts: Sequence[tuple[Shard, Selection]], file: BinaryIO) -> None:
    """The rows are read twice, since the last may decide a column's type."""
    import pyarrow as arrow
    from pyarrow import parquet

    def batches() -> Any:
        return (batch for shard, selection in parts for batch in shard.records(selection) if batch)

    try:
        schemas = [arrow.schema(arrow.array(records).type) for records in batches()]
        schema = arrow.unify_schemas([arrow.schema([]), *schemas], promote_options="permissive")
        with parquet.ParquetWriter(file, schema) as writer:
            for records in batches():
                writer.write_table(arrow.Table.from_pylist(records, schema))
    except (arrow.ArrowException, OverflowError, UnicodeError) as error:
        raise ValueError(
            f"The rows of {parts[0][0].name} do not fit Parquet's columns of one type each "
            f"({error}); write a .jsonl file."
        ) from None
