/* The network that scores each cell of a text from that cell's features.
 *
 * A network is one array. For each measure of context it has a row that adds to the text's
 * settings: the linear weights of the features, the hidden units' biases, and the hidden units'
 * weights in the score. Then, for each feature, it has the weight in each hidden unit. */
#ifndef KL_POOL_H
#define KL_POOL_H

#include "../core/base.h"

#define KL_HIDDEN 12

typedef struct {
    const float *features; /* (texts, features, cells) */
    const float *offsets;  /* (texts, cells): added to the scores */
    const float *context;  /* (texts, measures) */
    const float *allowed;  /* (texts, cells), for training: the share that the label allows */
    size_t n_features, n_cells, n_measures;
} kl_cells;

typedef struct {
    const int64_t *batches;  /* (steps, batch_size): texts, with any repeats side by side */
    const float *rates;      /* by step */
    const float *precisions; /* by parameter: of a Gaussian prior around the starting network */
    size_t n_steps, batch_size;
} kl_course;

KL_INLINE size_t kl_pool_size(const kl_cells *cells) {
    return cells->n_measures * (cells->n_features + 2 * KL_HIDDEN) + cells->n_features * KL_HIDDEN;
}

/* For each chosen text, the softmax of the networks' mean scores. */
kl_status kl_pool_predict(const float *networks, size_t n_networks, const kl_cells *cells,
                          const int64_t *texts, size_t n_texts, double *probabilities);

/* Adam on the mean of -log P(the cell is one that the label allows), plus the prior. */
kl_status kl_pool_train(float *network, const kl_cells *cells, const kl_course *course);

/* Most features pass through this. It is accurate to about 1e-6, for values up to 1e18 in size. */
void kl_arcsinh(const float *values, size_t n, float *results);

#endif
