/* The parts of the corpus that resemble a text, and the places that attest a reading. */
#ifndef KL_PARALLELS_H
#define KL_PARALLELS_H

#include "tree.h"

/* How much rare wording each part shares with the text, as a cosine: 1 for a copy. */
kl_status kl_resemble(const kl_symbol_row *row, const kl_damaged *text, float *resemblances);

/* For each block, how well what stands around it fits what stands around the gap from `start` to
 * `end`, where a perfect fit is about 1. */
kl_status kl_fit_blocks(const kl_symbol_row *row, const kl_damaged *text, size_t start, size_t end,
                        float *fits);

typedef struct {
    size_t start, end;
} kl_stretch;

/* Where some words occur, and for how many symbols the wording before and after it agrees. */
typedef struct {
    uint32_t place, before, after, restored;
    float merit;
} kl_attestation;

/* The best occurrences of the whole `words` that hold a reading, at most `most`, one for each
 * owner of parts. Parts of negative resemblance are passed over. Returns their number. */
size_t kl_attest(const kl_symbol_row *row, const kl_damaged *text, kl_stretch words,
                 kl_stretch reading, const float *resemblances, size_t most, kl_attestation *best);

/* Within 0.005 of the base-2 logarithm, and the same on every processor. */
KL_INLINE float kl_log2(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    float fraction = (float)(bits & 0x7FFFFF) * 0x1p-23f;
    return (float)((bits >> 23) - 127) +
           fraction * (1 + (1 - fraction) * (0.42f - 0.16f * fraction));
}

#endif
