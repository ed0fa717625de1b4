#include "similarity.h"

#include "../core/counters.h"

void kl_join_kinds(const kl_rows *kinds, size_t n_kinds, const int64_t *starts,
                   const double *weights, const double *unseen, int64_t *offsets, int32_t *columns,
                   float *scales) {
    int64_t n_kept = offsets[0] = 0;
    for (size_t text = 0; text < kinds->n_rows; text++) {
        double square = 0;
        for (size_t kind = 0; kind < n_kinds; kind++) {
            kl_row row = kl_rows_at(kinds + kind, text);
            const double *table = weights + starts[kind];
            for (size_t i = 0; i < row.size; i++) {
                int32_t column = row.columns[i];
                double weight = *(column < 0 ? unseen + kind : table + column);
                square += weight;
                columns[n_kept] = (int32_t)(starts[kind] + column);
                n_kept += (column >= 0) & (weight > 0);
            }
        }
        offsets[text + 1] = n_kept;
        scales[text] = square > 0 ? (float)(1 / sqrt(square)) : 0;
    }
}

kl_status kl_similarities(const kl_postings *holders, const kl_measure *measure,
                          const float *scale_at, const kl_queries *queries,
                          const float *query_scales, float *similarities) {
    kl_arena arena = {0};
    kl_counters counters;
    kl_counters_init(&counters, holders, measure, 0, kl_queries_longest(queries), &arena);
    for (size_t query = 0; query < queries->count && !arena.failed; query++) {
        const float *shared = kl_counters_sum_single(&counters, kl_queries_at(queries, query));
        float scale = query_scales[queries->chosen[query]];
        for (size_t at = 0; at < holders->n_documents; at++)
            *similarities++ = shared[at] * scale * scale_at[at];
    }
    return kl_arena_release(&arena);
}

kl_status kl_shared_with(const kl_rows *documents, const kl_measure *measure,
                         const kl_queries *queries, const int64_t *candidates, size_t n_candidates,
                         float *shared) {
    kl_arena arena = {0};
    kl_probe probe;
    kl_probe_init(&probe, measure, kl_queries_longest(queries), &arena);
    for (size_t query = 0; query < queries->count && !arena.failed; query++) {
        kl_probe_load(&probe, kl_queries_at(queries, query));
        for (size_t i = 0; i < n_candidates; i++)
            *shared++ =
                (float)kl_probe_shared(&probe, kl_rows_at(documents, (size_t)*candidates++));
    }
    return kl_arena_release(&arena);
}

int64_t kl_sum_over_holders(const kl_postings *holders, size_t column, const double *value_at,
                            double *sum) {
    kl_column found = kl_postings_column(holders, column);
    int64_t count = found.pairs - found.singles;
    double total = 0;
    for (const uint32_t *at = found.singles; at < found.pairs; at++) total += value_at[*at];
    for (size_t first = 0; found.levels && first < holders->n_documents; first += 64)
        for (uint64_t bits = kl_load64(found.bitmaps + first / 32); bits; bits &= bits - 1, count++)
            total +=
                value_at[KL_MIN(first + (size_t)kl_lowest_bit(bits), holders->n_documents - 1)];
    *sum = total;
    return count;
}
