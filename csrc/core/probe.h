/* The sum of f(u, v) between one query and single documents, from their rows. */
#ifndef KL_PROBE_H
#define KL_PROBE_H

#include "measure.h"

typedef struct {
    const kl_measure *measure;
    kl_row query;
    uint8_t *filter; /* passes every column of the query, and few others */
    uint32_t *slots; /* a hash table of places in the query, from 1 */
    size_t filter_mask, slot_mask;
} kl_probe;

void kl_probe_init(kl_probe *probe, const kl_measure *measure, size_t longest_query,
                   kl_arena *arena);
void kl_probe_load(kl_probe *probe, kl_row query);
double kl_probe_shared(const kl_probe *probe, kl_row document);

#endif
