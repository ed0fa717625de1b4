"""Save one model of each kind in the current format, with its answers: python tests/models/write.py

It also records the stored names and fields. Files of a released version never change.
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import kalends
from kalends._storage.container import VERSIONS
from kalends._storage.schema import CLASSES, field_types

sys.path.insert(0, str(Path(__file__).parents[1]))
import reference

FORMULAS = ["In dei nomine trado ad altare", "Sciant presentes quod dedi", "Ἐν ἔτει χαίρειν"]
TEXTS = [
    f"{FORMULAS[number % 3]} .xii. {text}"
    for number, text in enumerate(reference.random_texts(0, 27, vocabulary=12, longest=6))
]
TRAINING, QUERIES = TEXTS[:24], TEXTS[24:]
YEARS = 800 + 20 * (np.arange(24) % 3) + np.arange(24) // 3
LABELS, GROUPS = ["east", "west", "south"] * 8, np.arange(24) // 6
POINTS = np.column_stack([YEARS / 20, YEARS % 7])
DISTANCES = kalends.pairwise_distances(TRAINING)


def models():
    """A name, a model, and the method and input that it must go on answering alike."""
    index, regressor = kalends.NeighborIndex, kalends.KernelRegressor
    ids = [f"no. {number}" for number in range(24)]
    lsh = {"method": "lsh", "recall": None, "candidates": 5, "num_perm": 8, "n_neighbors": 3}
    yield "shingler", kalends.Shingler(fold=True).fit(TRAINING), "name_columns", QUERIES
    yield "minhasher", kalends.MinHasher(4), "transform", QUERIES
    yield "exact", index().fit(TRAINING, ids=ids), "distances", QUERIES
    yield "lsh", index("cosine", idf=True, g="log", **lsh).fit(TRAINING), "kneighbors", QUERIES
    yield "regressor", regressor(order=[1, 2], length=True).fit(TRAINING, YEARS), "predict", QUERIES
    yield (
        "places",
        regressor(bandwidth="local", spherical=True).fit(TRAINING, POINTS),
        "predict",
        QUERIES,
    )
    yield "vectors", regressor("euclidean").fit(POINTS, YEARS), "predict", POINTS[:2].tolist()
    yield (
        "matrix",
        regressor("precomputed").fit(DISTANCES, YEARS),
        "predict",
        DISTANCES[:2].tolist(),
    )
    yield "classifier", kalends.KernelClassifier().fit(TRAINING, LABELS), "predict_proba", QUERIES
    ordered = kalends.KernelClassifier(ordered=True)
    yield "ordered", ordered.fit(TRAINING, np.arange(24) % 3), "predict", QUERIES
    yield "dater", kalends.Dater().fit(TRAINING, YEARS, GROUPS), "predict_interval", QUERIES
    yield "attributor", kalends.Attributor().fit(TRAINING, LABELS), "predict_proba", QUERIES
    yield (
        "locator",
        kalends.Locator().fit(TRAINING, POINTS, GROUPS),
        "estimate.expected_error",
        QUERIES,
    )
    with patch("kalends._ensemble.indexed_corpus.MAX_SAMPLE", 16):
        sampled = kalends.Dater("lsh").fit(TRAINING, YEARS, ids=ids)
        graded = kalends.Attributor().fit(TRAINING, np.arange(24) % 3)
    with_clause = [f"{text} anno domini quod dedi" for text in QUERIES]
    yield "dater-lsh-local-ridge", sampled, "predict_interval", with_clause
    with patch("kalends._ensemble.sources.ridges.LEAST_LINKS", 10):
        days = np.datetime64("2020-01-01") + YEARS.astype("m8[D]")
        known = {"side": LABELS, "size": YEARS % 7}
        undated = [f"{text} quod" for text in TRAINING]
        informed = kalends.Dater().fit(TRAINING, days, covariates=known, undated=undated)
    yield "dater-covariates-undated-days", informed, "estimate.expected_error", QUERIES
    yield "attributor-local-ridge", graded, "estimate.none_probability", QUERIES
    restorer = kalends.Restorer().fit(TRAINING, ids, years=YEARS, places=LABELS)
    yield "restorer", restorer, "restore.probabilities", "In dei [---] trado ad al[....]"
    yield "paper-dater", kalends.PaperDater().fit(TRAINING, YEARS), "estimate.upper", QUERIES
    yield (
        "paper-attributor",
        kalends.PaperAttributor().fit(TRAINING, LABELS),
        "estimate.label",
        QUERIES,
    )


def schema():
    for name in kalends.__all__:
        getattr(kalends, name)  # Importing a class declares it.
    return {name: sorted(field_types(CLASSES[name])) for name in sorted(CLASSES)}


def answer(model, call, given):
    method, _, field = call.partition(".")
    result = getattr(model, method)(given)
    result = result[0] if method == "restore" else result
    return np.asarray(getattr(result, field) if field else result).tolist()


if __name__ == "__main__":
    folder = Path(__file__).with_name(f"version-{VERSIONS['version']}")
    folder.mkdir()
    lines = [f" {json.dumps(name)}: {json.dumps(fields)}" for name, fields in schema().items()]
    (folder / "schema.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for name, model, call, given in models():
        model.save(folder / f"{name}.kalends")
        expected = {"call": call, "given": given, "answer": answer(model, call, given)}
        (folder / f"{name}.json").write_text(json.dumps(expected) + "\n")
