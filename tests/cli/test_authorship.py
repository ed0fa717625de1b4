import csv
import json

import pytest
from authors import KNOWN, write
from click.testing import CliRunner

import kalends
from kalends._cli.commands import kalends as command


@pytest.fixture(scope="module")
def books():
    return [write(author, author, 6000) for author in KNOWN]


def test_the_verify_command(books, tmp_path):
    rows = [{"text": text, "author": f"{n}"} for n, text in enumerate(books)]
    rows += [{"text": write(0, 50, 4000), "said": said} for said in ("0", "1", None)]
    (tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def run(*options):
        arguments = [str(tmp_path / "books.jsonl"), "--label", "author", *map(str, options)]
        return CliRunner().invoke(command, ["verify", *arguments])

    def verdicts(*options):
        assert "cannot be measured" in run(*options, "--out", tmp_path / "out.csv").output
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            return [row["verdict"] for row in csv.DictReader(file)]

    assert verdicts("--claims", "said", "--save", tmp_path / "model") == ["yes", "no"]
    assert verdicts("--claim", "0", "--model", tmp_path / "model") == ["yes"] * 3
    said = run("--claim", "0", "--compare", "--out", tmp_path / "out.csv").output
    assert "samples from 6 labels" in said
    assert "not measured, for want of a second work" in said
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["delta_label"], first["reason"]) == ("0", "")
    by_impostors = kalends.impostors([rows[6]["text"]], books, KNOWN)
    assert float(first["impostors_score"]) == by_impostors.scores[0, 0]
    assert "either --claim" in run().output
    assert "No document has the label 'x'" in str(run("--claim", "x").exception)


def test_attribute_shows_the_usual_methods_beside_its_own(books, tmp_path):
    rows = [{"text": text, "author": name} for name, text in zip("abcdef", books, strict=True)]
    rows = [row | {"age": 20.5 + n} for n, row in enumerate(rows)] + [{"text": write(1, 50, 4000)}]
    (tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["attribute", str(tmp_path / "books.jsonl"), "--compare", "--label"]
    CliRunner().invoke(command, [*arguments, "author", "--out", str(tmp_path / "out.csv")])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["label"] == row["delta_label"] == "b"
    assert (
        row["impostors_label"]
        == kalends.impostors([rows[6]["text"]], books, list("abcdef")).label[0]
    )
    refused = CliRunner().invoke(command, [*arguments, "age", "--as", "numbers"])
    assert "--compare is for authors" in refused.output
