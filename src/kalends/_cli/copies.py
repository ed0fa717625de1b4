"""`kalends copies`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._io.corpus import Corpus
from .._io.document_table import as_unique_table
from .._io.results import check_results_path
from .._search.copies import choose_representatives, find_copies
from .console import counted, say
from .corpora import input_paths, read
from .files import Outputs, given


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    unique: str | None,
    reading: dict[str, Any],
    **likeness: Any,
) -> None:
    inputs = input_paths(paths, reading)
    outputs = Outputs(inputs, out)
    if unique is not None:
        check_results_path(unique, inputs, other_outputs=given(out))
    corpus = read(paths, reading, dates=False)

    clusters = find_copies(corpus.texts, **likeness)
    chosen, sizes = _representatives(corpus, clusters), np.bincount(clusters)
    n_clusters, n_spare = int((sizes > 1).sum()), len(corpus) - len(chosen)
    if n_clusters:
        say(
            f"Found {counted(n_clusters, 'cluster')} of copies, with "
            f"{counted(n_clusters + n_spare, 'document')}; the largest has {sizes.max():,}. "
            f"Keeping one from each would leave out {n_spare:,}."
        )
    else:
        say("Found no copies.")

    is_chosen = chosen[clusters] == np.arange(len(corpus))
    if out is not None or unique is None:
        # The largest clusters come first, each led by its representative.
        rows = np.lexsort((~is_chosen, clusters, -sizes[clusters]))[: n_clusters + n_spare]
        results = {
            "cluster": np.cumsum(is_chosen[rows]).tolist(),
            "cluster_size": sizes[clusters[rows]].tolist(),
            "representative": [corpus.ids[row] for row in chosen[clusters[rows]]],
            "kept": is_chosen[rows].tolist(),
        }
        outputs.put_table(results, corpus.select(rows))
    if unique is not None:
        table = as_unique_table(corpus.select(is_chosen), sizes[clusters[is_chosen]].tolist())
        Outputs(inputs, unique).put_table(*table)


def _representatives(corpus: Corpus, clusters: np.ndarray) -> np.ndarray:
    """Among identical texts the ids decide, so that the order of the rows does not."""
    by_id = sorted(range(len(corpus)), key=corpus.ids.__getitem__)
    texts = [corpus.texts[row] for row in by_id]
    return np.array(by_id, np.int64)[choose_representatives(texts, clusters[by_id])]
