#include "lsh.h"

#include "hashes.h"

enum { NO_KEY = 0 };

kl_sketcher kl_sketcher_make(const kl_lsh *lsh, size_t longest_row, kl_arena *arena) {
    uint32_t *telling = kl_arena_take(arena, longest_row + 1, sizeof *telling);
    return (kl_sketcher){telling, kl_arena_take(arena, lsh->permutations.count, sizeof(uint32_t))};
}

/* Leave each band's key in s.keys: NO_KEY throughout if the row has no telling shingle. */
static void sketch(const kl_lsh *lsh, kl_row row, uint8_t least_holders, kl_sketcher s) {
    size_t n = 0, n_known = 0;
    for (size_t i = 0; i < row.size; i++) {
        uint32_t column = (uint32_t)row.columns[i];
        kl_prefetch(lsh->holders + KL_MIN(column, lsh->n_columns));
        s.telling[n_known] = column;
        n_known += column < lsh->n_columns;
    }
    for (size_t i = 0; i < n_known; i++) {
        s.telling[n] = s.telling[i];
        n += lsh->holders[s.telling[i]] >= least_holders;
    }
    kl_kernels_active()->sign(&lsh->permutations, s.telling, n, s.keys);
    for (size_t band = 0; band < lsh->n_bands; band++) {
        uint32_t key = 0;
        for (size_t i = 0; i < lsh->band_rows; i++)
            key = kl_scramble(key + s.keys[band * lsh->band_rows + i]);
        s.keys[band] = n ? key + (key == NO_KEY) : NO_KEY;
    }
}

kl_status kl_lsh_sketch(const kl_lsh *lsh, const kl_rows *rows, size_t first, size_t last) {
    size_t longest = 0;
    for (size_t row = first; row < last; row++)
        longest = KL_MAX(longest, kl_rows_at(rows, row).size);
    kl_arena arena = {0};
    kl_sketcher s = kl_sketcher_make(lsh, longest, &arena);
    for (size_t row = first; row < last && !arena.failed; row++) {
        sketch(lsh, kl_rows_at(rows, row), 2, s);
        for (size_t band = 0; band < lsh->n_bands; band++)
            lsh->entries[band * lsh->n_documents + row] = s.keys[band];
    }
    return kl_arena_release(&arena);
}

/* One more than the rows' bits can hold: multiplying by it shifts a key's tag into place. */
KL_INLINE uint32_t tag_unit(const kl_lsh *lsh) {
    return (uint32_t)kl_power_of_two(lsh->n_documents);
}

KL_INLINE size_t slot_of(const kl_lsh *lsh, uint32_t key) {
    return (uint64_t)key * lsh->n_slots >> 32;
}

KL_INLINE const uint32_t *bounds_of(const kl_lsh *lsh, size_t band, uint32_t key) {
    return lsh->directory + band * (lsh->n_slots + 1) + slot_of(lsh, key);
}

kl_status kl_lsh_arrange(const kl_lsh *lsh, size_t band) {
    uint32_t *starts = lsh->directory + band * (lsh->n_slots + 1);
    uint32_t *entries = lsh->entries + band * lsh->n_documents, unit = tag_unit(lsh);
    kl_arena arena = {0};
    uint32_t *keys = kl_arena_take(&arena, lsh->n_documents, sizeof *keys);
    if (arena.failed) return kl_arena_release(&arena);
    memcpy(keys, entries, lsh->n_documents * sizeof *keys);
    memset(starts, 0, (lsh->n_slots + 1) * sizeof *starts);
    for (size_t row = 0; row < lsh->n_documents; row++)
        starts[slot_of(lsh, keys[row])] += keys[row] != NO_KEY;
    for (size_t slot = 0; slot < lsh->n_slots; slot++) starts[slot + 1] += starts[slot];
    for (uint32_t row = (uint32_t)lsh->n_documents; row--;)
        if (keys[row] != NO_KEY)
            entries[--starts[slot_of(lsh, keys[row])]] = keys[row] * unit | row;
    return kl_arena_release(&arena);
}

kl_status kl_lsh_check(const kl_lsh *lsh) {
    uint32_t row_bits = tag_unit(lsh) - 1, highest_row = 0;
    bool sound = true;
    for (size_t band = 0; band < lsh->n_bands; band++) {
        const uint32_t *starts = lsh->directory + band * (lsh->n_slots + 1);
        const uint32_t *entries = lsh->entries + band * lsh->n_documents;
        for (size_t slot = 0; slot < lsh->n_slots; slot++)
            sound &= starts[slot] <= starts[slot + 1];
        if (!sound || starts[lsh->n_slots] > lsh->n_documents) return KL_INCONSISTENT;
        for (size_t i = 0; i < starts[lsh->n_slots]; i++)
            highest_row = KL_MAX(highest_row, entries[i] & row_bits);
    }
    return highest_row < lsh->n_documents ? KL_OK : KL_INCONSISTENT;
}

size_t kl_lsh_matches(const kl_lsh *lsh, kl_row row, uint8_t least_holders, kl_sketcher s,
                      uint32_t *matches, size_t room) {
    uint32_t unit = tag_unit(lsh);
    size_t n_read = 0, n = 0;
    sketch(lsh, row, least_holders, s);
    if (s.keys[0] == NO_KEY) return 0;
    /* Every band costs two cache misses; three passes let them all overlap. */
    for (size_t band = 0; band < lsh->n_bands; band++)
        kl_prefetch(bounds_of(lsh, band, s.keys[band]));
    for (size_t band = 0; band < lsh->n_bands; band++) {
        const uint32_t *bounds = bounds_of(lsh, band, s.keys[band]);
        n_read += bounds[1] - bounds[0];
        kl_prefetch(lsh->entries + band * lsh->n_documents + bounds[0]);
        kl_prefetch(lsh->entries + band * lsh->n_documents + bounds[1]);
    }
    for (size_t band = 0; n_read < room && band < lsh->n_bands; band++) {
        const uint32_t *bounds = bounds_of(lsh, band, s.keys[band]);
        const uint32_t *entries = lsh->entries + band * lsh->n_documents;
        uint32_t tag = s.keys[band] * unit, last = bounds[1];
        for (uint32_t i = bounds[0]; i < last; i++) {
            uint32_t match = entries[i] ^ tag;
            matches[n] = match;
            n += match < unit;
        }
    }
    return n;
}
