/* What the tokeniser needs to know of Unicode: kinds of character, case and composition. */
#ifndef KL_UNICODE_H
#define KL_UNICODE_H

#include "base.h"

typedef enum {
    KL_SEPARATOR,
    KL_LETTER,
    KL_DIGIT,
    KL_MARK,
    KL_IDEOGRAPH, /* a word by itself */
    KL_SILENT,    /* dropped without splitting its word */
    KL_ORDINAL    /* silent, and marks a Roman numeral */
} kl_kind;

typedef struct {
    uint8_t kind;
    uint8_t combining_class;
    bool unsettled; /* a word with this character may change under kl_unicode_compose */
    bool decomposes;
    int32_t to_lower;
} kl_character;

/* One character decomposes into at most this many. */
#define KL_LONGEST_DECOMPOSITION 4

const char *kl_unicode_version(void);
const kl_character *kl_unicode_lookup(uint32_t code);

/* Write the word in Normalization Form C and return its length. */
size_t kl_unicode_compose(const uint32_t *word, size_t length, bool keep_underdots, uint32_t *out);

KL_INLINE bool kl_utf8_continues(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* The character at *at, which moves past it. Malformed bytes give some character, safely. */
KL_INLINE uint32_t kl_utf8_read(const uint8_t *text, size_t size, size_t *at) {
    uint32_t code = text[(*at)++];
    if (code < 0x80) return code;
    size_t more = code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    if (code < 0xC0 || more > size - *at) return 0xFFFD;
    for (code &= 0x3Fu >> more; more; more--) code = code << 6 | (text[(*at)++] & 0x3Fu);
    return code > 0x10FFFF ? 0xFFFD : code;
}

KL_INLINE uint8_t *kl_utf8_write(uint32_t code, uint8_t *out) {
    if (code < 0x80) {
        *out++ = (uint8_t)code;
        return out;
    }
    int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (uint8_t)(0xFF80u >> more | code >> 6 * more);
    while (more--) *out++ = (uint8_t)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

#endif
