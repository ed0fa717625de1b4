#include "prefixes.h"

#include <math.h>

#include "../core/kernels.h"

/* A fingerprint's lowest bits order it within its level. The next choose its partition, the next
 * are its key, and the highest choose its slot among the levels. */
enum { TIE_BITS = 6, KEY_SHIFT = 16, N_RANKS = KL_LEVELS << TIE_BITS };
enum { LANES = 32, MOST_IN_SHORT_SUM = 1 << 15 };

void kl_prefixes_count(const kl_sets *sets, const int64_t *rows, size_t n_rows, uint32_t *counts,
                       size_t n_slots) {
    for (size_t row = 0; row < n_rows; row++) {
        kl_set set = kl_sets_at(sets, (size_t)rows[row]);
        for (size_t i = 0; i < set.size; i++)
            counts[kl_multiply_high(set.fingerprints[i], n_slots)]++;
    }
}

/* The ranks are padded with -1 to a multiple of LANES. */
KL_INLINE double weight_from(const int16_t *ranks, const uint32_t *weights, size_t size,
                             int16_t least) {
    if (weights) {
        uint32_t sum = 0;
        for (size_t i = 0; i < size; i++) sum += weights[i] & -(uint32_t)(ranks[i] >= least);
        return sum;
    }
    size_t count = 0, padded = (size + LANES - 1) / LANES * LANES;
    for (size_t first = 0; first < padded; first += MOST_IN_SHORT_SUM) {
        uint16_t sum = 0;
        for (size_t i = first; i < KL_MIN(padded, first + MOST_IN_SHORT_SUM); i++)
            sum += ranks[i] >= least;
        count += sum;
    }
    return (double)(int64_t)count;
}

/* The shortest prefix whose rest weighs less than `needed` by more than `spare`, by bisection. */
KL_INLINE kl_prefix shortest_prefix(const int16_t *ranks, const uint32_t *weights, size_t size,
                                    double needed, double spare) {
    int rank = 0;
    for (int step = N_RANKS / 2; step; step /= 2) {
        double from_there = weight_from(ranks, weights, size, (int16_t)(rank + step));
        rank += step * (from_there >= needed - spare);
    }
    double rest = weight_from(ranks, weights, size, (int16_t)(rank + 1));
    uint32_t heaviest = 1;
    for (size_t i = 0; weights && i < size; i++)
        heaviest = KL_MAX(heaviest, weights[i] & -(uint32_t)(ranks[i] <= rank));
    double least_shared = KL_MIN(ceil((needed - rest) / heaviest), UINT16_MAX);
    return (kl_prefix){(int16_t)rank, (uint16_t)least_shared, (float)rest};
}

KL_INLINE void cut(const kl_prefix_rule *rule, const int16_t *ranks, const uint32_t *weights,
                   size_t size, kl_prefixes *prefixes) {
    double whole = (double)(weights ? KL_WHOLE_WEIGHT : size) * KL_BELOW_ROUNDING;
    double spare = rule->spare_share * whole;
    prefixes->listed = shortest_prefix(ranks, weights, size, rule->listed_share * whole, spare);
    prefixes->searching =
        shortest_prefix(ranks, weights, size, rule->searching_share * whole, spare);
}

KL_VECTORIZED(cut_prefixes,
              (const kl_prefix_rule *rule, const int16_t *ranks, const uint32_t *weights,
               size_t size, kl_prefixes *prefixes),
              cut, (rule, ranks, weights, size, prefixes))

/* Sets lie anywhere in memory, so the next one, which is about as large, is fetched meanwhile. */
static void rank_shingles(kl_prefix_rule rule, kl_set set, kl_set next, int16_t *ranks) {
    for (size_t i = 0; i < set.size; i++) {
        kl_prefetch(next.fingerprints + KL_MIN(i, next.size));
        uint64_t fingerprint = set.fingerprints[i];
        unsigned level = rule.levels[kl_multiply_high(fingerprint, rule.n_slots)];
        ranks[i] = (int16_t)(level << TIE_BITS | fingerprint % (1 << TIE_BITS));
    }
    memset(ranks + set.size, -1, LANES * sizeof *ranks);
}

static void sort_by_partition(const kl_entry *entries, const uint16_t *partitions, size_t n,
                              size_t n_partitions, kl_chunk chunk) {
    int64_t next[KL_MOST_PARTITIONS] = {0};
    for (size_t i = 0; i < n; i++) next[partitions[i]]++;
    chunk.bounds[0] = 0;
    for (size_t partition = 0; partition < n_partitions; partition++) {
        chunk.bounds[partition + 1] = chunk.bounds[partition] + next[partition];
        next[partition] = chunk.bounds[partition];
    }
    for (size_t i = 0; i < n; i++) chunk.entries[next[partitions[i]]++] = entries[i];
}

kl_status kl_prefixes_choose(const kl_sets *sets, const kl_prefix_rule *rule, const int64_t *row_at,
                             size_t first, size_t last, size_t n_partitions, kl_prefixes *prefixes,
                             kl_chunk chunk) {
    size_t total = 0, largest = 0, n = 0;
    for (size_t position = first; position < last; position++) {
        size_t size = kl_sets_at(sets, (size_t)row_at[position]).size;
        total += size, largest = KL_MAX(largest, size);
    }
    kl_arena arena = {0};
    int16_t *ranks = kl_arena_take(&arena, largest + LANES, sizeof *ranks);
    uint32_t *chosen = kl_arena_take(&arena, largest, sizeof *chosen);
    kl_entry *entries = kl_arena_take(&arena, total, sizeof *entries);
    uint16_t *partitions = kl_arena_take(&arena, total, sizeof *partitions);
    if (arena.failed) return kl_arena_release(&arena);

    for (size_t position = first; position < last; position++) {
        size_t row = (size_t)row_at[position], n_chosen = 0;
        kl_set set = kl_sets_at(sets, row);
        kl_prefetch(sets->offsets + row_at[KL_MIN(position + 2, last - 1)]);
        rank_shingles(*rule, set, kl_sets_at(sets, (size_t)row_at[KL_MIN(position + 1, last - 1)]),
                      ranks);
        const uint32_t *weights = rule->weights ? rule->weights + sets->offsets[row] : NULL;
        cut_prefixes(rule, ranks, weights, set.size, prefixes + position);
        const kl_prefixes own = prefixes[position];
        for (size_t i = 0; i < set.size; i++) {
            chosen[n_chosen] = (uint32_t)i;
            n_chosen += ranks[i] <= own.searching.rank;
        }
        for (size_t i = 0; i < n_chosen; i++, n++) {
            uint64_t fingerprint = set.fingerprints[chosen[i]];
            entries[n] = (kl_entry){(uint32_t)(fingerprint >> KEY_SHIFT), (uint32_t)position,
                                    ranks[chosen[i]] <= own.listed.rank};
            partitions[n] = (uint16_t)(fingerprint >> TIE_BITS & (n_partitions - 1));
        }
    }
    sort_by_partition(entries, partitions, n, n_partitions, chunk);
    return kl_arena_release(&arena);
}
