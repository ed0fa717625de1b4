import pytest


@pytest.mark.parametrize(
    "line",
    [
        "evaluate corpus.csv --label a --label b",
        "date corpus.csv --undated a --undated=b",
        "date corpus.csv --group a --group b",
        "neighbors corpus.csv -n 1 --count 2",
        "demo --report a.html --report b.html",
    ],
)
def test_a_second_value_is_never_dropped(run, rows, line):
    assert "can be given only once" in run(line, 2).err
