"""The `kalends` command. Nothing heavy is imported until a job runs."""

import atexit
import gc
import io
import os
import shlex
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from .commands import kalends
from .console import warn, with_option_names

_FAILED, _INTERRUPTED = 1, 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and turn a user's mistake into one sentence and a non-zero exit."""
    if arguments is None:
        # Imports make many objects and no garbage. Searching those for cycles, then and again at
        # the exit, is a tenth of a short command's time.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The shell closed it, and libraries expect a stream.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Greek id must not stop the job where output goes to a Western code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: warn(f"Warning: {message}")
        sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    typed = shlex.join(["kalends", *(sys.argv[1:] if arguments is None else arguments)])
    try:
        return kalends.main(arguments, "kalends", standalone_mode=False, obj=typed) or 0
    except click.ClickException as error:
        warn(f"Error: {error.format_message()}")
        return error.exit_code
    except click.Abort:
        warn("Stopped.")
        return _INTERRUPTED
    except MemoryError:
        warn("Error: This computer has too little memory for the job; try fewer documents.")
    except (ValueError, OSError, ImportError) as error:
        warn(f"Error: {_sentence(error)}")
    return _FAILED


def _sentence(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"Cannot use '{error.filename2 or error.filename}': {error.strerror.lower()}."
    return with_option_names(str(error))
