/* What the inverted index holds for the shingles of one query, and what documents gain from it. */
#ifndef KL_TERMS_H
#define KL_TERMS_H

#include "postings.h"

typedef enum { KL_TINY, KL_NARROW, KL_WIDE, KL_SINGLE } kl_counter_size;

/* Some of the terms, by number. A loop over one kind runs without the branches that make a short
 * list cost more than its entries. */
typedef struct {
    uint32_t *numbers;
    size_t count;
} kl_selection;

typedef struct {
    const kl_postings *postings;
    const kl_measure *measure;
    /* Set if the query is a document of the postings whose own sum is not wanted. Its shingles that
     * no other has are then passed over. */
    bool skips_own;
    kl_layer *layers; /* the bitmaps */
    size_t n_layers, most_layers;
    size_t n_listed; /* the entries of all the lists */
    struct kl_term *terms;
    uint32_t *places;
    kl_selection mapped, short_lists, long_lists, short_pairs, long_pairs;
} kl_terms;

void kl_terms_init(kl_terms *terms, const kl_postings *postings, const kl_measure *measure,
                   size_t longest_query, kl_arena *arena);
void kl_terms_find(kl_terms *terms, kl_row query);
/* Add what the lists give to counters, by position. Tiny and narrow ones need a whole measure,
 * and single ones need weights and no counts. */
void kl_terms_add_lists(const kl_terms *terms, void *counters, kl_counter_size size);
/* The n_listed positions in the lists, with repeats. Up to KL_LIST_PADDING more are written. */
void kl_terms_copy_positions(const kl_terms *terms, uint32_t *positions);
/* Add to each of `sums` what the layers give the document at that one of `positions`. */
void kl_terms_add_layers(const kl_terms *terms, const uint32_t *positions, size_t n, double *sums);

#endif
