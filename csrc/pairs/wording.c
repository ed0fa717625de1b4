#include "wording.h"

#include "lookup.h"

/* Most shingles are seen not to be common from one byte of a table that stays in the cache. */
enum { N_HINTS = 1 << 14, HINT_SHIFT = 50 };

kl_status kl_wording_set_apart(int64_t *offsets, uint64_t *fingerprints, size_t n_rows,
                               const uint64_t *common, size_t n_common, int64_t *common_offsets,
                               uint64_t *common_fingerprints) {
    kl_arena arena = {0};
    kl_lookup table = {kl_arena_take(&arena, kl_lookup_size(n_common), sizeof(uint64_t)), 0, 0};
    bool *hints = kl_arena_take(&arena, N_HINTS, sizeof *hints);
    if (arena.failed) return kl_arena_release(&arena);
    kl_lookup_load(&table, (kl_set){common, n_common});
    memset(hints, 0, N_HINTS * sizeof *hints);
    for (size_t i = 0; i < n_common; i++) hints[common[i] >> HINT_SHIFT] = true;

    int64_t at = 0, n_own = 0, n_moved = common_offsets[0] = 0;
    for (size_t row = 0; row < n_rows; row++) {
        for (int64_t end = offsets[row + 1]; at < end; at++) {
            uint64_t fingerprint = fingerprints[at];
            if (hints[fingerprint >> HINT_SHIFT] && kl_lookup_has(table, fingerprint))
                common_fingerprints[n_moved++] = fingerprint;
            else
                fingerprints[n_own++] = fingerprint;
        }
        if (n_own == offsets[row])
            while (n_moved > common_offsets[row])
                fingerprints[n_own++] = common_fingerprints[--n_moved];
        offsets[row + 1] = n_own, common_offsets[row + 1] = n_moved;
    }
    return kl_arena_release(&arena);
}
