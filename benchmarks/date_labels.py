"""Compare `parse_date` with the years that the charters' editors gave their own date labels.

Usage: python benchmarks/date_labels.py CORPORA_FOLDER
"""

import json
import re
import sys
from collections import Counter
from math import inf
from pathlib import Path

from kalends import parse_date

PLAIN = re.compile(r"(\d{3,4})(?: ?[-–] ?(\d{3,4}))?")
OVERLAPS = "overlaps the editors' range"


def outcome(label: str, editors_first: int | None, editors_last: int | None) -> str:
    try:
        first, last = parse_date(label)
    except ValueError:
        return "refused with a message"
    editors_have_none = editors_first is None and editors_last is None
    if first is None and last is None:
        return "undated for both" if editors_have_none else "undated, but the editors give years"
    if editors_have_none:
        return "read, but the editors give no years"
    overlap = max(first or -inf, editors_first or -inf) <= min(last or inf, editors_last or inf)
    return OVERLAPS if overlap else "outside the editors' range"


def main(folder: Path) -> None:
    with (folder / "charters.jsonl").open(encoding="utf8") as lines:
        charters = [row for row in map(json.loads, lines) if row["date_label"]]
    labels: dict[str, Counter[str]] = {}
    for row in charters:
        found = outcome(row["date_label"], row["year_min"], row["year_max"])
        labels.setdefault(found, Counter())[row["date_label"]] += 1
    print(f"| Outcome | Of {len(charters):,} labels | Share | Labels |\n| --- | --- | --- | --- |")
    for found, counts in sorted(labels.items(), key=lambda item: -item[1].total()):
        listed = "" if found == OVERLAPS else ", ".join(f"`{k}` ({n})" for k, n in counts.items())
        print(f"| {found} | {counts.total():,} | {counts.total() / len(charters):.2%} | {listed} |")
    matches = filter(None, (PLAIN.fullmatch(row["date_label"]) for row in charters))
    plain = [(match[0], int(match[1]), int(match[2] or match[1])) for match in matches]
    exact = [parse_date(label) == (first, last) for label, first, last in plain if first <= last]
    print(f"\n{sum(exact):,} of {len(exact):,} plain years and ranges give just what is written.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
