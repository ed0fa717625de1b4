"""How near exact search comes to the machine's memory speed, on 200,000 documents."""

import argparse
from pathlib import Path

import numpy as np
from harness import duration, heading, row, synthetic, timed

from kalends import NeighborIndex

BITMAP_BITS = 24


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    documents, texts = synthetic(parser.parse_args().folder, 200_000)
    index = NeighborIndex(method="exact", n_jobs=1).fit(documents)
    queries, inverted = index.encode(texts), index._fitted.snapshot.inverted
    seconds = timed(lambda: index.kneighbors(queries))[0] / len(queries)

    columns = queries.rows.columns[queries.rows.columns >= 0]
    sizes = inverted.starts[columns + 1] - inverted.starts[columns]
    listed, bitmaps = (part.sum() / len(queries) for part in np.divmod(sizes, 1 << BITMAP_BITS))
    n_bytes = 4 * listed + bitmaps * len(documents) / 8
    heading("One query", "Amount", "Time")
    row(
        "Exact top 10",
        f"{bitmaps:.0f} bitmaps and {listed:,.0f} listed documents",
        duration(seconds),
    )
    # NumPy's maximum is one vector operation for each load, so it runs at the speed of either.
    for place, size in (("memory", len(inverted.words)), ("the first cache", 8192)):
        words = np.broadcast_to(inverted.words[:size], (len(inverted.words) // size, size))
        rate = words.nbytes / timed(words.max)[0]
        amount = f"{n_bytes / 1e6:.1f} MB at {rate / 1e9:.0f} GB/s"
        row(f"Only reading as much, from {place}", amount, duration(n_bytes / rate))


if __name__ == "__main__":
    main()
