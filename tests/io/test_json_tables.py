import json

import pytest
from corpus_files import ROWS, assert_clean


def test_json_lines(read):
    lines = [json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]]
    assert_clean(read("\r\n\r\n".join(lines), "corpus.jsonl"))


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


JSON_LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps(RECORDS), "a.json"),
        (json.dumps(RECORDS, indent=2), "a.jsonl"),
        (json.dumps({"title": "Charters", "tags": ["old"], "documents": RECORDS}), "a.json"),
        (JSON_LINES, "a.json"),
    ],
    ids=["array", "array named as lines", "enclosed array", "lines named as an array"],
)
def test_json(read, content, name):
    assert_clean(read(content, name))
