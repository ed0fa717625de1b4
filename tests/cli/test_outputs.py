import os
import subprocess
import sys
from pathlib import Path

import pytest

from kalends import Dater, load


def test_files_are_written_though_nobody_reads_the_messages(rows, tables):
    rows[0]["year"] = "soon"  # This gives a warning.
    tables.write("corpus.csv", rows)
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    line = "date corpus.csv --out dates.csv --report dates.html --save model"
    command = [sys.executable, "-m", "kalends", *line.split()]
    done = subprocess.run(command, stdout=writing_end, stderr=writing_end)
    os.close(writing_end)
    assert done.returncode == 0
    assert len(tables.read("dates.csv")) == 8
    assert Path("dates.html").stat().st_size
    assert isinstance(load("model"), Dater)


@pytest.mark.parametrize("content", ["a", "My notes on the charters, which took years to make."])
def test_a_model_replaces_no_other_file(rows, run, content):
    Path("notes.doc").write_text(content)
    assert "not a Kalends model" in run("date corpus.csv --save notes.doc", code=1).err
    assert Path("notes.doc").read_text() == content


def test_a_model_replaces_a_model_or_an_empty_file(rows, run):
    model = Path("model")
    model.touch()
    for _ in range(2):
        run("date corpus.csv --method paper --save model")
    whole = model.stat().st_size
    model.write_bytes(model.read_bytes()[:100])
    run("date corpus.csv --method paper --save model")
    assert model.stat().st_size == whole
