"""Write dates, places and labels into copies of whole editions, and check each copy.

python benchmarks/write_back.py EDITIONS_FOLDER [--only NAME] [--validator "jing tei_all.rng"]

Each command runs on the last one's copy. The final run repeats the first, and should add nothing.
"""

import argparse
import hashlib
import re
import shlex
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from harness import heading, row
from lxml import etree

import kalends

#: Each edition, with a column that some of its documents lack.
LABELS = {"formulae": "author", "schnitzler": "object", "sicily": "material"}
RESULTS = etree.XPath("//*[starts-with(@n, 'kalends ')]")
FILES_PER_VALIDATION = 1000


def digests(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {x.relative_to(folder): hashlib.sha256(x.read_bytes()).digest() for x in files}


def run(command, source, copy):
    """Return what a command says if it refuses, and otherwise None."""
    outputs = ["--edition", copy, "--out", copy.with_suffix(".csv")]
    line = [sys.executable, "-m", "kalends", *command, source, *outputs]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    return done.stderr.strip().splitlines()[-1] if done.returncode else None


def only_insertions(source, copy):
    rest = iter(copy.read_bytes())
    return all(byte in rest for byte in source.read_bytes())


def describe(result):
    """Yield what is counted of one result."""
    said = "".join(result.itertext())
    parent, tag = (etree.QName(each).localname for each in (result.getparent(), result))
    yield f"results in {parent}/{tag}"
    agents = set(result.xpath("//@xml:id"))
    if result.get("cert") and {x[1:] for x in result.get("resp", "#").split()} <= agents:
        yield "results with responsibility and certainty"
    if "Parallels: " in said or "the text states" in said:
        yield "results with parallels or a stated year"
    if "hangs on one document" in said:
        yield f"fragile results, of {result.get('cert')} certainty"


def errors(validator, folder, names):
    """Count each file's errors by their messages. The validator must print them as Jing does."""
    found = Counter()
    for start in range(0, len(names), FILES_PER_VALIDATION):
        files = [folder / name for name in names[start : start + FILES_PER_VALIDATION]]
        done = subprocess.run([*validator, *files], capture_output=True, text=True, check=False)
        lines = re.findall(
            rf"{re.escape(str(folder))}/(.*?):\d+:\d+: (.*?)(?:;|$)", done.stdout, re.M
        )
        if done.returncode and (not lines or ": fatal: " in done.stdout):
            sys.exit(done.stdout[-500:] + done.stderr)
        found.update(lines)
    return found


def read_differently(source, copy):
    """The number of documents whose text, date or any other column is no longer read the same."""
    old, new = map(kalends.read_corpus, (source, copy))
    assert (old.ids, list(old.columns)) == (new.ids, list(new.columns))
    differs = ~np.isclose(old.years, new.years, equal_nan=True).all(axis=1)
    for name, cells in {"text": old.texts, **old.columns}.items():
        others = new.columns.get(name, new.texts)
        differs |= [repr(a) != repr(b) for a, b in zip(cells, others, strict=True)]
    return int(differs.sum())


def measure(source, scratch, validators):
    before, copy = digests(source), source
    commands = [["date"], ["locate"], ["attribute", "--label", LABELS[source.name]], ["date"]]
    for n, command in enumerate(commands):
        if refusal := run(command, copy, scratch / str(n)):
            yield f"`{command[0]}` refuses", refusal
        else:
            previous, copy = copy, scratch / str(n)
    after, last = digests(copy), digests(previous)
    assert after.keys() == before.keys()
    changed = sorted(name for name in before if before[name] != after[name])
    yield "files", len(before)
    yield "files with results", len(changed)
    yield (
        "of those, changed only by insertions",
        sum(only_insertions(source / name, copy / name) for name in changed),
    )
    results = (x for name in changed for x in RESULTS(etree.parse(copy / name)))
    yield from sorted(Counter(fact for each in results for fact in describe(each)).items())
    yield "files changed by dating again", sum(after[name] != last[name] for name in after)
    yield "documents read differently from the copy", read_differently(source, copy)
    for validator in validators:
        old, new = (errors(validator, folder, changed) for folder in (source, copy))
        schema = Path(validator[-1]).name
        yield (
            f"files with results that were valid by {schema}",
            len(changed) - len(dict(old.keys())),
        )
        yield f"new errors by {schema}", (new - old).total()
    yield "source untouched", digests(source) == before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("editions", type=Path, help="the folder that holds the unpacked editions")
    parser.add_argument("--only", choices=LABELS, action="append")
    parser.add_argument("--validator", type=shlex.split, action="append", default=[])
    given = parser.parse_args()
    warnings.simplefilter("ignore", kalends.CorpusWarning)
    for name in given.only or LABELS:
        heading(name, "Count")
        with tempfile.TemporaryDirectory() as scratch:
            for cells in measure(given.editions.resolve() / name, Path(scratch), given.validator):
                row(*cells)


if __name__ == "__main__":
    main()
