#include "join.h"

#include "../core/hashes.h"
#include "../core/kernels.h"
#include "lookup.h"

enum { GUESSES = 8, STRIDE = 16, LISTS_AHEAD = 16 };
/* Opening a list takes about as long as reading this many of its positions. */
enum { LIST_COST = 16 };

KL_INLINE kl_set set_at(const kl_join *join, size_t position) {
    return kl_sets_at(&join->sets, (size_t)join->row_at[position]);
}

static kl_lookup lookup_for(const kl_join *join, const int64_t *positions, size_t n,
                            kl_arena *arena) {
    int64_t largest = 0;
    for (size_t i = 0; i < n; i++) largest = KL_MAX(largest, join->size_at[positions[i]]);
    return (kl_lookup){kl_arena_take(arena, kl_lookup_size((size_t)largest), sizeof(uint64_t)), 0,
                       0};
}

/* A little less than two sets of these sizes must share. */
KL_INLINE double shared_needed(const kl_join *join, size_t size, size_t other_size) {
    return join->least / (1 + join->least) * KL_BELOW_ROUNDING *
           (double)(int64_t)(size + other_size);
}

/* Add the pair if it is close enough. The later set is in the table. */
static bool compare(const kl_join *join, kl_lookup table, size_t earlier, size_t later,
                    kl_found *found) {
    kl_set set = set_at(join, earlier);
    int64_t most_shared = (int64_t)set.size;
    double needed = shared_needed(join, table.size, set.size);
    for (size_t first = 0; first < set.size; first += STRIDE) {
        for (size_t i = first; i < KL_MIN(first + STRIDE, set.size); i++)
            most_shared -= !table.slots[kl_lookup_slot(table, set.fingerprints[i])];
        if ((double)most_shared < needed) return false;
    }
    double resemblance =
        (double)most_shared / (double)((int64_t)(table.size + set.size) - most_shared);
    if (resemblance < join->least) return false;
    found->pairs[found->count++] = (kl_pair){(int32_t)earlier, (int32_t)later, resemblance};
    return true;
}

/* The first position whose set is not too small to resemble this one. */
static uint32_t first_large_enough(const kl_join *join, size_t position) {
    double least_size = join->least * KL_BELOW_ROUNDING * (double)join->size_at[position];
    size_t low = 0, high = position;
    while (low < high) {
        size_t middle = (low + high) / 2;
        bool small = (double)join->size_at[middle] < least_size;
        low = small ? middle + 1 : low, high = small ? high : middle;
    }
    return (uint32_t)low;
}

/* How many of a list's positions are below `position`. */
KL_INLINE size_t count_below(const uint32_t *list, uint32_t position) {
    if (list[0] >= position) return 0;
    size_t last_below = 0;
    for (size_t n = list[-1]; n > 1; n -= n / 2)
        last_below += list[last_below + n / 2] < position ? n / 2 : 0;
    return last_below + 1;
}

/* Count in `meetings` how many lists each earlier position shares with this one, and gather those
 * that share any. Positions of its own cluster are passed over, a run at a time. */
KL_INLINE size_t meet(const kl_join *join, const kl_clusters *clusters, uint32_t position,
                      uint32_t *meetings, uint32_t *met, size_t *spent) {
    const int64_t *lists = join->lists + join->list_offsets[position];
    size_t n_lists = (size_t)(join->list_offsets[position + 1] - join->list_offsets[position]);
    size_t n_met = 0, n_read = 0;
    /* The lists of the next position follow, and it is usually searched next. */
    size_t n_left = (size_t)(join->list_offsets[join->sets.n_rows] - join->list_offsets[position]);
    uint32_t lowest = first_large_enough(join, position);
    int32_t own = clusters ? clusters->cluster_at[position] : 0;
    for (size_t i = 0; i < n_lists; i++) {
        if (i + LISTS_AHEAD < n_left) {
            kl_prefetch(join->words + lists[i + LISTS_AHEAD] - 1);
            kl_prefetch(join->words + lists[i + LISTS_AHEAD] + 7);
        }
        const uint32_t *list = join->words + lists[i];
        for (size_t at = count_below(list, lowest), end = list[-1]; at < end; n_read++) {
            uint32_t other = list[at];
            if (other >= position) break;
            if (clusters && clusters->cluster_at[other] == own) {
                at += clusters->runs[(size_t)lists[i] + at];
                continue;
            }
            met[n_met] = other;
            n_met += !meetings[other]++;
            at++;
        }
    }
    *spent += n_read + LIST_COST * n_lists;
    return n_met;
}

/* Keep the positions that met often enough, and clear all the meetings. Up to the end of the prefix
 * that ends first, every shared shingle was a meeting, so only its rest can add more. */
static size_t keep_possible(const kl_join *join, size_t position, uint32_t *meetings, uint32_t *met,
                            size_t n_met) {
    size_t n_kept = 0;
    if (!join->prefixes) {
        for (; n_kept < n_met; n_kept++) meetings[met[n_kept]] = 0;
        return n_kept;
    }
    const kl_join local = *join;
    const kl_prefix *own = &local.prefixes[position].searching;
    for (size_t i = 0; i < n_met; i++) {
        uint32_t other = met[n_kept] = met[i];
        const kl_prefix *theirs = &local.prefixes[other].listed;
        const kl_prefix *shorter = own->rank < theirs->rank ? own : theirs;
        double needed =
            shared_needed(&local, (size_t)local.size_at[position], (size_t)local.size_at[other]);
        n_kept += (meetings[other] >= shorter->least_shared) &
                  ((double)meetings[other] + shorter->rest >= needed);
        meetings[other] = 0;
    }
    return n_kept;
}

KL_INLINE void keep_alike(const kl_join *join, size_t position, uint32_t *met, size_t *n_met) {
    const kl_join local = *join;
    size_t n_kept = 0, width = local.parity_width, size = (size_t)local.size_at[position];
    for (size_t i = 0; i < *n_met; i++) {
        size_t other = met[n_kept] = met[i], other_size = (size_t)local.size_at[other];
        int64_t apart = kl_parities_difference(local.parities + position * width,
                                               local.parities + other * width, width);
        n_kept += (double)((int64_t)(size + other_size) - apart) >=
                  2 * shared_needed(&local, size, other_size);
    }
    *n_met = n_kept;
}

KL_VECTORIZED(keep_alike_in_parities,
              (const kl_join *join, size_t position, uint32_t *met, size_t *n_met), keep_alike,
              (join, position, met, n_met))

kl_status kl_join_search(const kl_join *join, const kl_clusters *clusters, const int64_t *positions,
                         size_t n_positions, size_t budget, kl_found *found) {
    size_t n_rows = join->sets.n_rows;
    kl_arena arena = {0};
    kl_lookup table = lookup_for(join, positions, n_positions, &arena);
    uint32_t *meetings = kl_arena_take(&arena, n_rows, sizeof *meetings);
    uint32_t *met = kl_arena_take(&arena, n_rows, sizeof *met);
    /* For each cluster, the last position that reached it. Position 0 reaches none. */
    uint32_t *reached_by = kl_arena_take(&arena, clusters ? n_rows : 0, sizeof *reached_by);
    if (arena.failed) return kl_arena_release(&arena);
    memset(meetings, 0, n_rows * sizeof *meetings);
    memset(reached_by, 0, (clusters ? n_rows : 0) * sizeof *reached_by);

    for (size_t spent = 0; found->n_searched < n_positions && spent < budget; found->n_searched++) {
        uint32_t position = (uint32_t)positions[found->n_searched];
        /* A constant argument takes the test out of the loop. */
        size_t n_met = clusters ? meet(join, clusters, position, meetings, met, &spent)
                                : meet(join, NULL, position, meetings, met, &spent);
        n_met = keep_possible(join, position, meetings, met, n_met);
        spent += n_met * join->parity_width;
        if (join->parity_width) keep_alike_in_parities(join, position, met, &n_met);
        if (!n_met) continue;
        if (found->count + n_met > found->room) break;
        if (!join->least) {
            spent += n_met * (size_t)join->size_at[position];
            for (size_t i = 0; i < n_met; i++)
                found->pairs[found->count++] = (kl_pair){(int32_t)met[i], (int32_t)position, 0};
            continue;
        }
        kl_set_prefetch(set_at(join, met[0]), 256);
        kl_lookup_load(&table, set_at(join, position));
        for (size_t i = 0; i < n_met; i++) {
            uint32_t *reached = clusters ? reached_by + clusters->cluster_at[met[i]] : NULL;
            if (reached && *reached == position) continue;
            spent += table.size;
            if (i + 1 < n_met) kl_set_prefetch(set_at(join, met[i + 1]), 64);
            if (compare(join, table, met[i], position, found) && reached) *reached = position;
        }
    }
    return kl_arena_release(&arena);
}

kl_status kl_join_guess(const kl_join *join, const int64_t *positions, size_t n_positions,
                        kl_found *found) {
    kl_arena arena = {0};
    kl_lookup table = lookup_for(join, positions, n_positions, &arena);
    for (; found->n_searched < n_positions && !arena.failed; found->n_searched++) {
        uint32_t position = (uint32_t)positions[found->n_searched];
        int64_t first = join->list_offsets[position], last = join->list_offsets[position + 1];
        size_t enough = found->count + KL_GUESSED_PAIRS;
        kl_lookup_load(&table, set_at(join, position));
        for (uint32_t guess = 0; guess < GUESSES && first < last && found->count < enough;
             guess++) {
            uint32_t random = kl_scramble(position * GUESSES + guess);
            const uint32_t *list = join->words + join->lists[first + random % (last - first)];
            size_t n_earlier = count_below(list, position);
            if (n_earlier)
                compare(join, table, list[kl_scramble(random) % n_earlier], position, found);
        }
    }
    return kl_arena_release(&arena);
}
