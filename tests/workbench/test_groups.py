"""The columns by which a whole group can be left out."""

import pytest

import kalends
from kalends._report.collection import Collection
from kalends._targets.kinds import target_of
from kalends._workbench.groups import Groups


@pytest.mark.parametrize(
    ("estimator", "answer", "names", "main", "first"),
    [
        (kalends.Dater, "date", ["date", "shelf"], None, "shelf"),
        (kalends.Dater, "date", ["date", "shelf", "archive"], None, "archive"),
        (kalends.Dater, "date", ["date", "shelf", "archive"], "shelf", "shelf"),
        (kalends.Attributor, "author", ["author", "date", "shelf"], None, "shelf"),
        (kalends.Attributor, "author", ["author"], None, ""),
    ],
)
def test_the_first_column_is_never_the_one_estimated(tables, estimator, answer, names, main, first):
    rows = tables.invent(30, 0)
    for n, row in enumerate(rows):
        row |= {"date": row["year"] // 7 * 7 + n % 2, "shelf": "xyz"[n % 3]}
    cells = {name: [row[name] for row in rows] for name in rows[0]}
    corpus = kalends.Corpus(cells["id"], cells["text"], columns={x: cells[x] for x in names})
    model = estimator().fit(corpus.texts, cells[answer], ids=corpus.ids)
    offered = [name for name, _ in Groups(Collection(target_of(model), corpus), main).describe()]
    assert offered[0] == first
    assert answer in offered
