import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and samples, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the real corpora are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def charters(shared):
    with (shared / "corpora" / "charters.jsonl").open(encoding="utf8") as lines:
        return [json.loads(line) for line in lines]
