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
    bool symbol; /* an operator, a sign of currency, an emoji or the like */
    int32_t to_lower;
} kl_character;

/* One character decomposes into at most this many. */
#define KL_LONGEST_DECOMPOSITION 4
#define KL_UNDERDOT 0x323

const char *kl_unicode_version(void);

#define KL_PAGE 128
extern const kl_character kl_characters[];
extern const uint16_t kl_character_pages[][KL_PAGE], kl_character_page_of[];

KL_INLINE const kl_character *kl_unicode_lookup(uint32_t code) {
    return &kl_characters[kl_character_pages[kl_character_page_of[code / KL_PAGE]][code % KL_PAGE]];
}

/* Write the word in Normalization Form C and return its length. */
size_t kl_unicode_compose(const uint32_t *word, size_t length, bool keep_underdots, uint32_t *out);

KL_INLINE bool kl_utf8_continues(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* The character at *at, which moves past it. Malformed bytes give some character, safely. */
KL_INLINE uint32_t kl_utf8_read(const uint8_t *text, size_t size, size_t *at) {
    uint32_t code = text[(*at)++];
    if (code < 0x80) return code;
    if (code - 0xC0 < 0x20 && *at < size) return (code & 0x1F) << 6 | (text[(*at)++] & 0x3Fu);
    size_t more = code < 0xF0 ? 2 : 3;
    if (code < 0xC0 || more > size - *at) return 0xFFFD;
    for (code &= 0x3Fu >> more; more; more--) code = code << 6 | (text[(*at)++] & 0x3Fu);
    return code > 0x10FFFF ? 0xFFFD : code;
}

KL_INLINE uint8_t *kl_utf8_write(uint32_t code, uint8_t *out) {
    if (code < 0x80) {
        *out++ = (uint8_t)code;
        return out;
    }
    if (code < 0x800) {
        out[0] = (uint8_t)(0xC0 | code >> 6), out[1] = (uint8_t)(0x80 | (code & 0x3F));
        return out + 2;
    }
    int more = code < 0x10000 ? 2 : 3;
    *out++ = (uint8_t)(0xFF80u >> more | code >> 6 * more);
    while (more--) *out++ = (uint8_t)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

#endif
