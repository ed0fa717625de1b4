"""For each shard, the documents anywhere that could resemble one of its own.

This is the prefix filter, taken across shards. Put all shingles in one order, rarest first. Two
texts of n and m shingles, with a resemblance of t, share at least t (n + m) / (1 + t) of them, so
the first few that they share stand near the front of both. No pair is missed, and none is listed:
the work for a shingle grows with its documents times their shards, not with their square.
"""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._search.sets import ShingleSets
from ._exchange import Exchange, places_by_number, run_starts
from ._staging import StagedCorpus

# A shingle near the front of a document. `reach` is the largest size of a document that can share
# enough with it, if this shingle is among the first that they share.
ENTRY = np.dtype([("fingerprint", "<u8"), ("row", "<i8"), ("size", "<i4"), ("reach", "<i4")])
# How many of a document's entries met those of a shard, and how many must.
MATCH = np.dtype([("row", "<i8"), ("count", "u1"), ("needed", "u1")])

# Unrelated texts often share one rare phrase, so a longer text must match several times. The
# values were measured; any give the same answers.
SHINGLES_PER_MATCH, MOST_MATCHES = 32, 16
# Rounding must only ever let more through.
SLACK = 1e-9


@dataclass(frozen=True)
class Candidates:
    corpus: StagedCorpus
    min_similarity: float

    def submit(self, shard: int, rows: Array, texts: ShingleSets, frequencies: Array) -> None:
        """`frequencies` are the corpus's, for the texts' distinct fingerprints in order."""
        fingerprints, all_columns = np.unique(texts.fingerprints, return_inverse=True)
        # Any order serves if all shards agree on it, and 16-bit numbers sort in linear time.
        rarest_first = np.argsort(frequencies.clip(max=2**16 - 1).astype(np.uint16), kind="stable")
        ranks = np.empty(len(frequencies), np.int32)
        ranks[rarest_first] = np.arange(len(ranks))
        sizes, least = texts.sizes, self.min_similarity * (1 - SLACK)
        ranked = np.repeat(np.arange(len(rows)) << 32, sizes)
        ranked += ranks[all_columns]
        ranked.sort()

        spare = _matches_needed(sizes) - 1
        lengths = np.minimum(sizes, (sizes * (1 - least)).astype(int) + 1 + spare)
        texts_at = np.repeat(np.arange(len(rows)), lengths)
        places = np.arange(len(texts_at)) - (np.cumsum(lengths) - lengths)[texts_at]
        columns = rarest_first[ranked[texts.offsets[texts_at] + places] & 0xFFFFFFFF]
        shared = frequencies[columns] > 1
        texts_at, places, columns = texts_at[shared], places[shared], columns[shared]

        entries, size = np.empty(len(columns), ENTRY), sizes[texts_at]
        most_shared = np.minimum(size, size - places + spare[texts_at])
        entries["fingerprint"] = fingerprints[columns]
        entries["row"], entries["size"] = rows[texts_at], size
        entries["reach"] = np.minimum(most_shared * (1 + least) / least - size, 2**31 - 1)
        buckets = entries["fingerprint"] % np.uint64(self.corpus.n_shards)
        self._entries.scatter(shard, entries, buckets.astype(int))

    def match(self, bucket: int) -> None:
        """Tell each shard which documents, its own or later ones, meet it in this bucket."""
        entries = np.concatenate(list(self._entries.receive(bucket)))
        # The sort is stable, so each shingle's entries stay in the order of their rows.
        entries = entries[np.argsort(entries["fingerprint"], kind="stable")]
        starts = run_starts(entries["fingerprint"])
        lengths = np.diff(starts, append=len(entries))
        ends = np.repeat(starts + lengths, lengths)
        by_shard = places_by_number(self.corpus.shards_of(entries["row"]), self.corpus.n_shards)
        self._matches.send(bucket, (self._meeting(entries, ends, own) for own in by_shard))

    def rows(self, shard: int) -> Array:
        """The shard's candidates, ascending."""
        counts, found = np.zeros(len(self.corpus), np.uint8), []
        for matches in self._matches.receive(shard):
            rows, needed = matches["row"], matches["needed"]
            before = counts[rows]
            counts[rows] = after = np.minimum(before + matches["count"], MOST_MATCHES)
            found.append(rows[(before < needed) & (after >= needed)])
        return np.sort(np.concatenate(found))

    def _meeting(self, entries: Array, ends: Array, own: Array) -> Array:
        """`own` are the places of a shard's entries, and `ends` where each entry's shingle ends."""
        starts = run_starts(ends[own])
        smallest = np.minimum.reduceat(entries["size"][own], starts)
        reach = np.maximum.reduceat(entries["reach"][own], starts)
        firsts = own[starts]
        lengths = ends[firsts] - firsts
        group_starts = np.cumsum(lengths) - lengths
        groups = np.repeat(np.arange(len(firsts)), lengths)
        met = entries[np.arange(len(groups)) + (firsts - group_starts)[groups]]
        fits = (met["size"] <= reach[groups]) & (met["reach"] >= smallest[groups])
        # The shard's own entries for a shingle count if any entry but the first of them fits.
        fits[group_starts] = False
        own_groups = np.repeat(np.arange(len(firsts)), np.diff(starts, append=len(own)))
        any_fits = np.logical_or.reduceat(fits, group_starts)
        fits[own + (group_starts - firsts)[own_groups]] = any_fits[own_groups]
        rows, places, counts = np.unique(met["row"][fits], return_index=True, return_counts=True)
        least_sizes = (met["size"][fits][places] * self.min_similarity * (1 - SLACK)).astype(int)
        columns = [rows, np.minimum(counts, MOST_MATCHES), _matches_needed(least_sizes)]
        return np.rec.fromarrays(columns, MATCH)

    @property
    def _entries(self) -> Exchange:
        return Exchange(self.corpus.scratch / "entries", self.corpus.n_shards, ENTRY)

    @property
    def _matches(self) -> Exchange:
        return Exchange(self.corpus.scratch / "matches", self.corpus.n_shards, MATCH)


def _matches_needed(sizes: Array) -> Array:
    return np.minimum(1 + sizes // SHINGLES_PER_MATCH, MOST_MATCHES)
