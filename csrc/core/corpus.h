/* What a search reads and writes. Every array is borrowed from the caller. */
#ifndef KL_CORPUS_H
#define KL_CORPUS_H

#include "nearest.h"
#include "postings.h"
#include "probe.h"

typedef struct {
    kl_rows rows;
    kl_measure measure;
    const double *norms; /* by row */
    const bool *removed; /* by row, or NULL */
    /* Of the first rows. Rows added since are compared one by one. */
    kl_postings postings;
    const int32_t *row_at;     /* by position */
    const double *norm_at;     /* by position */
    const double *least_norms; /* by block of positions */
    double largest_norm;
} kl_corpus;

typedef struct {
    kl_rows rows;
    const int64_t *chosen; /* the rows that are asked about */
    size_t count;
    /* A query skips the documents of its own group. If `groups` is NULL nothing is skipped; if
     * only `corpus_groups` is, each document's group is its row. */
    const int64_t *groups, *corpus_groups;
} kl_queries;

KL_INLINE kl_row kl_queries_at(const kl_queries *queries, size_t query) {
    return kl_rows_at(&queries->rows, (size_t)queries->chosen[query]);
}

KL_INLINE size_t kl_queries_longest(const kl_queries *queries) {
    size_t longest = 0;
    for (size_t query = 0; query < queries->count; query++)
        longest = KL_MAX(longest, kl_queries_at(queries, query).size);
    return longest;
}

KL_INLINE bool kl_corpus_admits(const kl_corpus *corpus, const kl_queries *queries, size_t query,
                                int64_t row) {
    if (corpus->removed && corpus->removed[row]) return false;
    return !queries->groups ||
           queries->groups[query] != (queries->corpus_groups ? queries->corpus_groups[row] : row);
}

/* The distance from the probe's query to one row. */
KL_INLINE double kl_corpus_distance(const kl_corpus *corpus, const kl_probe *probe,
                                    double query_norm, int64_t row) {
    double shared = kl_probe_shared(probe, kl_rows_at(&corpus->rows, (size_t)row));
    return kl_distance(corpus->measure.metric, shared, query_norm, corpus->norms[row]);
}

/* Offer every row from `first` on. */
KL_INLINE void kl_corpus_offer_from(const kl_corpus *corpus, const kl_queries *queries,
                                    size_t query, const kl_probe *probe, double query_norm,
                                    size_t first, kl_nearest *nearest) {
    for (int64_t row = (int64_t)first; row < (int64_t)corpus->rows.n_rows; row++)
        if (kl_corpus_admits(corpus, queries, query, row))
            kl_nearest_offer(nearest, kl_corpus_distance(corpus, probe, query_norm, row), row);
}

/* Start loading a row that is about to be compared. */
KL_INLINE void kl_corpus_prefetch(const kl_corpus *corpus, int64_t row) {
    kl_row document = kl_rows_at(&corpus->rows, (size_t)row);
    for (size_t i = 0; i < KL_MIN(document.size, 512); i += 16) kl_prefetch(document.columns + i);
    kl_prefetch(corpus->norms + row);
}

#endif
