"""Refuse an output path before any work is spent on it."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from .._base.types import FilePath
from .folders import belongs_to_corpus, visible_files
from .shards.finding import shards_in


def check_output(
    path: FilePath,
    inputs: Iterable[FilePath] = (),
    *,
    suffixes: Collection[str] | None = None,
    other_outputs: Iterable[FilePath] = (),
) -> None:
    """Raise ValueError or OSError unless `path` can be written without harm to an input.

    Parameters
    ----------
    path : path
        The file to be written.
    inputs : iterable of paths
        Files and folders that are read. A folder's documents and the user's tables in it are kept.
    suffixes : collection of str, optional
        The endings that `path` may have, such as ``[".html"]``.
    other_outputs : iterable of paths
        Files written by the same job, which must all differ from `path`.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {path}: it is a folder or a device, not a file.")
    for source in map(Path, inputs):
        if _holds(source, target):
            role = f"counts as part of the input {source}" if source.is_dir() else "is an input"
            raise ValueError(f"Cannot write {path}: it {role}; choose another name.")
    if suffixes is not None and Path(path).suffix.lower() not in suffixes:
        raise ValueError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    if any(target == Path(os.path.realpath(other)) for other in other_outputs):
        raise ValueError(f"Cannot write two outputs to {path}; give each its own name.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
        raise PermissionError(f"Cannot write {path}: it or its folder is read-only.")


def _holds(source: Path, target: Path) -> bool:
    """Tell whether the target is the source or one of its files, under any name or link."""
    if not source.is_dir():
        return _same(source, target)
    names = [file for file in visible_files(source, []) if _same(file, target)]
    if any(_same(source, folder) for folder in target.parents):
        names.append(target)
    # What is written into a folder of shards would be read as part of it the next time.
    return any(map(belongs_to_corpus, names)) or bool(names and shards_in(source, []))


def _same(first: Path, second: Path) -> bool:
    return second.exists() and first.exists() and first.samefile(second)
