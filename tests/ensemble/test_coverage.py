import multiprocessing
import os
from dataclasses import replace

import numpy as np
import pytest

from kalends import Dater
from kalends._dating.cell_distributions import CellDistributions, Tails
from kalends._dating.timeline import Timeline
from kalends._ensemble.coverage import Coverage


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_fit_after_its_parent(drift):
    """It would hang if the parent's fit had started OpenMP's threads."""
    known = drift.texts[:30], drift.years[:30]
    Dater().fit(*known)
    child = multiprocessing.get_context("fork").Process(target=Dater().fit, args=known, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("shape", [0.7, 1, 1.5])
def test_calibration_restores_the_coverage(shape):
    random, size = np.random.default_rng(0), 20_000
    tails = Tails(np.zeros((size, 2)), np.ones(size), None)
    found = CellDistributions(
        Timeline(np.arange(0, 1001.0, 10) - 0.5, 1), np.full((size, 100), 0.01), tails
    )
    known, new = np.floor(1000 * random.beta(shape, shape, (2, size)))
    shares = found.least_shares(known)
    coverage = Coverage.learn(shares, shares, np.ones(size), size)
    calibrated = replace(found, calibration=replace(tails, coverage=coverage))
    for level in (0.5, 0.8, 0.9):
        lower, _, upper = calibrated.intervals(level)
        assert np.mean((lower <= new) & (new <= upper)) == pytest.approx(level, abs=0.02)
