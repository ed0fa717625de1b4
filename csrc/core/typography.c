#include "typography.h"

#include "typography_tables.h"

size_t kl_plain_letters(const uint32_t *word, size_t length, bool keep_underdots,
                        bool drop_ordinals, uint32_t *out) {
    size_t n = 0;
    bool on_greek = false;
    for (size_t i = 0; i < length; i++) {
        const kl_glyph *glyph = kl_glyph_lookup(word[i]);
        if (drop_ordinals && i && glyph->kind == KL_ORDINAL) continue;
        if (glyph->kind != KL_MARK || glyph->n_letters)
            on_greek = glyph->role == KL_GREEK_LETTER;
        else if (on_greek && !(keep_underdots && word[i] == KL_UNDERDOT))
            continue;
        if (!glyph->variant) out[n++] = word[i];
        for (size_t j = 0; j < glyph->n_letters; j++) out[n++] = glyph->letters[j];
    }
    return n;
}

/* A place in a text, with the character that stands there. The end of the text reads as NUL. */
typedef struct {
    const uint8_t *text;
    size_t size, at, next;
    uint32_t code;
    const kl_glyph *glyph;
} cursor;

KL_INLINE void advance(cursor *here) {
    here->at = here->next;
    here->code = here->at < here->size ? kl_utf8_read(here->text, here->size, &here->next) : 0;
    here->glyph = kl_glyph_lookup(here->code);
}

KL_INLINE cursor cursor_at(const uint8_t *text, size_t size, size_t at) {
    cursor here = {.text = text, .size = size, .next = at};
    advance(&here);
    return here;
}

static bool is_hyphen(kl_role role) { return role == KL_HYPHEN || role == KL_SOFT_HYPHEN; }

static bool is_blank(kl_role role) {
    return role == KL_SPACE || role == KL_LINE_END || role == KL_BAR;
}

static bool is_capital(uint32_t code) { return kl_unicode_lookup(code)->to_lower != 0; }

size_t kl_skip_word_division(const uint8_t *text, size_t size, size_t at, uint32_t letter) {
    cursor here = cursor_at(text, size, at);
    if (kl_is_stray_hyphen(text, size, at))
        while (here.glyph->role == KL_LINE_END) advance(&here);
    if (here.glyph->role == KL_BAR) {
        while (here.glyph->role == KL_BAR) advance(&here);
    } else if (is_hyphen(here.glyph->role)) {
        bool divides = here.glyph->role == KL_SOFT_HYPHEN;
        for (advance(&here); is_blank(here.glyph->role); advance(&here))
            divides |= here.glyph->role != KL_SPACE;
        if (!divides) return at;
        /* Some printers repeat the hyphen on the new line. */
        if (is_hyphen(here.glyph->role)) advance(&here);
    } else {
        return at;
    }
    size_t resumed = here.at;
    /* Stopping at a soft hyphen keeps a long run of them from being read again for each one. */
    while (here.glyph->kind == KL_SILENT && !is_hyphen(here.glyph->role)) advance(&here);
    bool new_word = is_capital(here.code) && !is_capital(letter);
    return kl_is_letter(here.glyph) && !new_word ? resumed : at;
}

static bool is_ascii_alphanumeric(uint8_t byte) {
    return (byte | 0x20u) - 'a' < 26 || (unsigned)byte - '0' < 10;
}

/* The length of a reference's name and semicolon, or 0. One letter is no name, because of "&c;". */
static size_t reference_length(const uint8_t *text, size_t size) {
    size_t n = size && text[0] == '#';
    while (n < size && is_ascii_alphanumeric(text[n])) n++;
    return n > 1 && n < size && text[n] == ';' ? n + 1 : 0;
}

size_t kl_read_et_sign(const uint8_t *text, size_t size, size_t *at, uint32_t *word) {
    uint32_t sign = kl_utf8_read(text, size, at);
    size_t reference = sign == '&' ? reference_length(text + *at, size - *at) : 0;
    if (reference && (reference != 4 || memcmp(text + *at, "amp;", 4))) return 0;
    *at += reference;
    memcpy(word, kl_glyph_lookup(sign)->letters, 2 * sizeof *word);
    if (*at == size || (text[*at] | 0x20) != 'c' ||
        kl_is_letter(cursor_at(text, size, *at + 1).glyph))
        return 2;
    word[2] = text[(*at)++];
    return 3;
}
