"""Time the commands that fit no estimator on 300 charters, in turn with importing NumPy and SciPy.

Usage: python benchmarks/startup.py CORPORA_FOLDER [--seconds 5]
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import alternated, duration, heading, records, row

N_DOCUMENTS = 300
COMMANDS = [
    "--help",
    "copies corpus.csv --out found.csv",
    "reuse corpus.csv --out found.csv",
    "neighbors corpus.csv --out found.csv",
    "inspect corpus.csv",
]


def write_corpus(folder: Path, path: Path) -> None:
    charters = [each for each in records(folder, "charters") if each["split"] == "train"]
    with path.open("w", encoding="utf8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "year", "text"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(charters[:: len(charters) // N_DOCUMENTS][:N_DOCUMENTS])


def python(scratch: str, *arguments: str) -> None:
    """With compiled modules, as in an installed package."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=scratch, env=environment, check=True, capture_output=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=5, help="for each command")
    arguments = parser.parse_args()
    heading("Command", "Time", "The imports alone", "Ratio")
    with tempfile.TemporaryDirectory() as scratch:
        write_corpus(arguments.folder, Path(scratch, "corpus.csv"))
        imports = partial(python, scratch, "-c", "import numpy, scipy.sparse")
        imports()
        for line in COMMANDS:
            command = partial(python, scratch, "-m", "kalends", *line.split())
            command()
            found = alternated(command, {"imports": imports}, arguments.seconds)
            times = found.ours.seconds, found.peers["imports"].seconds
            row(f"`{line.split()[0]}`", *map(duration, times), f"{1 / found.ratio:.1f}x")
