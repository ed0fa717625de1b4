#include "wildcards.h"

/* Moves `*word` on, but not past its space. */
static bool fits(const char *pattern, const char **word) {
    /* After a mismatch, only the latest asterisk need take another letter. */
    const char *after_asterisk = NULL, *at = *word;
    for (;;) {
        if (*pattern == '*') {
            after_asterisk = ++pattern;
            if (*pattern == ' ') return true;
            *word = at;
        }
        at += *pattern == 'e' && at[0] == 'a' && at[1] == 'e';
        if (*pattern == *at) {
            if (*at == ' ') return true;
            pattern++, at++;
        } else if (after_asterisk && **word != ' ') {
            pattern = after_asterisk;
            for (at = *word + 1; *at != ' ' && *at != *pattern;) at++;
            *word = at;
        } else {
            return false;
        }
    }
}

void kl_match_spellings(const char *pattern, const char *spellings, size_t n_words, bool *flags) {
    for (size_t word = 0; word < n_words; word++) {
        flags[word] = *spellings != ' ' && fits(pattern, &spellings);
        while (*spellings++ != ' ') continue;
    }
}

size_t kl_keep_places(const uint32_t *words, size_t n_words, const bool *flags, size_t offset,
                      uint32_t *places, size_t n_places) {
    size_t n_kept = 0;
    for (size_t i = 0; i < n_places; i++) {
        size_t place = places[i] + offset;
        places[n_kept] = places[i];
        n_kept += place < n_words && flags[words[place]];
    }
    return n_kept;
}
