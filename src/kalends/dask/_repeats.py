"""Find the passages that an earlier kept text has, anywhere in the corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from .._base.arrays import Array
from .._cleaning.source_texts import Edits
from .._copies.repeats import passages_of, spans_of, without
from ._exchange import Tally, run_starts, run_tasks
from ._outcomes import Outcomes, spans_in_shards
from ._parts import read_parts, write_parts
from ._staging import StagedCorpus


@dataclass(frozen=True)
class Repeats:
    corpus: StagedCorpus
    outcomes: Outcomes
    min_words: int

    def find(self) -> None:
        n_shards = self.corpus.n_shards
        first_rows = Tally(self.corpus.scratch / "passages", n_shards)
        run_tasks(self._submit, n_shards, first_rows)
        run_tasks(first_rows.reply, n_shards, np.minimum)
        run_tasks(self._write_cuts, n_shards, first_rows)

    def edits(self, start: int, stop: int) -> Edits:
        """For a range of rows, by their places in it."""
        return {
            place: partial(without, spans=np.frombuffer(spans, "<i8"))
            for place, spans in enumerate(self._cuts(start, stop))
            if spans
        }

    def _cuts(self, start: int, stop: int) -> Iterator[bytes]:
        for shard, first, end in spans_in_shards(self.corpus.shard_starts, start, stop):
            yield from read_parts(self.corpus.scratch / f"cuts-{shard}", range(first, end))

    def _passages(self, shard: int) -> tuple[list[str], Array, Array]:
        """The shard's texts, of which the dropped ones are empty, and their passages."""
        rows = self.corpus.rows(shard)
        matches = self.outcomes.read(rows[0], rows[-1] + 1)["match"].tolist()
        texts = [
            text * (match < 0) for text, match in zip(self.corpus.texts(rows), matches, strict=True)
        ]
        return texts, *passages_of(texts, self.min_words)

    def _submit(self, first_rows: Tally, shard: int) -> None:
        _, offsets, passages = self._passages(shard)
        distinct, firsts = np.unique(passages, return_index=True)
        rows = np.repeat(self.corpus.rows(shard), np.diff(offsets))
        first_rows.submit(shard, distinct, rows[firsts])

    def _write_cuts(self, first_rows: Tally, shard: int) -> None:
        texts, offsets, passages = self._passages(shard)
        firsts = first_rows.results(shard)[np.unique(passages, return_inverse=True)[1]]
        repeats = np.flatnonzero(firsts < np.repeat(self.corpus.rows(shard), np.diff(offsets)))
        places, cuts = offsets.searchsorted(repeats, "right") - 1, [b""] * len(texts)
        starts = run_starts(places)
        for place, some in zip(places[starts], np.split(repeats, starts)[1:], strict=True):
            spans = spans_of(texts[place], some - offsets[place], self.min_words)
            cuts[place] = spans.astype("<i8").tobytes()
        write_parts(self.corpus.scratch / f"cuts-{shard}", cuts)
