"""Find the files of rows that a user has named: in folders, and on standard input."""

import re
import shutil
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..columns import usual_column
from ..compression import BUFFER_BYTES, SIGNATURES, format_of, is_compressed, unpacking
from ..folders import CONLLU_SUFFIXES, is_document, is_folder_or_xml, visible_files
from ..formats import TABLE_SUFFIXES
from ..openiti import is_openiti
from ..table import Problem
from .json_lines import JsonLinesShard
from .parquet_shard import ParquetShard
from .shard import Shard
from .writing import JSON, PARQUET

STANDARD_STREAM = "-"
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e)\b.*|.*\.(md|crc|ya?ml)", re.IGNORECASE)


class Source(NamedTuple):
    """A file, or a folder of documents."""

    path: Path
    place: Path  # where it stands in a folder of shards, or else its name
    shard: Shard | None  # if it can be read as a stream


def as_shard(path: Path, name: str = "") -> Shard | None:
    if not path.is_file():
        return None
    if format_of(path) in PARQUET and not is_compressed(path):
        return ParquetShard(path, name)
    if format_of(path) in JSON and (shard := JsonLinesShard(path, name)).is_well_formed():
        return shard
    return None


def find_sources(typed: str, scratch: Path, left_out: list[str]) -> list[Source]:
    """The sources that one path stands for. What can be read only once is kept in `scratch`."""
    path = Path(typed)
    if typed == STANDARD_STREAM:
        path = _spooled(sys.stdin.buffer, scratch / "stdin")
    elif not typed or not path.exists():
        raise FileNotFoundError(f"There is no file or folder {typed!r}.")
    elif path.is_fifo() or path.is_char_device():
        with path.open("rb") as stream:
            path = _spooled(stream, scratch / path.name)
    elif path.is_dir() and (shards := _in_folder(path, left_out)):
        return shards
    return [Source(path, Path(path.name), as_shard(path))]


def holds_documents(path: Path) -> bool:
    """Tell a folder of documents, an edition or a treebank from a table and a folder of shards."""
    if path.is_dir():
        return not shards_in(path, [])
    return is_folder_or_xml(path) or path.suffix.lower() in CONLLU_SUFFIXES or is_openiti(path)


def shards_in(folder: Path, left_out: list[str]) -> list[Source]:
    """The shards of a folder, or none if it also has documents or other tables."""
    if any(map(is_document, visible_files(folder, []))):
        return []
    sources = _in_folder(folder, left_out)
    return sources if all(source.shard for source in sources) else []


def _in_folder(folder: Path, left_out: list[str]) -> list[Source]:
    """The tables of a folder that has no documents, in the natural order of their names."""
    problems: list[Problem] = []
    files = []
    for file in visible_files(folder, problems):
        # Spark and others keep their own notes beside the data, under names that start so.
        if not any(name.startswith("_") for name in file.relative_to(folder).parts):
            if is_document(file):
                return []
            files.append(file)
    sources, others = [], []
    for file in sorted(files, key=_natural_order):
        place = file.relative_to(folder)
        shard = as_shard(file, str(place))
        # A .json file of one object, as in many a published corpus, only describes the shards.
        if format_of(file) == ".json" and shard and len(shard.head().places) < 2:
            shard = shard if usual_column(shard.head(), "text") else None
        if shard or format_of(file) in (*TABLE_SUFFIXES, *PARQUET):
            sources.append(Source(file, place, shard))
        elif not _ABOUT_THE_DATA.fullmatch(file.name):
            others.append(str(file))
    if sources and problems:
        raise OSError(str(problems[0]))
    left_out += others if sources else []
    return sources


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", str(path)))]


def _spooled(stream: BinaryIO, path: Path) -> Path:
    """Store a stream, under the endings that its first bytes call for."""
    with path.open("w+b") as file:
        shutil.copyfileobj(stream, file, BUFFER_BYTES)
        file.seek(0)
        opening = file.read(8)
        packed = "".join(suffix for suffix, mark in SIGNATURES.items() if opening.startswith(mark))
        file.seek(0)
        with unpacking(file, Path(path.name + packed)) as content:
            opening = content.read(1024).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    marks = {b"PAR1": ".parquet", b"PK\3\4": ".xlsx", b"[": ".json", b"{": ".jsonl"}
    suffix = next((marks[mark] for mark in marks if opening.startswith(mark)), ".csv")
    return path.rename(f"{path}{suffix if opening else '.jsonl'}{packed}")
