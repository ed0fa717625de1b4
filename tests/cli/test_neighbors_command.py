import json
from pathlib import Path

import numpy as np
import pytest

import kalends


def column(rows, name):
    return [row[name] for row in rows]


def test_neighbors_match_the_distances(run, rows):
    run("neighbors corpus.csv -n 3 --metric cosine --order 1 --group archive --out near.jsonl")
    found = list(map(json.loads, Path("near.jsonl").read_text().splitlines()))
    distances = kalends.pairwise_distances(column(rows, "text"), metric="cosine", order=1)
    assert len(found) == 3 * len(rows)
    for row in found:
        own, other = int(row["id"]), int(row["neighbor"])
        expected = np.sort(distances[own, np.arange(len(rows)) % 4 != own % 4])[row["rank"] - 1]
        assert own % 4 != other % 4
        assert distances[own, other] == pytest.approx(expected)
        assert row["similarity"] == pytest.approx(1 - expected, abs=1e-4)


def test_neighbors_of_few_documents(run, rows, tables):
    texts = {"a": "in nomine domini", "b": "in nomine patris", "c\x1b[2J": "quite unrelated"}
    records = [json.dumps({"id": name, "text": text}) for name, text in texts.items()]
    Path("few.jsonl").write_text("\n".join(records))
    printed = run("neighbors few.jsonl --save index").out
    assert [line.split() for line in printed.splitlines()[-3:]] == [
        ["a", "1", "b", "0.3333"],
        ["b", "1", "a", "0.3333"],
        ["c", "[2J"],
    ]
    tables.write("new.csv", [{"id": "q", "text": "nomine patris"}])
    for line in ("few.jsonl --queries new.csv", "new.csv --model index"):
        assert run(f"neighbors {line} --of q").out.split()[-4:] == ["q", "1", "b", "0.5"]


def test_neighbors_by_delta(rows, run, tables):
    run("neighbors corpus.csv --metric burrows_delta --n-words 50 -n 1 --group archive --out n.csv")
    texts, archives = ([row[name] for row in rows] for name in ("text", "archive"))
    deltas = kalends.pairwise_distances(texts, metric="burrows_delta", n_words=50)
    deltas[np.equal.outer(archives, archives)] = np.inf
    found = tables.read("n.csv")
    assert [int(row["neighbor"]) for row in found] == deltas.argmin(axis=1).tolist()
    assert [float(row["delta"]) for row in found] == deltas.min(axis=1).round(4).tolist()
    assert "--n-words is for" in run("neighbors corpus.csv --n-words 50", code=2).err


def test_neighbors_above_a_threshold(run, rows, tables):
    same = [rows[0] | {"id": f"copy{n}", "archive": "Z"} for n in range(7)]
    tables.write("corpus.csv", [*rows[:3], *same])

    def neighbors(options):
        assert (
            "All numbers are read alike" in run(f"neighbors corpus.csv {options} --out n.csv").out
        )
        return [(row["id"], row["rank"], row["neighbor"]) for row in tables.read("n.csv")]

    found = neighbors("--min-similarity 0.9 --of 0000 --of 0001 --save index")
    assert found == [*(("0000", str(n + 1), f"copy{n}") for n in range(7)), ("0001", "", "")]
    assert neighbors("--min-similarity 1 --of 0000 --of 0001 -n 2") == [*found[:2], found[-1]]
    assert neighbors("--min-similarity 0.9 --of copy3 --group archive") == [("copy3", "1", "0000")]
    assert "numbers" not in run("neighbors corpus.csv --keep-numbers").out
