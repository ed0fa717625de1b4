"""Copy an edition's files to a new folder, without any way back to the originals."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .._base.types import FilePath
from .._io.xml.includes import Includes

# A copy of these could commit to the source's repository.
_VERSION_CONTROL = (".git", ".hg", ".svn")


class Copy:
    """The plan of a copy. Making one refuses a folder in which it could harm anything."""

    def __init__(self, folder: FilePath, sources: Sequence[Path], others: Iterable[FilePath]):
        """`others` are the job's further inputs and outputs."""
        self._name, self._folder = os.fspath(folder), Path(os.path.realpath(folder))
        #: Where each file goes within the folder, by its real path. The same for folders.
        self.files: dict[Path, Path] = {}
        self._folders: dict[Path, Path] = {}
        #: Each further name of a file or a folder, with the name under which it is copied.
        self._links: dict[Path, Path] = {}
        #: Links that are broken or lead above the edition, and what is neither a file nor a folder.
        self.left_out: list[Path] = []
        self._names: set[Path] = set()
        for source in sources:
            if source.is_dir():
                self._add([(source, Path(source.resolve().name if len(sources) > 1 else ""))])
            else:
                self._add(_with_parts(source))
        self._versions = {real: _version(real) for real in self.files}
        self._check([Path(os.path.realpath(other)) for other in others])

    def _add(self, entries: list[tuple[Path, Path]]) -> None:
        """Links come last, so that a file is copied under its own name if it has one here."""
        links: list[tuple[Path, Path]] = []
        above = entries[0][0].resolve().parents
        while entries or links:
            path, name = (entries or links).pop()
            real = Path(os.path.realpath(path))
            if (first := self.files.get(real) or self._folders.get(real)) == name:
                continue
            if name in self._names:
                raise ValueError(f"Two editions are named {name}; copy them one at a time.")
            self._names.add(name)
            if first is not None:
                self._links[name] = first
            elif real.is_file():
                self.files[real] = name
            elif real.is_dir() and real not in above:
                self._folders[real] = name
                for child in sorted(real.iterdir(), reverse=True):
                    if child.name not in _VERSION_CONTROL:
                        (links if child.is_symlink() else entries).append(
                            (child, name / child.name)
                        )
            else:
                self.left_out.append(name)

    def _check(self, others: list[Path]) -> None:
        folder = self._folder
        # A disk may ignore letter case, so folders are compared as files and not by name.
        around = {_identity(each) for each in (folder, *folder.parents) if each.exists()}
        if not around.isdisjoint(map(_identity, self._folders)):
            fault = "it lies within the edition, which is never changed"
        elif folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            fault = "it exists, and is not an empty folder"
        elif any(other.is_relative_to(folder) for other in others):
            fault = "another output would go there"
        elif not folder.parent.is_dir():
            fault = "the folder above it does not exist"
        elif not os.access(folder.parent, os.W_OK):
            fault = "the folder above it is read-only"
        elif folder == Path.cwd():
            fault = "it is the working folder"
        else:
            return
        raise ValueError(f"Cannot copy the edition to {self._name}: {fault}. Name a new folder.")

    def has_changed(self, real: Path) -> bool:
        """Tell whether someone has saved a file since the plan was made."""
        return _version(real) != self._versions[real]

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield a whole copy to change. It takes the folder's name if all goes well."""
        draft = self._folder.with_name(f".kalends-{secrets.token_hex(8)}.tmp")
        try:
            for name in {Path(), *self._folders.values(), *(x.parent for x in self._names)}:
                (draft / name).mkdir(parents=True, exist_ok=True)
            for real, name in self.files.items():
                shutil.copyfile(real, draft / name)
                (draft / name).chmod(stat.S_IMODE(real.stat().st_mode) | stat.S_IWUSR)
            for name, first in self._links.items():
                is_folder = (draft / first).is_dir()
                (draft / name).symlink_to(os.path.relpath(first, name.parent), is_folder)
            yield draft
            if self._folder.exists():
                self._folder.rmdir()
            draft.rename(self._folder)
        except OSError as error:
            raise OSError(f"Cannot copy the edition to {self._name}: {error}.") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _with_parts(file: Path) -> list[tuple[Path, Path]]:
    includes = Includes(file.parent.resolve(), members_are_read=False)
    includes.parse(file)
    parts = [(part, part.relative_to(file.parent.resolve())) for part in includes.files]
    return [*parts, (file, Path(file.name))]


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
