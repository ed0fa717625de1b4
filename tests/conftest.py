import json
from pathlib import Path

import pytest

from kalends._native import core

pytest_plugins = ["command_fixtures", "estimator_fixtures"]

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


@pytest.fixture(params=core.instruction_sets())
def instruction_set(request):
    """Run a test on each set of kernels that this machine has."""
    core.use_instruction_set(request.param)
    yield request.param
    core.use_instruction_set(core.instruction_sets()[-1])
