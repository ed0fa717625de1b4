"""Bring each chain's texts to one task, which chooses among them as one machine does."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._cleaning.scores import score_column
from .._copies.census import SCORE, Census, merged_samples, preference
from .._copies.common_wording import NOTHING_COMMON, common_shingles
from .._copies.copy_rules import CopyRules
from .._copies.keeping import choose_kept
from .._copies.overlaps import matcher_of
from .._search.join import spans_costing
from ._chains import Chains, Shingling
from ._clusters import Clusters, read_numbers
from ._exchange import Exchange, merged_lazily, run_tasks, tasks
from ._outcomes import Outcomes
from ._staging import ROW_SIZE, StagedCorpus

RANKED = np.dtype(
    [("chain", "<i8"), ("row", "<i8"), ("length", "<i8"), ("digest", "<u8"), ("score", SCORE)]
)
DROPPED = np.dtype([("row", "<i8"), ("match", "<i8"), ("similarity", "<f8")])


def sample_of(corpus: StagedCorpus) -> dict[int, str]:
    """That of a `Census` of the whole corpus."""
    return merged_lazily(merged_samples, tasks(_sample_of_shard, corpus.n_shards, corpus)).compute()


def _sample_of_shard(corpus: StagedCorpus, shard: int) -> dict[int, str]:
    return Census.of(corpus.texts(corpus.rows(shard))).sample


def drop_copies(
    corpus: StagedCorpus, rules: CopyRules, keep: str, count_common: bool, outcomes: Outcomes
) -> None:
    """Unless `keep` is "longest" or "first", the corpus has scores."""
    common = NOTHING_COMMON if count_common else common_shingles(sample_of(corpus), rules)
    shingling = Shingling(corpus, rules, common)
    exchanges = corpus.exchange("ranked", RANKED), corpus.exchange("dropped", DROPPED)
    keeping = Keeping(shingling, keep, Chains.find(shingling), *exchanges)
    run_tasks(keeping.rank, corpus.n_shards)
    run_tasks(keeping.choose, corpus.n_shards)
    run_tasks(keeping.record, corpus.n_shards, outcomes)


@dataclass(frozen=True)
class Keeping:
    shingling: Shingling
    keep: str
    chains: Clusters
    ranked: Exchange
    dropped: Exchange

    def rank(self, shard: int) -> None:
        corpus = self.shingling.corpus
        rows = self.chains.linked_rows(shard)
        chains = read_numbers(self.chains.path, *corpus.shard_starts[shard : shard + 2])
        chains = chains[rows - corpus.shard_starts[shard]]
        census = Census.of(corpus.texts(rows))
        scores = corpus.scores(rows) if self._has_scores else np.zeros(len(rows), SCORE)
        ranked = np.rec.fromarrays([chains, rows, census.lengths, census.digests, scores], RANKED)
        self.ranked.scatter(shard, ranked, chains % corpus.n_shards)

    def choose(self, bucket: int) -> None:
        """A chain that is too long for one step goes on in the next, beside what it has kept.

        The time for such a chain grows with the square of the texts that it keeps.
        """
        corpus, ranked = self.shingling.corpus, self.ranked.gathered(bucket)
        keep = ranked["score"] if self._has_scores else self.keep
        places = np.arange(len(ranked))
        ranked = ranked[preference(keep, ranked["length"], ranked["digest"], places)]
        rows, chains, costs = ranked["row"], ranked["chain"], ranked["length"] + ROW_SIZE
        by_chain, matches = np.argsort(chains, kind="stable"), np.empty(len(ranked), DROPPED)
        kept = places[:0]
        for start, stop in spans_costing(costs[by_chain], corpus.step_size):
            step, kept = (
                np.sort(by_chain[start:stop]),
                kept[chains[kept] == chains[by_chain[start]]],
            )
            earlier = self._nearest_kept(rows[step], rows[kept], costs[kept])
            matches[step] = self._choose(np.append(earlier, rows[step]))[len(earlier) :]
            kept = np.append(kept, step[matches["match"][step] == rows[step]])
        matches = matches[matches["match"] != rows]
        self.dropped.scatter(bucket, matches, corpus.shards_of(matches["row"]))

    def record(self, outcomes: Outcomes, shard: int) -> None:
        rows, dropped = self.shingling.corpus.rows(shard), self.dropped.gathered(shard)
        matches, similarities = np.full(len(rows), -1), np.zeros(len(rows))
        places = dropped["row"] - rows[0]
        matches[places], similarities[places] = dropped["match"], dropped["similarity"]
        outcomes.write(shard, matches, similarities, np.zeros(len(rows), bool))

    @property
    def _has_scores(self) -> bool:
        return score_column(self.keep) is not None

    def _choose(self, preferred: Array) -> Array:
        """For each of these rows, the one that is kept for it, which may be itself.

        They come in order of preference, which also decides between equally similar kept texts.
        """
        wording, least = self.shingling.of_rows(preferred), self.shingling.rules.least
        kept = choose_kept(wording, least, np.asarray, 1, False)
        columns = [preferred, preferred[kept.representatives], kept.similarities]
        return np.rec.fromarrays(columns, DROPPED)

    def _nearest_kept(self, rows: Array, kept: Array, costs: Array) -> Array:
        """Those of the kept rows that one of `rows` resembles most, in the same order."""
        if not len(kept):
            return kept
        wording = self.shingling.of_rows(rows)
        nearest, similarities = np.full(len(rows), -1), np.zeros(len(rows))
        for start, stop in spans_costing(costs, self.shingling.corpus.step_size):
            some = kept[start:stop]
            listed = self.shingling.of_rows(some), np.arange(len(some)), self.shingling.rules.least
            found = matcher_of(*listed, containment=False).match(*wording.native)
            better = (found["row"] >= 0) & (found["similarity"] > similarities)
            nearest[better], similarities[better] = (
                some[found["row"][better]],
                found["similarity"][better],
            )
        return kept[np.isin(kept, nearest)]
