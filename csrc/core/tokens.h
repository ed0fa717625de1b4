/* Document preparation (section 2.4): UTF-8 text to its tokens, one space after each. */
#ifndef KL_TOKENS_H
#define KL_TOKENS_H

#include "base.h"

/* Keeps every offset within 32 bits. */
#define KL_LARGEST_TEXT 400000000
/* Readers of prepared text may look this far past its end. */
#define KL_TEXT_PADDING 64

typedef struct {
    const uint8_t *bytes;
    size_t size;
} kl_text;

typedef struct {
    bool lowercase;
    bool fold_spelling;   /* v as u, j as i, and ae as e */
    bool fold_typography; /* see typography.h */
    bool keep_numbers, keep_underdots;
    bool prepared;      /* the text is the user's own tokens, joined by spaces */
    bool fold_variants; /* see kl_without_variant */
    bool keep_symbols;  /* each is a token */
    /* fold_spelling spares words of one or two letters, which may be variables, and words with
     * letters beyond ASCII, which may be Polish or Danish. */
    bool fold_cautiously;
} kl_text_rules;

typedef struct {
    kl_text_rules rules;
    uint8_t *bytes;
    size_t size, count;
    uint32_t *starts;  /* count + 1 offsets into bytes, with room for one per character */
    uint32_t *sources; /* if not NULL, each token's start and end in the original bytes */
    uint32_t *word, *plain, *composed;
} kl_tokens;

/* Call once, before any other function here. */
void kl_tokens_setup(void);
void kl_tokens_init(kl_tokens *tokens, kl_text_rules rules, size_t largest_text, kl_arena *arena);
void kl_tokens_read(kl_tokens *tokens, kl_text text);

/* Write the tokens to `joined`, which has kl_tokens_room, and each one's start and end in
 * characters to `spans`, which has room for twice kl_most_tokens. */
kl_status kl_tokens_list(kl_text_rules rules, kl_text text, uint8_t *joined, size_t *size,
                         uint32_t *spans, size_t *count);

KL_INLINE size_t kl_largest_text(const kl_text *texts, size_t n_texts) {
    size_t largest = 0;
    for (size_t i = 0; i < n_texts; i++) largest = KL_MAX(largest, texts[i].size);
    return largest;
}

/* An ampersand or a symbol needs no more than a byte and no separator. */
KL_INLINE size_t kl_most_tokens(kl_text_rules rules, size_t size) {
    return rules.prepared || rules.fold_typography || rules.keep_symbols ? size + 1 : size / 2 + 1;
}

/* An upper bound on the characters of the tokens and their spaces. "&" becomes three: "et ". */
KL_INLINE size_t kl_most_characters(kl_text_rules rules, size_t size) {
    return (rules.fold_typography ? 3 : 2) * size;
}

/* Composition can triple a text, and ideographs gain a space. Unused pages cost nothing. */
KL_INLINE size_t kl_tokens_room(size_t size) { return 4 * size + KL_TEXT_PADDING; }

#endif
