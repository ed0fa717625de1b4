import multiprocessing
import os

import pytest

from kalends import Dater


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
