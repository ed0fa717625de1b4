"""Write a copy of an edition with the estimates and the decisions on its documents."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from .._decisions.applying import ByRow
from .._decisions.decision import REJECTED
from .._decisions.proposals import Proposal
from .._io.corpus import Corpus
from .._io.settled import PLACE, parse_place
from .._io.xml.marks import Status
from .._targets.target import PlaceNames
from .copying import Copy
from .edition_file import EditionFile
from .splicing import NotWritable
from .statement import Result, decided, estimated


class Change(NamedTuple):
    row: int
    status: Status
    question: str
    #: None takes away what an earlier run wrote.
    result: Result | None


@dataclass
class Account:
    """What went into a copy, and the ids of the documents whose results did not, by reason."""

    written: Counter[Status] = field(default_factory=Counter)
    not_written: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def changes(
    question: str, estimates: Mapping[int, Proposal | None], decisions: ByRow, names: PlaceNames
) -> Iterator[Change]:
    for row in sorted({*estimates, *decisions}):
        proposal, decision = estimates.get(row), decisions.get(row)
        if decision and decision.decision == REJECTED:
            proposal = None
        yield Change(row, "estimated", question, proposal and estimated(proposal))
        if decision and decision.gives_value:
            value = str(parse_place(decision.value, names)) if question == PLACE else decision.value
            yield Change(row, "accepted", question, decided(decision, value))


def write_copy(copy: Copy, corpus: Corpus, all_changes: list[Change]) -> Account:
    account = Account()
    # A linked file has several names, and an included part may be read twice.
    places = [at and (Path(os.path.realpath(at.file)), at.element) for at in corpus.locations]
    documents: defaultdict[Path, set[int]] = defaultdict(set)
    for path, number in filter(None, places):
        documents[path].add(number)
    own_files = {
        name: copy.files[at[0]]
        for name, at in zip(corpus.ids, places, strict=True)
        if at and len(documents[at[0]]) == 1
    }
    by_file: defaultdict[Path, dict[tuple[int, Status, str], Change]] = defaultdict(dict)
    for change in all_changes:
        if at := places[change.row]:
            by_file[at[0]].setdefault((at[1], change.status, change.question), change)
        elif change.result:
            account.not_written["the document is not in XML"].append(corpus.ids[change.row])
    with copy.draft() as draft:
        for path, wanted in by_file.items():
            name = copy.files[path]
            try:
                if copy.has_changed(path):
                    raise NotWritable("the file was changed after it had been read")
                links = partial(_link, own_files, name)
                file = EditionFile(draft / name, name.as_posix(), documents[path], links)
                faults = _put_all(file, wanted)
                (draft / name).write_bytes(file.xml.encode())
            except NotWritable as reason:
                faults = {change.row: str(reason) for change in wanted.values()}
            for change in wanted.values():
                if change.result and change.row in faults:
                    account.not_written[faults[change.row]].append(corpus.ids[change.row])
                elif change.result:
                    account.written[change.status] += 1
    return account


def _put_all(file: EditionFile, wanted: Mapping[tuple[int, Status, str], Change]) -> dict[int, str]:
    """Return the reason for each row that could not be written."""
    faults = {}
    for (number, status, question), change in wanted.items():
        try:
            file.put(number, status, question, change.result)
        except NotWritable as reason:
            faults[change.row] = str(reason)
    return faults


def _link(files: Mapping[str, Path], holder: Path, id: str) -> str | None:
    if id not in files:
        return None
    return quote(os.fsencode(Path(os.path.relpath(files[id], holder.parent)).as_posix()))
