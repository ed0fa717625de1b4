import _thread
import signal
import sys
import threading

import pytest
import reference

from kalends import (
    NeighborIndex,
)
from kalends._base import parallel
from kalends._search import postings

TEXTS = reference.office_texts(3, 1500)


def test_ctrl_c_stops_the_work_and_its_threads(request):
    # Background jobs start with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    begun, n_threads = [], threading.active_count()

    def work(start, stop):
        begun.append(start)
        if start == 5:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        parallel.run_ranges(work, 100_000, 1, n_jobs=3)
    assert len(begun) < 1000
    assert threading.active_count() == n_threads


@pytest.mark.parametrize("progress", [True, False])
def test_long_work_shows_a_bar_on_a_terminal(progress, monkeypatch, capsys):
    monkeypatch.setattr(parallel, "QUIET_SECONDS", -1)
    monkeypatch.setattr(postings, "STEP_ENTRIES", 10_000)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    NeighborIndex(progress=progress).fit(TEXTS).kneighbors()
    shown = capsys.readouterr().err
    assert all((title in shown) == progress for title in ("Shingling", "Indexing", "Searching"))
