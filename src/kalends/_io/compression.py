"""Compressed files, known by the last ending of their names."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, BinaryIO

from .._base.extras import import_extra

#: How each kind of file begins.
SIGNATURES = {
    ".gz": b"\x1f\x8b",
    ".bz2": b"BZh",
    ".xz": b"\xfd7zXZ",
    ".zst": b"\x28\xb5\x2f\xfd",
    ".lz4": b"\x04\x22\x4d\x18",
}
BUFFER_BYTES = 1 << 20
_NAMES = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd", ".lz4": "lz4"}
# As the gzip command's. Python's default takes twice as long, for a file hardly smaller.
_GZIP_LEVEL = 6


def is_compressed(path: PurePath) -> bool:
    return path.suffix.lower() in SIGNATURES


def format_of(path: PurePath) -> str:
    """The ending that tells what a file holds, as ".jsonl" of "a.jsonl.gz"."""
    return PurePath(path.stem if is_compressed(path) else path).suffix.lower()


@contextmanager
def unpacking(stored: BinaryIO, path: PurePath) -> Iterator[BinaryIO]:
    """The content of an open file with this name. Damage raises ValueError."""
    if not is_compressed(path):
        yield stored
        return
    with io.BufferedReader(_Unpacked(stored, path), BUFFER_BYTES) as file:
        yield file


@contextmanager
def packing(stored: BinaryIO, path: PurePath) -> Iterator[BinaryIO]:
    """A file that writes to an open one, compressed as its name says. That one stays open."""
    if not is_compressed(path):
        yield stored
        return
    with _codec(stored, path.suffix.lower(), "wb") as file:
        yield file


def _codec(stored: BinaryIO, suffix: str, mode: Any) -> Any:
    if suffix == ".gz":
        return gzip.GzipFile("", mode, _GZIP_LEVEL, stored, mtime=0)
    if suffix in (".bz2", ".xz"):
        return (bz2 if suffix == ".bz2" else lzma).open(stored, mode)
    arrow = import_extra("pyarrow", f"{suffix} files")
    if mode == "rb":
        return arrow.CompressedInputStream(stored, _NAMES[suffix])
    return arrow.CompressedOutputStream(_KeptOpen(stored), _NAMES[suffix])


class _Unpacked(io.RawIOBase):
    """Tells a failure to unpack from whatever else goes wrong while a file is being read."""

    def __init__(self, stored: BinaryIO, path: PurePath) -> None:
        self._path, self._file = path, _codec(stored, path.suffix.lower(), "rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.readinto(buffer))
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise unpacking_error(self._path, error) from None


def unpacking_error(path: PurePath, cause: Exception) -> ValueError:
    kind = _NAMES[path.suffix.lower()]
    return ValueError(f"{path.name} cannot be read as a {kind} file: {cause}.")


class _KeptOpen(io.RawIOBase):
    """Arrow closes the file that it writes to."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._file.write(data)
