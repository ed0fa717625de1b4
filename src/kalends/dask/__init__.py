"""Work on a Dask cluster: indexes in shards, copies, and the answers of saved models."""

from importlib.util import find_spec

if find_spec("dask") is None:
    raise ModuleNotFoundError('kalends.dask needs Dask: pip install "dask[distributed]"')

from ._copies import find_copies
from ._deduplication import Deduplication, deduplicate
from ._index import ShardedIndex, build_index
from ._saved_models import answer

__all__ = ["Deduplication", "ShardedIndex", "answer", "build_index", "deduplicate", "find_copies"]
