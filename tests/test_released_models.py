import json
from pathlib import Path

import numpy as np
import pytest
from models.write import answer, models

import kalends
from kalends._storage.container import VERSIONS

FOLDER = Path(__file__).with_name("models")
FILES = sorted(FOLDER.glob("version-*/*.kalends"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_file_opens_and_answers_as_it_did(path):
    saved = json.loads(path.with_suffix(".json").read_text())
    found = answer(kalends.load(path), saved["call"], saved["given"])
    if np.asarray(found).dtype.kind == "f":
        np.testing.assert_allclose(found, saved["answer"], rtol=1e-4, atol=1e-6)
    else:
        assert found == saved["answer"]


def test_the_current_version_has_a_file_of_each_kind():
    kept = {path.stem for path in FILES if path.parent.name == f"version-{VERSIONS['version']}"}
    assert kept >= {name for name, *_ in models()}
