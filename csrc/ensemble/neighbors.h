/* A text's most similar documents, and their weights. The caller has checked every index. */
#ifndef KL_NEIGHBORS_H
#define KL_NEIGHBORS_H

#include "../core/measure.h"

/* One bit of a word for each. */
#define KL_NEIGHBORS 64

/* KL_NEIGHBORS for each text, nearest first. A similarity of 0 marks an empty place. */
typedef struct {
    int64_t *rows;
    float *similarities;
    size_t n_texts;
} kl_neighbors;

/* Each text's similarities to `width` documents. */
typedef struct {
    const float *similarities;
    const int64_t *rows;
    size_t width, rows_stride; /* a stride of 0 gives every text the same documents */
    /* Unless NULL, a text skips the documents of its own fold. Laid out like `rows`. */
    const int64_t *folds, *own_folds;
} kl_candidates;

kl_status kl_neighbors_choose(const kl_neighbors *neighbors, const kl_candidates *candidates);

/* Neighbours with more shingles than this in all are compared with each other on a sample: the
 * columns that are multiples of 2^shift. */
#define KL_MOST_SAMPLED 64000
#define KL_MOST_SHIFT 8

/* Reorder a document's columns so that each sample of them comes first. */
void kl_order_for_sampling(int32_t *columns, size_t n);

/* Each text's kernel ridge weights on its neighbours, whose columns are in order for sampling.
 * shingle_weights[shift] holds those of one sample, close together. `strengths` go by document.
 * `masks` has zeros for every shingle, on entry and on return. */
kl_status kl_neighbors_ridge(const kl_neighbors *neighbors, const kl_rows *documents,
                             const float *const *shingle_weights, const float *strengths,
                             uint32_t (*masks)[2], float *weights);

/* The matrix of cosines within each group of up to KL_NEIGHBORS documents. */
kl_status kl_neighbors_compare(const int64_t *rows, size_t n_groups, size_t size,
                               const kl_rows *documents, const float *shingle_weights,
                               uint32_t (*masks)[2], float *cosines);

/* Add to each text's row of `curves` the weighted sum of its neighbours' targets. */
void kl_neighbors_spread(const kl_neighbors *neighbors, const float *weights,
                         const kl_rows *target_cells, const float *target_values, size_t n_cells,
                         float *curves);

#endif
