/* The ways in which scribes, printers and editors vary the look of a word, and how to read through
 * them. docs/text.md states the rules, and unicode_tables.py chooses the characters. */
#ifndef KL_TYPOGRAPHY_H
#define KL_TYPOGRAPHY_H

#include "unicode.h"

typedef enum {
    KL_NO_ROLE,
    KL_SPACE,
    KL_LINE_END,
    KL_BAR,         /* an editor's sign for the end of a line */
    KL_HYPHEN,      /* divides a word only at the end of a line */
    KL_SOFT_HYPHEN, /* divides a word wherever it stands */
    KL_APOSTROPHE,
    KL_ET_SIGN,
    KL_GREEK_LETTER
} kl_role;

/* How a character is read when typography is folded. */
typedef struct {
    uint8_t kind; /* replaces the kind in kl_character */
    uint8_t role;
    bool variant; /* the character stands for `letters`, of which there may be none */
    uint8_t n_letters;
    uint32_t letters[KL_LONGEST_DECOMPOSITION];
    /* A simple letter reads as one letter that needs no composing, found by adding an offset. */
    bool simple;
    int32_t to_plain, to_plain_lower;
} kl_glyph;

extern const kl_glyph kl_glyphs[];
extern const uint16_t kl_glyph_pages[][KL_PAGE], kl_glyph_page_of[];

KL_INLINE const kl_glyph *kl_glyph_lookup(uint32_t code) {
    return &kl_glyphs[kl_glyph_pages[kl_glyph_page_of[code / KL_PAGE]][code % KL_PAGE]];
}

/* A raised a or o is a letter, except in a number. */
KL_INLINE bool kl_is_letter(const kl_glyph *glyph) {
    return glyph->kind == KL_LETTER || (glyph->kind == KL_ORDINAL && glyph->variant);
}

/* Write the word in plain letters, at most two for each of its bytes, and return their number.
 * With `drop_ordinals`, a raised a or o after the first letter is left out. */
size_t kl_plain_letters(const uint32_t *word, size_t length, bool keep_underdots,
                        bool drop_ordinals, uint32_t *out);

/* A Latin vowel without its mark of length, and the Arabic kaf and yeh for their other forms. */
KL_INLINE uint32_t kl_without_variant(uint32_t code) {
    /* U+0100 to U+016D, where capital and small letters alternate. */
    static const char vowels[] =
        "AaAa..............EeEe....................IiIi"
        "..............................OoOo..........................UuUu";
    if (code - 0x100 < sizeof vowels - 1 && vowels[code - 0x100] != '.')
        return (uint32_t)vowels[code - 0x100];
    if (code == 0x232 || code == 0x233) return code == 0x232 ? 'Y' : 'y';
    return code == 0x6A9 ? 0x643 : code == 0x6CC || code == 0x649 ? 0x64A : code;
}

/* Whether a line end and then a soft hyphen stand at `at`. Text recognition often gives that hyphen
 * a line of its own. */
KL_INLINE bool kl_is_stray_hyphen(const uint8_t *text, size_t size, size_t at) {
    if (at >= size || (text[at] != '\n' && text[at] != '\r')) return false;
    at += text[at] == '\r' && at + 1 < size && text[at + 1] == '\n' ? 2 : 1;
    return at + 1 < size && text[at] == 0xC2 && text[at + 1] == 0xAD;
}

KL_INLINE bool kl_may_divide_word(kl_role role) {
    return role == KL_BAR || role == KL_HYPHEN || role == KL_SOFT_HYPHEN;
}

/* If a line break at `at` divides a word after `letter`, where the word resumes. Otherwise `at`. */
size_t kl_skip_word_division(const uint8_t *text, size_t size, size_t at, uint32_t letter);

/* Read the sign for "et" at *at, which moves past it. Writes "et" or "etc" and returns its length,
 * or returns 0 for an ampersand that opens a character reference such as &eacute;. */
size_t kl_read_et_sign(const uint8_t *text, size_t size, size_t *at, uint32_t *word);

#endif
