"""`kalends restore`."""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import click
import numpy as np

from .._base.arguments import BracketWarning, LongGapWarning
from .._base.parallel import map_ordered, with_progress
from .._io.columns import first_few, shortened
from .._io.coordinates import cited_places
from .._io.corpus import Corpus
from .._restoring.answerer import LIKELY
from .._restoring.gap_question import MOST_LETTERS
from .._restoring.restorer import MOST_READINGS, Restorer
from .._restoring.sites import rows_with_sites
from .._restoring.written_forms import date_and_place, words_around
from .._results.restorations import Gap
from .._text.notation import NotationChoice, warn_if_unbalanced
from .console import INDENT, counted, say, show_table
from .corpora import input_paths, read, read_more, rows_named
from .output_files import Outputs, load_model, refuse_with_model

# Of a whole corpus, only so many documents are printed.
SHOWN_DOCUMENTS, SHOWN_CHARACTERS = 5, 50
# A proposal is ranked among at least so many readings.
LEAST_READINGS = 20

Row = dict[str, Any]


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    ask: Sequence[str],
    of: Sequence[str],
    queries: str | None,
    check: bool,
    count: int,
    count_spaces: bool,
    without: Sequence[str],
    names: str | None,
    save: str | None,
    model: str | None,
    notation: NotationChoice | None,
    reading: dict[str, Any],
) -> None:
    if model is not None:
        refuse_with_model(save=save, names=names, notation=notation)
    if not paths and (model is None or not (ask or queries)):
        raise click.UsageError("Name a CORPUS, or give --model with --ask or --queries.")
    if ask and (of or queries):
        raise click.UsageError("--ask cannot go with --of or --queries.")
    if count > MOST_READINGS:
        raise click.UsageError(f"--count must be at most {MOST_READINGS}.")
    outputs = Outputs(input_paths(paths, reading, queries, model), out, save=save)
    asking = corpus = read(paths, reading, dates="auto") if paths else Corpus([], [])
    if ask:
        asking = Corpus([f"text {number + 1}" for number in range(len(ask))], ask)
    elif queries is not None:
        asking = read_more(queries, reading)
    asking = asking.select(rows_named(asking, of))

    if model is None:
        restorer = _learn(corpus, names, notation)
    else:
        restorer = load_model(model, Restorer, "restore")
    outputs.put_model(restorer)
    is_chosen = bool(ask or of or queries)
    if save is not None and not is_chosen and out is None:
        return

    warn_if_unbalanced(asking.texts, "leiden", np.array(asking.ids, object))
    damaged = asking.select(rows_with_sites(asking.texts, restorer.notation_, check))
    shown = damaged
    if not is_chosen and out is None:
        shown = damaged.select(np.arange(len(damaged))[:SHOWN_DOCUMENTS])
    restorer.set_params(n_jobs=1 if len(shown) > 1 else None, progress=len(shown) == 1)
    method = restorer.check if check else restorer.restore
    answer = partial(method, n_readings=max(count, LEAST_READINGS), count_spaces=count_spaces)
    found = _rows_of_gaps(shown, partial(answer, without=_known_ids(restorer, without)), count)
    if out is None:
        _show(shown, found)
    else:
        _write(outputs, shown, found)
    _summarize([rows for gaps in found for rows in gaps], len(shown), check)
    if is_chosen or not len(damaged):
        _name_passed_over(asking, damaged, restorer, check)
    if len(shown) < len(damaged):
        say(f"Add --out FILE for all {len(damaged):,} such documents, or choose some with --of.")


def _name_passed_over(asking: Corpus, damaged: Corpus, restorer: Restorer, check: bool) -> None:
    """Say which texts got no answer, and what they have in place of what was looked for."""
    others = asking.select(~np.isin(asking.ids, damaged.ids))
    if len(damaged) and len(others):
        say(f"Found no {'restoration' if check else 'gap'} in: {first_few(others.ids)}.")
    if not check and len(rows_with_sites(others.texts, restorer.notation_, True)):
        say("To weigh the letters that stand in square brackets, add --check.")


def _learn(corpus: Corpus, names: str | None, notation: NotationChoice | None) -> Restorer:
    return Restorer(notation=notation or "auto").fit(
        corpus.texts, corpus.ids, years=corpus.years, places=cited_places(corpus, names)
    )


def _known_ids(restorer: Restorer, typed: Sequence[str]) -> list[Any]:
    """A model that was made in Python may have numbers as ids."""
    ids = {str(each): each for each in restorer._fitted.ids.tolist()} if typed else {}
    if unknown := [name for name in typed if name not in ids]:
        raise ValueError(f"No document has the id {unknown[0]!r}.")
    return [ids[name] for name in typed]


def _rows_of_gaps(corpus: Corpus, answer: Any, count: int) -> list[list[list[Row]]]:
    """For each document and each of its gaps, the rows of the table."""

    def work(text: str) -> list[list[Row]]:
        return [list(_rows(text, gap, count)) for gap in answer(text)]

    # These warnings would come once for each document. The notes and the summary say the same.
    with warnings.catch_warnings(action="ignore", category=LongGapWarning):
        warnings.simplefilter("ignore", BracketWarning)
        found = map_ordered(work, corpus.texts, None)
        return list(with_progress(found, "Restoring", len(corpus), lambda _: 1))


def _rows(text: str, gap: Gap, count: int) -> Iterator[Row]:
    """A row for each reading, or one without any. The editor's own comes first."""
    before, after = words_around(text, gap.start, gap.end)
    listed: list[tuple[Any, ...]] = []
    if own := gap.proposal:
        listed.append(("editor", own.rank, own.reading, own.probability, own.parallels))
    ranked = zip(gap.readings[:count], gap.probabilities.tolist(), strict=False)
    for number, (reading, probability) in enumerate(ranked):
        if not own or own.rank != number + 1:
            listed.append(("corpus", number + 1, reading, probability, gap.parallels[number]))
    for source, rank, reading, probability, parallels in listed or [(None, None, None, None, [])]:
        cited = list(map(date_and_place, parallels))
        yield {
            "start": gap.start,
            "end": gap.end,
            "before": before,
            "gap": " ".join(text[gap.start : gap.end].split()),
            "after": after,
            "length": gap.length,
            "approximate": gap.approximate,
            "proposed_by": source,
            "rank": rank,
            "reading": reading and re.sub(r"\S(.*\S)?", r"[\g<0>]", reading),
            "probability": probability and float(f"{probability:.3g}"),
            "note": gap.note,
            "parallels": [each.id for each in parallels],
            "parallel_dates": [date or "undated" for date, _ in cited],
            "parallel_places": [place or "no place" for _, place in cited],
            "parallel_letters": ["restored" if x.restored else "survive" for x in parallels],
            "parallel_passages": [" ".join(each.passage.split()) for each in parallels],
        }


def _write(outputs: Outputs, corpus: Corpus, found: list[list[list[Row]]]) -> None:
    table = [(n, row) for n, gaps in enumerate(found) for rows in gaps for row in rows]
    columns = {name: [row[name] for _, row in table] for name in (table[0][1] if table else ())}
    outputs.put_table(columns, corpus.select([n for n, _ in table]))


def _show(corpus: Corpus, found: list[list[list[Row]]]) -> None:
    for name, gaps in zip(corpus.ids, found, strict=True):
        for rows in gaps:
            first = rows[0]
            size = (
                "length unknown" if first["length"] is None else counted(first["length"], "letter")
            )
            size = "about " * first["approximate"] + size
            say()
            say(f"{name}: {first['before']}{first['gap']}{first['after']}  ({size})")
            if first["note"]:
                say(INDENT + first["note"])
            if first["reading"] is not None:
                cells = {
                    "rank": [row["rank"] or "-" for row in rows],
                    "reading": list(map(_marked_reading, rows)),
                    "probability": [_probability(row["probability"]) for row in rows],
                    "best parallel": list(map(_citation, rows)),
                }
                show_table(cells, INDENT)
    say()


def _marked_reading(row: Row) -> str:
    """With the rest of the words that it completes."""
    before, after = row["before"].rpartition(" ")[2], row["after"].partition(" ")[0]
    before, after = (re.sub(r"[\[\]]", "", word) for word in (before, after))
    return f"{before}{row['reading']}{after}".strip() + " (editor)" * (
        row["proposed_by"] == "editor"
    )


def _probability(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{min(value, 0.999):.3f}"


def _citation(row: Row) -> str:
    if not row["parallels"]:
        return "none"
    date, place, letters, passage = (
        row[f"parallel_{name}"][0] for name in ("dates", "places", "letters", "passages")
    )
    facts = [x for x in (date, place, letters) if x not in ("undated", "no place", "survive")]
    cited = f"{row['parallels'][0]} ({', '.join(facts)})" if facts else row["parallels"][0]
    return f"{cited}: {shortened(passage, SHOWN_CHARACTERS)}"


def _summarize(gaps: list[list[Row]], n_documents: int, check: bool) -> None:
    if not gaps:
        example = "restorations, such as Ma[ni]bus" if check else "gaps, such as [...] or [---]"
        say(f"Found no {example}.")
        return
    firsts = [rows[0] for rows in gaps]
    found = counted(len(gaps), "restoration" if check else "gap")
    found += f" in {counted(n_documents, 'document')}"
    if check:
        ranks = [row["rank"] for row in firsts]
        n_listed = sum(rank is not None and rank <= LEAST_READINGS for rank in ranks)
        say(
            f"Checked {found}. The editor's reading comes first for {ranks.count(1):,}, "
            f"and among the first {LEAST_READINGS} for {n_listed:,}."
        )
    else:
        n_likely = sum(not row["note"] for row in firsts)
        say(f"Read {found}. Gaps with a reading of probability {LIKELY} or more: {n_likely:,}.")
    if n_long := sum((row["length"] or 0) > MOST_LETTERS for row in firsts):
        say(f"Too long to restore, with more than {MOST_LETTERS} letters: {n_long:,}.")
    if any(row["length"] is None for row in firsts):
        say(
            f"Where the length is unknown, the probabilities assume at most {MOST_LETTERS} letters."
        )
