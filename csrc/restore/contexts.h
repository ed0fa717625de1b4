/* The probability of the next symbol, for one gap and one direction.
 *
 * Each context, up to KL_ORDER symbols, is followed by some symbols in the corpus. They are
 * counted in several ways, and a small network weighs all these counts against each other. */
#ifndef KL_CONTEXTS_H
#define KL_CONTEXTS_H

#include "tree.h"

/* The ways of counting. Resemblance is that of the whole text, and fit that around the gap. */
enum {
    KL_BY_PREDECESSORS, /* as Kneser and Ney count */
    KL_BY_OCCURRENCES,
    KL_BY_RESEMBLANCE,
    KL_BY_CLOSE_RESEMBLANCE,
    KL_BY_FIT,
    KL_BY_CLOSE_FIT,
    KL_BY_BOTH,
    KL_BY_OWN_TEXT,
    KL_WAYS
};

/* Long contexts share levels. The longest context of each level that occurs stands for it. */
enum { KL_MIXER_LEVELS = 12, KL_TRAITS = 20, KL_MIXER_UNITS = 64 };

typedef struct {
    float inputs[KL_MIXER_LEVELS][KL_TRAITS][KL_MIXER_UNITS];
    float outputs[KL_MIXER_UNITS + 1][KL_MIXER_LEVELS * KL_WAYS]; /* the last row is the bias */
} kl_mixer;

/* What each occurrence counts for. Both directions share it. */
typedef struct {
    const kl_symbol_row *row;
    const kl_damaged *text;
    const float *resemblances; /* negative for a part that is left out */
    float *fits, best_resemblance, best_fit;
    uint32_t *blocks; /* those that are left out, or weigh enough to count in common strings */
    size_t n_blocks;
} kl_weighting;

void kl_weighting_init(kl_weighting *weighting, const kl_symbol_row *row, const kl_damaged *text,
                       const float *resemblances, size_t start, size_t end, kl_arena *arena);

typedef struct kl_context kl_context;
typedef struct kl_model kl_model;

/* The text's own symbols from `skip` to `resume` are not counted, since they will be predicted.
 * If memory runs out later, the model goes on with shorter contexts and the arena has `failed`. */
kl_model *kl_model_new(const kl_weighting *weighting, const kl_mixer *mixer, size_t direction,
                       size_t skip, size_t resume, kl_arena *arena);

kl_context *kl_model_start(const kl_model *model);
kl_context *kl_model_advance(kl_model *model, kl_context *context, kl_symbol symbol);
size_t kl_context_length(const kl_context *context);
float kl_model_probability(kl_model *model, kl_context *context, kl_symbol symbol);

typedef struct {
    kl_symbol symbol;
    float probability;
} kl_guess;

/* The symbols with a probability of about `least` or more. The list lasts until the next call. */
size_t kl_model_guess(kl_model *model, kl_context *context, float least, const kl_guess **guesses);

/* The counts of a string, or of its first KL_ORDER + 1 symbols. */
void kl_model_count(kl_model *model, const kl_symbol *string, size_t length, float counts[KL_WAYS]);

/* What the mixer is trained on: its input, and the symbol's share of each count, or -1 where
 * nothing was counted. */
typedef struct {
    float traits[KL_MIXER_LEVELS][KL_TRAITS], shares[KL_MIXER_LEVELS][KL_WAYS];
} kl_example;

void kl_model_describe(kl_model *model, kl_context *context, kl_symbol symbol, kl_example *example);

#endif
