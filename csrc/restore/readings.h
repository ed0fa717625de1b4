/* Search for the readings of a gap from both sides, and measure each in both directions. */
#ifndef KL_READINGS_H
#define KL_READINGS_H

#include "contexts.h"

enum {
    KL_MOST_LETTERS = 20,
    KL_READING_SIZE = 2 * KL_MOST_LETTERS + 2, /* room for spaces, and for a break at the end */
    KL_GAP_MEASURES = 6,
    KL_READING_MEASURES = 32
};

typedef struct {
    kl_symbol symbols[KL_READING_SIZE]; /* filled up with breaks */
} kl_reading;

/* The text's symbols from `start` to `end` are to be replaced by `least` to `most` letters. */
typedef struct {
    const kl_symbol_row *row;
    const kl_mixer *mixer;
    const kl_damaged *text;
    const float *resemblances;
    size_t start, end, least, most;
    bool count_spaces; /* as letters */
} kl_gap;

typedef struct {
    kl_reading *readings; /* room for the `n_given` that it starts with, and for 2 * n_kept more */
    float *measures;      /* KL_READING_MEASURES for each */
    float gap_measures[KL_GAP_MEASURES];
    size_t n_given, n_readings;
} kl_readings;

/* Each side follows `width` readings at a time, and keeps its `n_kept` best. One that was given
 * is listed again if it is found. */
kl_status kl_search_gap(const kl_gap *gap, size_t width, size_t n_kept, kl_readings *found);

/* An example for each known symbol of a reading and of the `n_more` that follow it, in either
 * direction. There must be room for 2 * (KL_READING_SIZE + n_more). */
kl_status kl_describe_gap(const kl_gap *gap, const kl_reading *reading, size_t n_more,
                          kl_example *examples, float *probabilities, size_t *n_examples);

#endif
