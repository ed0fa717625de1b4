#include "sparse.h"

/* Measured costs: of a listed document apart from its layers, in units of one layer; and of each
 * position under narrow counters and under estimates, in quarters of that unit. */
enum { LISTED_COST = 6, NARROW_COST = 1, ESTIMATE_COST = 6 };

void kl_sparse_init(kl_sparse *sparse, const kl_terms *terms, kl_arena *arena) {
    size_t width = kl_postings_width(terms->postings);
    *sparse = (kl_sparse){.terms = terms, .most_listed = width * ESTIMATE_COST / 4 / LISTED_COST};
    sparse->positions =
        kl_arena_take(arena, sparse->most_listed + KL_LIST_PADDING, sizeof(uint32_t));
    sparse->sums = kl_arena_take(arena, sparse->most_listed, sizeof(double));
    sparse->is_listed = kl_arena_take(arena, width / 64, sizeof(uint64_t));
}

bool kl_sparse_pays(const kl_sparse *sparse, bool narrow) {
    const kl_terms *terms = sparse->terms;
    return terms->n_layers <= KL_SPARSE_MOST_LAYERS &&
           4 * terms->n_listed * (LISTED_COST + terms->n_layers) <=
               terms->postings->n_documents * (narrow ? NARROW_COST : ESTIMATE_COST);
}

static void order_layers(kl_sparse *sparse) {
    kl_layer *layers = sparse->layers;
    size_t n = sparse->terms->n_layers;
    for (size_t i = 0; i < n; i++) {
        kl_layer layer = sparse->terms->layers[i];
        size_t at = i;
        for (; at && layers[at - 1].weight < layer.weight; at--) layers[at] = layers[at - 1];
        layers[at] = layer;
    }
    sparse->weight_from[n] = 0;
    while (n--) sparse->weight_from[n] = sparse->weight_from[n + 1] + layers[n].weight;
}

void kl_sparse_sum(kl_sparse *sparse, double *scratch) {
    const kl_terms *terms = sparse->terms;
    uint32_t *positions = sparse->positions;
    uint64_t *is_listed = sparse->is_listed;
    size_t count = 0, n_listed = terms->n_listed;
    memset(is_listed, 0, kl_postings_width(terms->postings) / 8);
    kl_terms_copy_positions(terms, positions);
    for (size_t i = 0; i < n_listed; i++) {
        scratch[positions[i]] = 0;
        is_listed[positions[i] / 64] |= UINT64_C(1) << positions[i] % 64;
    }
    kl_terms_add_lists(terms, scratch, KL_WIDE);
    /* A sum is made negative once it is taken, so that each document is kept once. */
    double *sums = sparse->sums;
    for (size_t i = 0; i < n_listed; i++) {
        uint32_t position = positions[i];
        uint64_t bits = kl_load64(scratch + position);
        scratch[position] = -1;
        positions[count] = position, memcpy(sums + count, &bits, sizeof bits);
        count += ~bits >> 63;
    }
    kl_terms_add_layers(terms, positions, count, sparse->sums);
    sparse->count = count;
    order_layers(sparse);
}

bool kl_sparse_sieve(const kl_sparse *sparse, size_t tile, double needed,
                     uint64_t marks[KL_TILE / 64]) {
    const double *weight_from = sparse->weight_from;
    /* A document with only d of the first n layers gains at most the d heaviest and all after the
     * nth. Where that is too little, it must have more than d of them. */
    size_t n_layers = sparse->terms->n_layers, ends[KL_SIEVE_DEPTH], depth = 0;
    double heaviest = 0;
    for (size_t n = 0; depth < KL_MIN(KL_SIEVE_DEPTH, n_layers) && heaviest < needed; depth++) {
        while (n < n_layers && heaviest + weight_from[n] >= needed) n++;
        ends[depth] = n;
        heaviest += sparse->layers[depth].weight;
    }
    return kl_kernels_active()->sieve(sparse->layers, ends, depth, tile, sparse->is_listed, marks);
}
