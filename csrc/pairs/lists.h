/* Gather the entries of each shingle into a list of positions. Entries are divided into partitions
 * small enough for the processor's cache, and most turn out to be alone and are dropped there. */
#ifndef KL_LISTS_H
#define KL_LISTS_H

#include "prefixes.h"

/* Write one partition's lists, each as its length and then its positions in ascending order.
 * `words` has room for twice the partition's entries. Each entry's key becomes the place of its
 * list's first position, or 0 if no earlier set is listed there. */
kl_status kl_lists_build(const kl_chunk *chunks, size_t n_chunks, size_t partition, uint32_t *words,
                         size_t *n_words);

/* Once all partitions' words are joined, each at its `start`: the lists that each position of a
 * chunk must search, as compressed rows, and their total length for each position. */
void kl_lists_assign(kl_chunk chunk, size_t first, size_t last, const int64_t *starts,
                     size_t n_partitions, const uint32_t *words, int64_t *offsets, int64_t *lists,
                     int64_t *lengths);

/* For each listed position, how many from there on in its list are in the same cluster. */
void kl_lists_find_runs(const uint32_t *words, size_t n_words, const int32_t *cluster_at,
                        uint32_t *runs);

#endif
