import csv
import datetime
import random
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from kalends._cli import main

LATIN = "bcdfglmnprst", "aeo"


def _invent(n_dated=80, n_undated=8, letters=LATIN, n_words=60):
    """Rows of texts whose words drift with the years. The last have no year and no author."""
    return [row.copy() for row in _invented(n_dated, n_undated, letters, n_words)]


@cache
def _invented(n_dated, n_undated, letters, n_words):
    rng = random.Random(0)
    words = ["".join(rng.choice(kind) for _ in range(3) for kind in letters) for _ in range(400)]
    rows = []
    for number in range(n_dated + n_undated):
        year, known = rng.randrange(1100, 1300), number < n_dated
        starts = [round(year - 1050 + rng.gauss(0, 8)) for _ in range(n_words // 3)]
        author = "Anselm" if year < 1200 else "Bernard"
        rows.append(
            {
                "id": f"{number:04}",
                "year": year if known else "",
                "truth": year,
                "author": author if known else "",
                "archive": "ABCD"[number % 4],
                "text": " ".join(" ".join(words[start : start + 3]) for start in starts),
            }
        )
    return rows


def _with_places(rows):
    """The rows with one of four towns, on both sides of the date line, where they have a year."""
    towns = [("16,5 S", "177 E"), ("-17.5", "179"), ("18°30′S", "179°W"), ("-19,5", "-177")]
    placed = []
    for row in rows:
        number = (row["truth"] - 1100) // 50
        cells = (f"Town {number}", *towns[number]) if row["year"] else ("",) * 3
        placed.append(row | dict(zip(("place", "lat", "lon"), cells, strict=True)))
    return placed


def _write(path, rows):
    with Path(path).open("w", encoding="utf8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def _read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def tables():
    return SimpleNamespace(invent=_invent, with_places=_with_places, write=_write, read=_read)


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """The rows of corpus.csv, which stands alone in the working folder."""
    monkeypatch.chdir(tmp_path)
    invented = _invent()
    _write("corpus.csv", invented)
    return invented


@pytest.fixture
def run(capsys):
    def run_command(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.err
        return printed

    return run_command


@pytest.fixture
def news(rows, tables):
    """The rows with full dates, of under three years."""
    for row in rows:
        row["truth"] = datetime.date(2021, 1, 1) + datetime.timedelta(5 * (row["truth"] - 1100))
        row["year"] = row["year"] and f"{row['truth']:%d/%m/%Y}"
    rows[0]["year"], rows[80]["year"] = rows[0]["truth"].year, f"after {rows[80]['truth']}"
    tables.write("corpus.csv", rows)
    return rows


@pytest.fixture
def longitudes(rows, tables):
    """The rows with a continuous quantity in place of their years."""
    for row in rows:
        row["east"] = (row.pop("truth") - 1150) / 7
        row["lon"] = row.pop("year") and f"{row['east']:.3f}".replace(".", ",")
    rows[0]["lon"] = ""
    tables.write("corpus.csv", rows)
    return rows
