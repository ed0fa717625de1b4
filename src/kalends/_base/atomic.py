"""Replace a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# Windows replaces no file that is open or mapped, and says only that access is denied.
IN_USE = (
    " The file is unchanged. It may be read-only, or in use by another program or by a model that"
    " was loaded from it. Choose another name, or close what uses it."
)


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once it is safely on disk."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {path}: it is a folder or a device, not a file.")
    draft, is_written = target.with_name(f".kalends-{secrets.token_hex(8)}.tmp"), False
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        is_written = True
        draft.replace(target)
    except OSError as error:
        advice = IN_USE if is_written and isinstance(error, PermissionError) else ""
        raise _naming(path, error, advice) from error
    finally:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows does not delete a read-only file.
        with suppress(OSError):
            draft.unlink()


def _naming(path: str | os.PathLike[str], error: OSError, advice: str) -> OSError:
    """The system's message names no file, or names the draft."""
    named = type(error)(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.{advice}")
    named.errno = error.errno
    return named
