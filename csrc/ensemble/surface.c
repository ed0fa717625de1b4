#include "surface.h"

#include "../core/hashes.h"
#include "../core/typography.h"

enum { N_SLOTS = 512 };

static void count_words(const kl_tokens *tokens, int64_t *counts) {
    uint64_t seen[N_SLOTS] = {0};
    counts[KL_N_WORDS] = (int64_t)tokens->count;
    for (size_t i = 0; i < tokens->count; i++) {
        const uint8_t *word = tokens->bytes + tokens->starts[i];
        size_t size = tokens->starts[i + 1] - tokens->starts[i] - 1;
        int64_t length = 0;
        for (size_t at = 0; at < size; at++) length += !kl_utf8_continues(word[at]);
        counts[KL_N_LETTERS] += length;
        counts[KL_N_LONG_WORDS] += length >= 7;
        counts[KL_N_VERY_LONG_WORDS] += length >= 10;
        if (i >= KL_OPENING_WORDS) continue;
        uint64_t key = kl_fingerprint(word, size) | 1;
        size_t slot = (key >> 1) % N_SLOTS;
        while (seen[slot] && seen[slot] != key) slot = (slot + 1) % N_SLOTS;
        counts[KL_N_DISTINCT_IN_OPENING] += !seen[slot];
        seen[slot] = key;
    }
}

/* Its place among the marks, or -1. */
static int mark_of(uint32_t code) {
    switch (code) {
        case ',':
            return 0;
        case ';':
            return 1;
        case ':':
            return 2;
        case '?':
            return 3;
        case '!':
            return 4;
        case '(':
            return 5;
        case '-':
        case 0x2013:
        case 0x2014:
            return 6;
        case '\'':
        case 0x2018:
        case 0x2019:
            return 7;
        case '"':
        case 0x201C:
        case 0x201D:
        case 0xAB:
        case 0xBB:
            return 8;
        default:
            return -1;
    }
}

static bool is_space(uint32_t code) {
    return code <= ' ' || code == 0xA0 || code - 0x2000 <= 0xA || code - 0x2028 <= 1 ||
           code == 0x202F || code == 0x3000;
}

/* A sentence ends where one of . ! ? comes before a space or the end, with no word between. */
static void count_marks(kl_text text, bool fold_typography, int64_t *counts) {
    bool stopped = false, counted = false;
    uint32_t letter = 0; /* the last letter, while its word lasts */
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        uint32_t code = kl_utf8_read(text.bytes, text.size, &at);
        if (fold_typography) {
            const kl_glyph *glyph = kl_glyph_lookup(code);
            if (letter && kl_may_divide_word(glyph->role)) {
                size_t resumed = kl_skip_word_division(text.bytes, text.size, start, letter);
                if (resumed > start) {
                    at = resumed;
                    continue;
                }
            }
            if (glyph->kind != KL_MARK && glyph->kind != KL_SILENT)
                letter = kl_is_letter(glyph) ? code : 0;
            if (glyph->role == KL_APOSTROPHE) code = '\'';
            if (glyph->role == KL_ET_SIGN) {
                uint32_t word[3];
                at = start;
                if (kl_read_et_sign(text.bytes, text.size, &at, word)) code = word[0];
            }
        }
        kl_kind kind = (code | 0x20) - 'a' < 26 ? KL_LETTER
                       : code == ' '            ? KL_SEPARATOR
                                                : kl_unicode_lookup(code)->kind;
        if (kind == KL_LETTER || kind == KL_DIGIT || kind == KL_IDEOGRAPH) {
            stopped = counted = false;
        } else if (is_space(code)) {
            counts[KL_N_SENTENCES] += stopped && !counted;
            counted = stopped;
        } else {
            stopped |= code == '.' || code == '!' || code == '?';
            if (mark_of(code) >= 0) counts[KL_FIRST_MARK + mark_of(code)]++;
        }
    }
    counts[KL_N_SENTENCES] += stopped && !counted;
}

kl_status kl_surface_count(kl_text_rules rules, const kl_text *texts, size_t n_texts,
                           int64_t *counts) {
    kl_arena arena = {0};
    kl_tokens tokens;
    kl_tokens_init(&tokens, rules, kl_largest_text(texts, n_texts), &arena);
    memset(counts, 0, n_texts * KL_SURFACE_COUNTS * sizeof *counts);
    for (size_t i = 0; i < n_texts && !arena.failed; i++, counts += KL_SURFACE_COUNTS) {
        kl_tokens_read(&tokens, texts[i]);
        count_words(&tokens, counts);
        count_marks(texts[i], rules.fold_typography, counts);
    }
    return kl_arena_release(&arena);
}
