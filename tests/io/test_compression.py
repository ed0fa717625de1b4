import gzip
import json

import pytest
from corpus_files import ROWS, as_csv, assert_clean

RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


JSON_LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (as_csv(ROWS), "a.csv.gz"),
        (as_csv(ROWS, "\t"), "a.TSV.GZ"),
        (JSON_LINES, "a.jsonl.gz"),
        (json.dumps(RECORDS), "a.json.gz"),
    ],
    ids=lambda value: value[:10],
)
def test_compressed_tables(read, content, name):
    assert_clean(read(gzip.compress(content.encode()), name))


def test_gzip_expansion_is_limited(read):
    with pytest.raises(ValueError, match=r"a\.csv\.gz .* 200 times its size"):
        read(gzip.compress(b"text\n" + b"a" * 21_000_000), "a.csv.gz")
