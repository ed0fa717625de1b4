"""A command that fits no estimator must not wait for the imports of those that do."""

import subprocess
import sys

SCRIPT = """
import sys
from contextlib import suppress
from kalends._cli import main

for line in sys.argv[2:]:
    with suppress(SystemExit):
        main(line.split())
    if found := set(sys.argv[1].split()).intersection(sys.modules):
        sys.exit(f"{line} imported {found}")
"""
HEAVY = (
    "sklearn pandas matplotlib pyarrow openpyxl lxml flask dask datasketch shapely "
    "scipy.linalg scipy.optimize scipy.spatial scipy.special scipy.stats"
)


def assert_imports_none(modules, *lines):
    command = [sys.executable, "-c", SCRIPT, modules, *lines]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_help_imports_no_array_library():
    assert "--report" in assert_imports_none(f"{HEAVY} numpy scipy joblib", "--help", "date --help")


def test_commands_without_an_estimator_import_no_heavy_package(rows):
    lines = [f"{name} corpus.csv --out {name}.csv" for name in ("copies", "reuse", "neighbors")]
    # An old SciPy imports its linear algebra with its sparse arrays.
    command = [sys.executable, "-c", "import sys, scipy.sparse; print(*sys.modules)"]
    unavoidable = subprocess.check_output(command, text=True).split()
    heavy = " ".join(set(HEAVY.split()).difference(unavoidable))
    assert_imports_none(heavy, *lines, "inspect corpus.csv", "copies corpus.csv --unique kept.csv")


def test_version(run, monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", {"kalends": "1.2.3"}.get)
    assert run("--version").out == "kalends 1.2.3\n"
