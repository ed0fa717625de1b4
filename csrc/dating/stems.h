/* A quick look for the places where a slow regular expression could match. */
#ifndef KL_STEMS_H
#define KL_STEMS_H

#include "../core/tokens.h"

/* Stems are four bytes of UTF-8, matched whatever their bit of ASCII case. */
typedef struct {
    uint32_t slots[256];
} kl_stems;

/* False if it could not be added, because another stem has its slot. */
bool kl_stems_add(kl_stems *stems, const uint8_t stem[4]);

/* Write where in the text stems begin, in characters, and return how often they do. */
size_t kl_stems_find(const kl_stems *stems, kl_text text, uint32_t *places);

#endif
