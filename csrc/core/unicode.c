#include "unicode.h"

#include "unicode_tables.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    /* No script stacks more marks; the bound keeps reordering linear. */
    MOST_STACKED_MARKS = 32,
    /* Hangul composes by arithmetic (The Unicode Standard, section 3.12). */
    SYLLABLES = 0xAC00,
    LEADS = 0x1100,
    VOWELS = 0x1161,
    TRAILS = 0x11A7,
    N_LEADS = 19,
    N_VOWELS = 21,
    N_TRAILS = 28
};

const char *kl_unicode_version(void) { return KL_UNICODE_VERSION; }

static uint8_t class_of(uint32_t code) { return kl_unicode_lookup(code)->combining_class; }

/* The last row of a sorted table that does not come after (first, second). */
static const uint32_t *find_row(const uint32_t (*rows)[3], size_t n, uint32_t first,
                                uint32_t second) {
    uint64_t key = (uint64_t)first << 32 | second;
    for (size_t half; (half = n / 2) > 0; n -= half)
        rows += ((uint64_t)rows[half][0] << 32 | rows[half][1]) <= key ? half : 0;
    return *rows;
}

static size_t append_decomposed(uint32_t code, bool keep_underdots, uint32_t *out, size_t n) {
    const kl_character *character = kl_unicode_lookup(code);
    if (character->decomposes) {
        const uint32_t *row =
            find_row(kl_decompositions, COUNT(kl_decompositions), code, UINT32_MAX);
        n = append_decomposed(row[1], keep_underdots, out, n);
        return row[2] ? append_decomposed(row[2], keep_underdots, out, n) : n;
    }
    if (code == KL_UNDERDOT && !keep_underdots) return n;
    size_t at = n;
    uint8_t rank = character->combining_class;
    for (; rank && at && n - at < MOST_STACKED_MARKS && class_of(out[at - 1]) > rank; at--)
        out[at] = out[at - 1];
    out[at] = code;
    return n + 1;
}

static uint32_t composite_of(uint32_t first, uint32_t second) {
    if (first - LEADS < N_LEADS && second - VOWELS < N_VOWELS)
        return SYLLABLES + ((first - LEADS) * N_VOWELS + second - VOWELS) * N_TRAILS;
    if (first - SYLLABLES < N_LEADS * N_VOWELS * N_TRAILS && (first - SYLLABLES) % N_TRAILS == 0 &&
        second - TRAILS - 1 < N_TRAILS - 1)
        return first + second - TRAILS;
    const uint32_t *row = find_row(kl_compositions, COUNT(kl_compositions), first, second);
    return row[0] == first && row[1] == second ? row[2] : 0;
}

size_t kl_unicode_compose(const uint32_t *word, size_t length, bool keep_underdots, uint32_t *out) {
    size_t n_decomposed = 0, n = 0, starter = 0;
    for (size_t i = 0; i < length; i++)
        n_decomposed = append_decomposed(word[i], keep_underdots, out, n_decomposed);
    for (size_t i = 0; i < n_decomposed; i++) {
        const kl_character *character = kl_unicode_lookup(out[i]);
        uint8_t rank = character->combining_class;
        bool reaches =
            n && character->unsettled && (n == starter + 1 || class_of(out[n - 1]) < rank);
        uint32_t composite = reaches ? composite_of(out[starter], out[i]) : 0;
        if (composite) {
            out[starter] = composite;
        } else {
            if (!rank) starter = n;
            out[n++] = out[i];
        }
    }
    return n;
}
