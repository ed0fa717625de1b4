#include "components.h"

static int32_t root_of(int32_t *parents, int32_t node) {
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

void kl_components_find(const int64_t *ones, const int64_t *others, size_t n_edges, size_t n_nodes,
                        int32_t *components) {
    int32_t *parents = components, n_found = 0;
    for (size_t node = 0; node < n_nodes; node++) parents[node] = (int32_t)node;
    for (size_t edge = 0; edge < n_edges; edge++) {
        int32_t one = root_of(parents, (int32_t)ones[edge]);
        int32_t other = root_of(parents, (int32_t)others[edge]);
        parents[one > other ? one : other] = one > other ? other : one;
    }
    /* A parent comes before its child, so it has its number by then. */
    for (size_t node = 0; node < n_nodes; node++)
        components[node] = (size_t)parents[node] == node ? n_found++ : components[parents[node]];
}
