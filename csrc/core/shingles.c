#include "shingles.h"

#include "hashes.h"
#include "unicode.h"

size_t kl_shingler_most(const kl_shingler *shingler, size_t size) {
    return shingler->characters ? kl_most_characters(shingler->rules, size)
                                : kl_most_tokens(shingler->rules, size);
}

size_t kl_shingler_cut(const kl_shingler *shingler, kl_tokens *tokens, kl_text text) {
    kl_tokens_read(tokens, text);
    size_t n_units = tokens->count;
    if (shingler->characters && n_units) {
        n_units = 0;
        for (size_t at = 0; at + 1 < tokens->size; at++) {
            tokens->starts[n_units] = (uint32_t)at;
            n_units += !kl_utf8_continues(tokens->bytes[at]);
        }
        tokens->starts[n_units] = (uint32_t)tokens->size - 1;
    }
    return n_units < shingler->order ? 0 : n_units - shingler->order + 1;
}

static size_t fingerprint_all(kl_shingler shingler, kl_tokens *tokens, kl_text text,
                              uint64_t *out) {
    size_t n = kl_shingler_cut(&shingler, tokens, text);
    for (size_t i = 0; i < n; i++) {
        kl_text shingle = kl_shingle_at(shingler, tokens, i);
        out[i] = kl_fingerprint(shingle.bytes, shingle.size);
    }
    return n;
}

static bool has_gap(kl_text text) {
    static const uint8_t mark[] = {0xF4, 0x8F, 0xBF, 0xBD}; /* U+10FFFD */
    const uint8_t *at = text.bytes, *end = text.bytes + text.size;
    for (; (at = memchr(at, mark[0], (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= sizeof mark && !memcmp(at, mark, sizeof mark)) return true;
    return false;
}

/* Drop the shingles that reach into a passage that was struck out, and count the others. */
static size_t drop_gaps(kl_shingler shingler, const kl_tokens *tokens, uint64_t *fingerprints,
                        size_t n) {
    if (!n || !has_gap((kl_text){tokens->bytes, tokens->size})) return n;
    size_t n_kept = 0;
    for (size_t i = 0; i < n; i++)
        if (!has_gap(kl_shingle_at(shingler, tokens, i))) fingerprints[n_kept++] = fingerprints[i];
    return n_kept;
}

kl_status kl_shingler_list(const kl_shingler *shingler, kl_text text, uint64_t *fingerprints,
                           size_t *count) {
    kl_arena arena = {0};
    kl_tokens tokens;
    kl_tokens_init(&tokens, shingler->rules, text.size, &arena);
    if (!arena.failed) *count = fingerprint_all(*shingler, &tokens, text, fingerprints);
    return kl_arena_release(&arena);
}

/* A sparse table mispredicts less, until it outgrows the cache. */
static size_t table_size(size_t n_shingles) {
    return kl_power_of_two(KL_MAX(2 * n_shingles, KL_MIN(16 * n_shingles, (size_t)1 << 16)));
}

/* Merge repeats in place and return how many fingerprints are distinct. */
static size_t tally(uint64_t *fingerprints, size_t n, uint32_t *table, int32_t *counts) {
    size_t mask = table_size(n) - 1;
    uint32_t distinct = 0;
    memset(table, 0, (mask + 1) * sizeof *table);
    for (size_t i = 0; i < n; i++) {
        uint64_t fingerprint = fingerprints[i];
        size_t slot = fingerprint & mask;
        while (table[slot] && fingerprints[table[slot] - 1] != fingerprint)
            slot = (slot + 1) & mask;
        if (table[slot]) {
            counts[table[slot] - 1]++;
        } else {
            fingerprints[distinct] = fingerprint;
            counts[distinct] = 1;
            table[slot] = ++distinct;
        }
    }
    return distinct;
}

kl_status kl_shingler_count(const kl_shingler *shingler, const kl_text *texts, size_t n_texts,
                            int64_t *offsets, uint64_t *fingerprints, int32_t *counts) {
    const kl_shingler local = *shingler;
    size_t largest = kl_largest_text(texts, n_texts);
    kl_arena arena = {0};
    kl_tokens tokens;
    kl_tokens_init(&tokens, local.rules, largest, &arena);
    uint32_t *table =
        kl_arena_take(&arena, table_size(kl_shingler_most(shingler, largest)), sizeof *table);
    offsets[0] = 0;
    for (size_t row = 0; row < n_texts && !arena.failed; row++) {
        uint64_t *out = fingerprints + offsets[row];
        size_t n = fingerprint_all(local, &tokens, texts[row], out);
        n = drop_gaps(local, &tokens, out, n);
        offsets[row + 1] = offsets[row] + (int64_t)tally(out, n, table, counts + offsets[row]);
    }
    return kl_arena_release(&arena);
}

kl_status kl_shingles_repeat(const int64_t *offsets, size_t n_rows, const uint64_t *fingerprints,
                             bool *repeats) {
    size_t longest = 0;
    for (size_t row = 0; row < n_rows; row++)
        longest = KL_MAX(longest, (size_t)(offsets[row + 1] - offsets[row]));
    kl_arena arena = {0};
    uint32_t *table = kl_arena_take(&arena, table_size(longest), sizeof *table);
    bool found = false;
    for (size_t row = 0; row < n_rows && !arena.failed && !found; row++) {
        const uint64_t *own = fingerprints + offsets[row];
        size_t n = (size_t)(offsets[row + 1] - offsets[row]), size = table_size(n);
        memset(table, 0, size * sizeof *table);
        for (size_t i = 0; i < n && !found; i++) {
            size_t slot = kl_multiply_high(own[i], size);
            for (; table[slot]; slot = (slot + 1) & (size - 1))
                found |= own[table[slot] - 1] == own[i];
            table[slot] = (uint32_t)i + 1;
        }
    }
    *repeats = found;
    return kl_arena_release(&arena);
}

kl_status kl_shingler_sign(const kl_shingler *shingler, const kl_permutations *permutations,
                           bool sha1, const kl_text *texts, size_t n_texts, uint32_t *signatures) {
    const kl_shingler local = *shingler;
    size_t largest = kl_largest_text(texts, n_texts);
    kl_arena arena = {0};
    kl_tokens tokens;
    kl_tokens_init(&tokens, local.rules, largest, &arena);
    uint32_t *hashes = kl_arena_take(&arena, kl_shingler_most(shingler, largest), sizeof *hashes);
    for (size_t row = 0; row < n_texts && !arena.failed; row++) {
        size_t n = kl_shingler_cut(shingler, &tokens, texts[row]);
        for (size_t i = 0; i < n; i++) {
            kl_text shingle = kl_shingle_at(local, &tokens, i);
            hashes[i] = sha1 ? kl_sha1_hash32(shingle.bytes, shingle.size)
                             : (uint32_t)kl_fingerprint(shingle.bytes, shingle.size);
        }
        kl_kernels_active()->sign(permutations, hashes, n, signatures + row * permutations->count);
    }
    return kl_arena_release(&arena);
}
