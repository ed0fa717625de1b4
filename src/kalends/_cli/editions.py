"""The option --edition."""

from collections.abc import Sequence
from pathlib import Path

from .._decisions.proposals import all_proposals
from .._editions.copying import Copy
from .._editions.edition import Change, changes, write_copy
from .._io.columns import first_few
from .._io.folders import is_folder_or_xml
from .._results.estimates import Estimates
from .._targets.query import Query
from .._targets.records import Records
from .._targets.target import Target
from .console import counted, say, warn
from .corpora import Reading
from .decisions_option import decisions_on
from .output_files import Outputs, given


class Edition:
    """The copy that a job will write. Making one refuses a folder that must not be written."""

    def __init__(
        self, folder: str, paths: Sequence[str | None], outputs: Outputs, reading: Reading
    ) -> None:
        self._folder, self._reading = folder, reading
        sources = [Path(path) for path in dict.fromkeys(given(*paths))]
        editions = [path for path in sources if path.exists() and is_folder_or_xml(path)]
        self._copy = Copy(folder, editions, given(outputs.out, outputs.report, outputs.save))
        self._changes: list[Change] = []

    def check(self, records: Records) -> None:
        if not any(records.corpus.locations):
            raise ValueError("--edition needs documents in TEI, EpiDoc or CEI; use --out instead.")

    def add(self, records: Records, target: Target, query: Query, estimates: Estimates) -> None:
        question, decisions = decisions_on(records, self._reading)
        found = all_proposals(records, target, query, estimates)
        self._changes += changes(question, found, decisions, records.place_names)

    def write(self, records: Records) -> None:
        account = write_copy(self._copy, records.corpus, self._changes)
        estimates = counted(account.written["estimated"], "estimate")
        decided = counted(account.written["accepted"], "decided value")
        say(f"Copied the edition to {self._folder}, with {estimates} and {decided}.")
        for reason, ids in account.not_written.items():
            results = counted(len(ids), "result")
            warn(f"Warning: The copy lacks {results}, because {reason}: {first_few(ids)}.")
        if names := list(map(str, self._copy.left_out)):
            warn(f"Warning: Did not copy these links or devices: {first_few(names)}.")
