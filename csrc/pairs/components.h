/* The connected components of a graph, by union and find. SciPy's would import all of its linear
 * algebra, which takes longer than a command on a small corpus. */
#ifndef KL_COMPONENTS_H
#define KL_COMPONENTS_H

#include <stddef.h>
#include <stdint.h>

/* Write each node's component, numbered from 0 in the order of their first nodes. */
void kl_components_find(const int64_t *ones, const int64_t *others, size_t n_edges, size_t n_nodes,
                        int32_t *components);

#endif
