/* The correspondence distances of section 2.3. Their formulas stand here and nowhere else. */
#ifndef KL_MEASURE_H
#define KL_MEASURE_H

#include <math.h>

#include "base.h"

/* Resemblance, Type 3, is Type 2 on rows without counts. Containment is the overlap, Type 4, as a
 * share of the query alone. */
typedef enum { KL_COSINE, KL_TANIMOTO, KL_OVERLAP, KL_CONTAINMENT } kl_metric;

/* Whether f(u, v) is min(u, v). */
KL_INLINE bool kl_takes_minimum(kl_metric metric) { return metric >= KL_OVERLAP; }

/* Shingle counts as compressed rows, all borrowed. */
typedef struct {
    const int64_t *offsets;
    const int32_t *columns; /* -1 for a shingle that the corpus does not have */
    const int32_t *counts;  /* NULL if every count is taken as 1 */
    size_t n_rows;
} kl_rows;

/* One document's shingles. */
typedef struct {
    const int32_t *columns, *counts;
    size_t size;
} kl_row;

typedef struct {
    kl_metric metric;
    const double *g;       /* g(count) / g(1) for every count in use, or NULL for the identity */
    const double *weights; /* one a column, then one for all other shingles; or NULL */
    size_t n_weighted;
} kl_measure;

KL_INLINE kl_row kl_rows_at(const kl_rows *rows, size_t row) {
    int64_t first = rows->offsets[row];
    return (kl_row){rows->columns + first, rows->counts ? rows->counts + first : NULL,
                    (size_t)(rows->offsets[row + 1] - first)};
}

KL_INLINE int32_t kl_row_count(kl_row row, size_t i) { return row.counts ? row.counts[i] : 1; }

/* Whether every f(u, v) is a whole number. */
KL_INLINE bool kl_measure_is_whole(const kl_measure *measure) {
    return !measure->g && !measure->weights;
}

/* Whether f(u, v) is u v. KL_PRODUCT_OF_COUNTS then gives the same terms, and as a constant it
 * lets the compiler drop the other cases from a loop. */
KL_INLINE bool kl_measure_multiplies_counts(const kl_measure *measure) {
    return !measure->g && !kl_takes_minimum(measure->metric);
}

#define KL_PRODUCT_OF_COUNTS ((kl_measure){.metric = KL_COSINE})

KL_INLINE double kl_measure_weight(const kl_measure *measure, int32_t column) {
    return measure->weights ? measure->weights[KL_MIN((uint32_t)column, measure->n_weighted)] : 1;
}

/* The paper's f(u, v) where g is the identity. */
KL_INLINE double kl_whole_term(kl_metric metric, double u, double v) {
    return kl_takes_minimum(metric) ? KL_MIN(u, v) : u * v;
}

/* The paper's f(u, v), times the shingle's weight. It is rounded to a multiple of 2^-38, so that
 * sums below 2^15 are exact and every order of addition gives the same bits. */
KL_INLINE double kl_measure_term(const kl_measure *measure, int32_t u, int32_t v, double weight) {
    double f = measure->g ? measure->g[u] * measure->g[v] : kl_whole_term(measure->metric, u, v);
    return (f * weight + 0x1p14) - 0x1p14;
}

/* One minus the correspondence, from the sum of f and each document's sum of f with itself.
 * One rounded division keeps equal fractions equal. It never grows with `shared` or falls with
 * `norm`, so it gives bounds too. */
KL_INLINE double kl_distance(kl_metric metric, double shared, double query_norm, double norm) {
    double above = metric == KL_COSINE ? shared * shared : shared;
    double below = metric == KL_COSINE     ? query_norm * norm
                   : metric == KL_TANIMOTO ? query_norm + norm - shared
                   : metric == KL_OVERLAP  ? KL_MIN(query_norm, norm)
                                           : query_norm;
    below = KL_MAX(below, 0x1p-100);
    double ratio = above / below;
    /* Sums too large to be exact must still put a text at distance 0 from itself. */
    ratio = ratio > 1 - 0x1p-44 ? 1 : ratio;
    return 1 - (metric == KL_COSINE ? sqrt(ratio) : ratio);
}

/* A little less than the least `shared` that comes within `distance`. */
KL_INLINE double kl_shared_needed(kl_metric metric, double distance, double query_norm,
                                  double norm) {
    double similarity = 1 - distance - 0x1p-40;
    return similarity * (metric == KL_COSINE     ? sqrt(query_norm * norm)
                         : metric == KL_TANIMOTO ? (query_norm + norm) / (1 + similarity)
                         : metric == KL_OVERLAP  ? KL_MIN(query_norm, norm)
                                                 : query_norm);
}

double kl_measure_norm(const kl_measure *measure, kl_row row);

#endif
