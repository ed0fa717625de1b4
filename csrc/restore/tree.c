#include "tree.h"

typedef struct {
    const kl_symbol *symbols;
    ptrdiff_t step;
    uint32_t *places, *spare, *counts;
    kl_symbol *next, *present;
    uint64_t *predecessors;
    kl_branch *branches;
    size_t n_branches, capacity;
    kl_arena *arena;
} builder;

static bool make_room(builder *b, size_t more) {
    if (b->n_branches + more <= b->capacity) return true;
    b->capacity = 2 * (b->n_branches + more);
    kl_branch *larger = kl_arena_take(b->arena, b->capacity, sizeof *larger);
    if (larger) b->branches = memcpy(larger, b->branches, b->n_branches * sizeof *larger);
    return larger != NULL;
}

/* Group a string's occurrences by the symbol that follows, and do the same for each large group. */
static void divide(builder *b, size_t number, ptrdiff_t depth) {
    uint32_t first = b->branches[number].first, count = b->branches[number].count;
    uint32_t *places = b->places + first;
    const kl_symbol *after = b->symbols + depth * b->step, *before = b->symbols - b->step;
    size_t n_present = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 16 < count) kl_prefetch(after + places[i + 16]);
        kl_symbol symbol = b->next[i] = after[places[i]];
        if (!b->counts[symbol]++) b->present[n_present++] = symbol;
        b->predecessors[symbol] |= kl_bit_of(before[places[i]]);
    }
    if (!make_room(b, n_present)) return;

    size_t children = b->n_branches;
    for (uint32_t i = 0, start = 0; i < n_present; i++) {
        kl_symbol symbol = b->present[i];
        uint32_t size = b->counts[symbol];
        uint16_t n_predecessors = (uint16_t)kl_count_bits(b->predecessors[symbol]);
        if (kl_is_known(symbol))
            b->branches[b->n_branches++] =
                (kl_branch){first + start, size, 0, 0, symbol, n_predecessors};
        b->counts[symbol] = start;
        start += size;
    }
    if (n_present > 1) {
        for (uint32_t i = 0; i < count; i++) b->spare[b->counts[b->next[i]]++] = places[i];
        memcpy(places, b->spare, count * sizeof *places);
    }
    for (size_t i = 0; i < n_present; i++)
        b->predecessors[b->present[i]] = b->counts[b->present[i]] = 0;

    size_t end = b->n_branches;
    b->branches[number].children = (uint32_t)children;
    b->branches[number].n_children = (uint32_t)(end - children);
    for (size_t child = children; child < end && depth < KL_ORDER && !b->arena->failed; child++)
        if (b->branches[child].count > KL_FEW) divide(b, child, depth + 1);
}

kl_branch *kl_tree_build(const kl_symbol *symbols, size_t n_symbols, size_t n_kinds, ptrdiff_t step,
                         uint32_t *places, kl_arena *arena, size_t *n_branches) {
    uint32_t count = 0;
    for (size_t i = 0; i < n_symbols; i++)
        if (kl_is_known(symbols[i])) places[count++] = (uint32_t)i;
    builder b = {.symbols = symbols, .step = step, .places = places, .arena = arena};
    b.capacity = count / 4 + 1;
    b.branches = kl_arena_take(arena, b.capacity, sizeof *b.branches);
    b.spare = kl_arena_take(arena, count, sizeof *b.spare);
    b.next = kl_arena_take(arena, count, sizeof *b.next);
    b.present = kl_arena_take(arena, n_kinds, sizeof *b.present);
    b.counts = kl_arena_take(arena, n_kinds, sizeof *b.counts);
    b.predecessors = kl_arena_take(arena, n_kinds, sizeof *b.predecessors);
    if (arena->failed) return NULL;
    memset(b.counts, 0, n_kinds * sizeof *b.counts);
    memset(b.predecessors, 0, n_kinds * sizeof *b.predecessors);
    b.branches[b.n_branches++] = (kl_branch){.count = count};
    divide(&b, 0, 0);
    *n_branches = b.n_branches;
    return b.branches;
}

size_t kl_tree_follow(const kl_tree *tree, const kl_symbol *string, size_t length,
                      const kl_branch *path[KL_ORDER + 2]) {
    size_t depth = 0;
    for (path[0] = tree->branches; depth < length; string += tree->step) {
        const kl_branch *child = tree->branches + path[depth]->children;
        const kl_branch *end = child + path[depth]->n_children;
        while (child < end && child->symbol != *string) child++;
        if (child == end) break;
        path[++depth] = child;
    }
    return depth;
}
