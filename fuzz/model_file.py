"""Fuzz the model loader with atheris; docs/development.md has the command.

Each input is a list of edits to a good file. The checksum is then mended, or no edit would get
past it. A file must be refused with a ModelFileError, or load and be safe to use.
"""

import contextlib
import re
import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import xxhash

import kalends

with atheris.instrument_imports(include=["kalends"]):
    from kalends import (
        Attributor,
        Dater,
        KernelClassifier,
        KernelRegressor,
        Locator,
        NeighborIndex,
        PaperAttributor,
        PaperDater,
        Restorer,
        Shingler,
    )
    from kalends._ensemble import indexed_corpus

WORDS = "in dei nomine ego dedi et concessi terram sancto petro pro anima mea".split()  # noqa: SIM905
TEXTS = [
    " ".join(WORDS[(i * j + j * j // (i % 5 + 1)) % 13] for j in range(4 + i % 9))
    for i in range(40)
]
YEARS, LABELS = range(1000, 1040), ["a", "b"] * 20
PLACES = [(40 + i % 5, i % 7) for i in range(40)]
MODELS = [
    NeighborIndex(),
    NeighborIndex("overlap", order=1),
    NeighborIndex(
        "cosine",
        method="lsh",
        recall=None,
        candidates=5,
        idf=True,
        g="log",
        num_perm=4,
        n_neighbors=2,
    ),
    Shingler(unit="char"),
    KernelRegressor(order=[1, 2], n_neighbors=3, bandwidth=0.1),
    KernelClassifier(n_neighbors=3, bandwidth="local"),
    Dater(),
    Attributor(),
    Locator(),
    PaperDater(),
    PaperAttributor(),
    Restorer(),
]
SCRATCH = tempfile.TemporaryDirectory()
PATH = Path(SCRATCH.name, "model")


def saved(model: object, **extra: object) -> bytes:
    labels = LABELS if isinstance(model, Attributor | PaperAttributor | KernelClassifier) else YEARS
    labels = PLACES if isinstance(model, Locator) else labels
    model.set_params(n_jobs=1).fit(TEXTS, labels, **extra).save(PATH)
    return PATH.read_bytes()


def use(model: object) -> None:
    for name, arguments in [
        ("kneighbors", [TEXTS[:4], 2]),
        ("distances", []),
        ("add", [TEXTS[:6]]),
        ("radius_neighbors", []),
        ("transform", [TEXTS[:4]]),
        ("predict", [TEXTS[:2]]),
        ("estimate", [TEXTS[:2]]),
        ("explain", [TEXTS[0]]),
        ("restore", ["in dei [...]ine ego [---] et"]),
    ]:
        with contextlib.suppress(Exception):  # a wrong answer or an error, but no crash
            getattr(model, name)(*arguments)


def test_one(data: bytes) -> None:
    edits = atheris.FuzzedDataProvider(data)
    original = FILES[edits.ConsumeIntInRange(0, len(FILES) - 1)]
    content, header_end = bytearray(original[:-8]), 8 + int.from_bytes(original[:8], "little")
    digits = [match.start() for match in re.finditer(rb"\d", original[:header_end])]
    while edits.remaining_bytes():
        kind = edits.ConsumeIntInRange(0, 3)
        if kind == 0:
            content[edits.PickValueInList(digits)] = edits.PickValueInList(list(b"0123456789-"))
        else:
            low, high = (0, header_end) if kind == 1 else (header_end, len(content))
            content[edits.ConsumeIntInRange(low, high - 1)] = edits.ConsumeIntInRange(0, 255)
    PATH.unlink()  # The last model may still have it mapped.
    PATH.write_bytes(content + xxhash.xxh3_64_digest(content))
    try:
        model = kalends.load(PATH)
    except kalends.ModelFileError:
        return
    use(model)


warnings.simplefilter("ignore")
FILES = [saved(model) for model in MODELS]
indexed_corpus.MAX_SAMPLE = 25  # so that the rest need the ridge on neighbours
FILES += [saved(Dater(), undated=TEXTS, covariates={"side": LABELS}), saved(Dater("lsh"))]
atheris.Setup(sys.argv, test_one)
atheris.Fuzz()
