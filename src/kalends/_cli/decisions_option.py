"""The option --decisions."""

from collections import Counter
from dataclasses import replace

import numpy as np

from .._decisions.applying import ByRow, match, warn_of_absent, with_decisions
from .._decisions.decision import REJECTED, Decision
from .._decisions.decision_table import SUFFIXES, DecisionTable
from .._decisions.proposals import question_for
from .._io.columns import column_key
from .._io.corpus import Corpus
from .._io.outputs import check_output
from .._io.settled import DATE
from .._report.collection import distinct_ids
from .._targets.records import Choices, Records
from .console import counted, say
from .corpora import Reading, input_paths


def open_table(paths: list[str], reading: Reading, *more: str | None) -> DecisionTable | None:
    """The table for the workbench to write to, which is made if need be."""
    if (path := reading.get("decisions")) is None:
        return None
    others = {name: value for name, value in reading.items() if name != "decisions"}
    check_output(path, input_paths(paths, others, *more), suffixes=SUFFIXES)
    table = DecisionTable(path)
    table.create()
    return table


def decided(
    corpus: Corpus, more: Corpus | None, choices: Choices, reading: Reading
) -> tuple[Corpus, Corpus | None]:
    """Fill in what was decided. A further document with a decided value joins the corpus."""
    if "decisions" not in reading:
        return corpus, more
    whole, decisions = corpus if more is None else corpus.join(more), _read(reading)
    matched = match(whole, decisions)
    words = Counter(each.decision for rows in matched.values() for each in rows.values())
    tally = "".join(f", {n:,} {word}" for word, n in sorted(words.items()))
    say(f"Read {counted(words.total(), 'decision')} from {reading['decisions']}{tally}.")
    warn_of_absent(whole, decisions)
    columns = choices.names, *map(choices.coordinates.get, ("latitude", "longitude"))
    whole = with_decisions(whole, matched, columns)
    sources = (*whole.sources, DecisionTable(reading["decisions"]).path)
    whole = replace(whole, ids=distinct_ids(whole.ids), sources=sources)
    if more is None:
        return whole, None
    is_known = np.arange(len(whole)) < len(corpus)
    is_known[[x for rows in matched.values() for x, each in rows.items() if each.gives_value]] = (
        True
    )
    return whole.select(is_known), replace(whole.select(~is_known), sources=more.sources)


def decisions_on(records: Records, reading: Reading) -> tuple[str, ByRow]:
    """The question that these records answer, and the decisions on it."""
    question = question_for(records.target_type.kind, records.choices.label)
    return question, match(records.corpus, _read(reading)).get(column_key(question), {})


def rejected_rows(records: Records, reading: Reading) -> list[int]:
    return [x for x, each in decisions_on(records, reading)[1].items() if each.decision == REJECTED]


def undecided(records: Records, reading: Reading) -> Records:
    """Estimate nothing that was decided, except within a date that has an open end."""
    question, decisions = decisions_on(records, reading)
    is_open = ~records.corpus.dated & (question == DATE)
    settled = [x for x, each in decisions.items() if each.decision == REJECTED or not is_open[x]]
    return replace(records, wanted_rows=records.wanted_rows[~np.isin(records.wanted_rows, settled)])


def _read(reading: Reading) -> list[Decision]:
    path = reading.get("decisions")
    return [] if path is None else list(DecisionTable(path).read().values())
