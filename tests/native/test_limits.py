import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="caps memory")
def test_limits_are_refused_before_memory_is_taken():
    script = """if True:
        import itertools, resource
        from kalends import MinHasher, NeighborIndex, Shingler, pairwise_distances
        many, huge = ["a b"] * 100_000, "a " * 50_000_001
        index = NeighborIndex(n_jobs=1, method="exact").fit(many)
        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * resource.getpagesize() + 200_000_000
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        for call in [
            lambda: Shingler().fit([huge]),
            lambda: Shingler(order=1001).fit(many),
            lambda: NeighborIndex().fit(itertools.repeat("a b", 100_000_001)),
            lambda: NeighborIndex(bands=200, rows=200).fit(many),
            lambda: MinHasher(16_385).transform(many),
            lambda: MinHasher(16_384).transform(many),
            lambda: pairwise_distances(many),
            lambda: index.distances(),
            lambda: index.kneighbors(None, 50_000),
        ]:
            try:
                call()
            except ValueError as error:
                print("the limit is" in str(error))"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == ["True"] * 9, result.stderr
