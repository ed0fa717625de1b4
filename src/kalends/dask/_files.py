"""Find a corpus's files, and cut them into pieces that tasks can read apart."""

import io
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from glob import glob, iglob
from pathlib import Path
from typing import BinaryIO, TypeAlias

from dask.utils import natural_sort_key

from .._base.types import FilePath
from .._cleaning.inputs import found_sources
from .._io.compression import format_of, is_compressed
from .._io.shards.finding import Source, as_shard
from .._io.shards.json_lines import JsonLinesShard
from .._io.shards.parquet_shard import ParquetShard
from .._io.shards.shard import Shard
from .._io.shards.writing import JSON, PARQUET

Paths: TypeAlias = FilePath | Sequence[FilePath]

# As in "s3://bucket", of which `Path` keeps one slash, and "zip::s3://bucket".
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:[/:]")


def local_path(path: FilePath) -> Path:
    """Absolute, since a worker has its own working folder. A link keeps its name."""
    if _ADDRESS.match(os.fspath(path)):
        raise ValueError(
            f"{os.fspath(path)!r:.200} is an address. Give a path that all the workers share. "
            "To read texts from an object store, pass a Dask data frame or bag."
        )
    return Path(path).absolute()


def find_files(names: Paths) -> list[Source]:
    """The Parquet and JSON Lines files that these files, folders and patterns stand for."""
    with found_sources(matches_of(names)) as (sources,):
        for source in sources:
            if source.shard is None:
                raise ValueError(
                    f"{source.path} is not Parquet or JSON Lines in UTF-8, nor a folder of only "
                    "those. Convert it, or choose the files by a pattern such as *.jsonl."
                )
    if len({source.place for source in sources}) == len(sources):
        return sources
    # Files of one name, as from "crawl/*/part-0.parquet", are told apart by their folders.
    above = os.path.commonpath([source.path for source in sources])
    places = [(source.path, source.path.relative_to(above)) for source in sources]
    return [Source(path, place, as_shard(path, str(place))) for path, place in places]


def matches_of(names: Paths) -> list[str]:
    names = [names] if isinstance(names, str | os.PathLike) else names
    if not (found := [path for name in names for path in _matches(name)]):
        raise ValueError("There are no files to read.")
    return found


def _matches(name: FilePath) -> list[str]:
    path = str(local_path(name))
    # Unlike those of Path, these functions do not raise if a text was given by mistake.
    found = [path] if os.path.exists(path) else glob(os.fspath(name), recursive=True)  # noqa: PTH110, PTH207
    if not found:
        raise FileNotFoundError(
            f"There are no Parquet or JSON Lines files at {os.fspath(name)!r:.200}. "
            "If that is a text, put it in a list or, for deduplicate, in a file."
        )
    paths = [Path(each).absolute() for each in sorted(found, key=natural_sort_key)]
    for each in paths:
        if not (each.is_file() or each.is_dir()):
            raise ValueError(f"{each} is a stream or a broken link, which workers cannot read.")
    return list(map(str, paths))


def names_files(text: str) -> bool:
    """Whether a text is evidently meant as a file, a folder or a pattern."""
    if len(text) > 1000 or not text.isprintable() or not any(map(str.isalnum, text)):
        return False
    if " " not in text and (is_named_as_shard(text) or (_ADDRESS.match(text) and text[-1] in "*/")):
        return True
    patterns = text, f"{text}/*"
    matches = (match for each in patterns for match in iglob(each, recursive=True))  # noqa: PTH207
    return any("/" in text or is_named_as_shard(match) for match in matches)


def is_named_as_shard(name: FilePath) -> bool:
    return format_of(Path(name)) in (*JSON, *PARQUET)


@dataclass(frozen=True)
class JsonLinesPiece(JsonLinesShard):
    """The lines that begin from byte `start` to just before `stop`."""

    start: int = 0
    stop: int = 0

    def open(self) -> BinaryIO:
        with super().open() as file:
            first, end = (_next_line(file, at) for at in (self.start, self.stop))
            file.seek(first)
            return io.BytesIO(file.read(end - first))


def _next_line(file: BinaryIO, at: int) -> int:
    return at and file.seek(at - 1) + len(file.readline())


def pieces(shard: Shard, n_bytes: int) -> Sequence[Shard]:
    if isinstance(shard, ParquetShard):
        return shard.pieces(n_bytes)
    path, size = shard.path, shard.path.stat().st_size
    if is_compressed(path) or size <= n_bytes:
        return [shard]
    return [
        JsonLinesPiece(path, shard.name + f" from byte {at:,}" * (at > 0), at, at + n_bytes)
        for at in range(0, size, n_bytes)
    ]
