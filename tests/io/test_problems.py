import pytest

from kalends import CorpusWarning, read_corpus


def test_problems_are_summed_up_by_cause(tmp_path):
    rows = [f"a,soon{letter} 1245" for letter in "bcdfg"] + ["a,1250-1240", ",1245"]
    (tmp_path / "a.csv").write_text("\n".join(["text,date", *rows]))
    with pytest.warns(CorpusWarning) as warned:
        assert len(read_corpus(tmp_path / "a.csv").problems) == 7
    lines = str(warned[0].message).splitlines()
    assert [line for line in lines if not line.startswith("  a.csv, row")] == [
        "Date not read: a word is not understood (5):",
        "  and 2 more",
        "Date not read: the range runs backwards (1):",
        "No text (1):",
        "Corpus.problems lists them all.",
    ]
    assert len(lines) == 10
