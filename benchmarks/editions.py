"""Read whole XML editions: what is found in them, and how long it takes.

python benchmarks/editions.py EDITION_FOLDER... [--only counts|words|speed]

`words` is for EpiDoc editions that also list each text's words in a lemmatized version, as I.Sicily
does. `speed` compares with lxml's parse and `itertext`, for each edition as it is and gathered into
four large files. Both sides run on one thread, in alternation, and their processor time counts.
"""

import argparse
import re
import tempfile
import time
import unicodedata
import warnings
from pathlib import Path

from harness import alternated, duration, heading, row
from lxml import etree

import kalends
from kalends._io.xml.date_labels import span_of
from kalends._text import notation
from kalends._text.shingle_rules import GAP

LARGE_FILES = 4
TEI = "{http://www.tei-c.org/ns/1.0}"
# The gathered files repeat each other's ids.
PARSER = etree.XMLParser(collect_ids=False)
RECORD = ("title", "summary", "place", "shelfmark")


def print_counts(corpora):
    outcomes = ("Documents", "Dated", "Undated", "Date refused", "No text")
    heading("Edition", *outcomes, *map(str.capitalize, RECORD))
    for folder, corpus in corpora.items():
        numbers = [len(corpus.ids), corpus.dated.sum(), corpus.undated.sum()]
        numbers += [corpus.unreadable.sum(), corpus.texts.count("")]
        numbers += [sum(map(bool, corpus.columns.get(name, []))) for name in RECORD]
        row(folder.name, *(f"{number:,}" for number in numbers))


def letters(text):
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", text).casefold()))


def print_words(corpora):
    """Check the words that survive whole against the editors' own list. Capitals are not in it."""
    heading("Edition", "Whole words", "In the editors' list", "The others")
    for folder, corpus in corpora.items():
        n_words, others = 0, []
        surviving = notation.read(corpus.texts, "leiden")
        for file, text in zip(corpus.columns["file"], surviving, strict=True):
            if b"lemmatized" not in (data := (folder / file).read_bytes()):
                continue
            path = f".//{TEI}div[@subtype='simple-lemmatized']//{TEI}w"
            listed = {
                letters("".join(w.itertext())) for w in etree.XML(data, PARSER).iterfind(path)
            }
            pieces = [piece for piece in re.split(r"[\s.,·:;]+", text) if GAP not in piece]
            words = [word for word in pieces if listed and letters(word) and not word.isupper()]
            n_words += len(words)
            others += [
                f"{word} ({Path(file).stem})" for word in words if letters(word) not in listed
            ]
        if n_words:
            row(folder.name, f"{n_words:,}", f"{n_words - len(others):,}", ", ".join(others))


def all_text(files):
    for file in files:
        "".join(etree.parse(file, PARSER).getroot().itertext())


def read_afresh(folder):
    span_of.cache_clear()
    kalends.read_corpus(folder)


def gather(files, folder):
    for number in range(LARGE_FILES):
        corpus = etree.Element(f"{TEI}teiCorpus", nsmap={None: TEI.strip("{}")})
        corpus.extend(etree.parse(file).getroot() for file in files[number::LARGE_FILES])
        (folder / f"{number}.xml").write_bytes(etree.tostring(corpus, encoding="utf-8"))
    return sorted(folder.iterdir())


def compare(name, folder, files):
    peers = {"lxml": lambda: all_text(files)}
    found = alternated(lambda: read_afresh(folder), peers, clock=time.process_time)
    times = map(duration, (found.peers["lxml"].seconds, found.ours.seconds))
    row(name, f"{len(files):,}", *times, f"{1 / found.ratio:.1f}x")


def print_speed(folders):
    heading("Edition", "Files", "lxml", "Kalends", "Ratio")
    for folder in folders:
        # CapiTainS keeps its catalogues in files such as __cts__.xml, which neither side reads.
        files = [file for file in sorted(folder.rglob("*.xml")) if not file.name.startswith("__")]
        compare(folder.name, folder, files)
        with tempfile.TemporaryDirectory() as large:
            compare(f"{folder.name}, gathered", Path(large), gather(files, Path(large)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", choices=["counts", "words", "speed"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", kalends.CorpusWarning)
    if arguments.only != "speed":
        corpora = {folder: kalends.read_corpus(folder) for folder in arguments.folders}
        if arguments.only != "words":
            print_counts(corpora)
        if arguments.only != "counts":
            print_words(corpora)
    if arguments.only in (None, "speed"):
        print_speed(arguments.folders)


if __name__ == "__main__":
    main()
