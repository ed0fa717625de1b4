/* A quick look for the places where a slow regular expression could match. */
#ifndef KL_STEMS_H
#define KL_STEMS_H

#include "../core/tokens.h"

/* Four small ASCII letters or spaces. A letter stands for whatever Python's re.IGNORECASE takes for
 * it, and a space for any other character or the start of the text. */
typedef struct {
    uint32_t key;
    uint8_t nearest, farthest; /* a match starts so many characters before the stem's last */
} kl_stem;

typedef struct {
    kl_stem slots[256];
} kl_stems;

/* False if it could not be added, because another stem has its slot. */
bool kl_stems_add(kl_stems *stems, const uint8_t letters[4], uint8_t nearest, uint8_t farthest);

/* Write the places where matches could start, in characters and ascending, and count them.
 * `places` has room for one to each byte of the text. */
size_t kl_stems_find(const kl_stems *stems, kl_text text, uint32_t *places);

#endif
