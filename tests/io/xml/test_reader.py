import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus

EDITIONS = Path(__file__).parent / "editions"


CASES = [json.loads(line) for line in (EDITIONS / "expected.jsonl").read_text("utf8").splitlines()]


def test_samples(shared):
    with pytest.warns(CorpusWarning, match="HD070403.xml is empty"):
        inscriptions = read_corpus(shared / "samples" / "epidoc")
    assert inscriptions.years.tolist() == [[71, 130], [-71, -31], [-100, -1], [98, 98]]
    charters = read_corpus(shared / "samples" / "tei")
    np.testing.assert_equal(charters.years[:, 1], [np.nan, 783, 775, 833, 744])
    assert not any(c.isdigit() for text in charters.texts + inscriptions.texts for c in text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_faults_met_in_real_editions(case):
    with warnings.catch_warnings(action="ignore", category=CorpusWarning):
        corpus = read_corpus(EDITIONS / case["file"])
    expected = case["documents"]
    assert [re.findall(r"\w+", text) for text in corpus.texts] == [
        document["text"].split() for document in expected
    ]
    years = [[document["earliest"], document["latest"]] for document in expected]
    np.testing.assert_equal(corpus.years, np.array(years, float))
    for name in ("place", "author"):
        if name in expected[0]:
            assert corpus.labels(name) == [document[name] for document in expected]
    assert [problem.kind for problem in corpus.problems] == [
        "text" for document in expected if not document["text"]
    ]
