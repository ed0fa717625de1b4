#include "contexts.h"

#include "../core/kernels.h"
#include "parallels.h"

enum { GRADES = 256, CHUNK = 1 << 18 };
static const float DISCOUNT = 0.7f, LEAST_PROBABILITY = 1e-6f, NEGLIGIBLE = 1e-6f;
static const uint8_t LEVEL_OF[KL_ORDER + 1] = {0, 1, 2,  3,  4,  5,  6,  7, 8,
                                               9, 9, 10, 10, 10, 11, 11, 11};

/* These stand in for the resemblance of an occurrence. */
static const float OWN = -1, LEFT_OUT = -2;

typedef struct {
    const kl_symbol *next;
    float resemblance, fit; /* as shares of the best */
} occurrence;

/* A context and one symbol after it. */
typedef struct {
    float counts[KL_WAYS];
    kl_context *longer;
    const kl_branch *branch;
    uint32_t first, n_occurrences;
} sequel;

typedef struct {
    float hidden[KL_MIXER_UNITS];
} activity;

/* The tree has the plain counts of a common context, so that it lists only the occurrences that
 * change them or are weighted. A rare context lists all. */
struct kl_context {
    kl_context *shorter, *lower; /* less its oldest symbol; the longest of a lower level */
    occurrence *occurrences;
    sequel *sequels;
    kl_symbol *symbols;
    activity *activity;
    float (*weights)[KL_WAYS]; /* of one count, for each level */
    float totals[KL_WAYS];
    uint32_t n_sequels;
    uint8_t length;
    bool common, opens_word;
};

typedef struct {
    float counts[KL_WAYS];
    uint64_t predecessors;
    const kl_branch *branch;
    uint32_t n_occurrences;
} tally;

struct kl_model {
    const kl_weighting *weighting;
    const kl_mixer *mixer;
    const kl_tree *tree;
    kl_context *root;
    kl_arena *arena;
    char *free, *end;
    tally *tallies; /* these four have an entry for each kind of symbol */
    kl_symbol *present;
    float *sums;
    kl_guess *guesses;
};

static void *take(kl_model *model, size_t size) {
    size = (size + 15) / 16 * 16;
    if (size > CHUNK / 8) return kl_arena_take(model->arena, size, 1);
    if (!model->free || size > (size_t)(model->end - model->free)) {
        if (!(model->free = kl_arena_take(model->arena, CHUNK, 1))) return NULL;
        model->end = model->free + CHUNK;
    }
    return (model->free += size) - size;
}

/* Weighting */

/* The lowest share of the best value that leaves at most `room` blocks above it. */
static float threshold(const size_t blocks_of_grade[GRADES + 1], size_t room) {
    size_t grade = GRADES, taken = blocks_of_grade[grade];
    while (grade > GRADES / 8 && (taken += blocks_of_grade[grade - 1]) <= room) grade--;
    return (float)grade / GRADES;
}

void kl_weighting_init(kl_weighting *w, const kl_symbol_row *row, const kl_damaged *text,
                       const float *resemblances, size_t start, size_t end, kl_arena *arena) {
    size_t n_blocks = row->n_symbols / KL_ROW_BLOCK, n_chosen = 0;
    const uint32_t *firsts = row->first_blocks;
    *w = (kl_weighting){row, text, resemblances, NULL, NEGLIGIBLE, NEGLIGIBLE, NULL, 0};
    w->fits = kl_arena_take(arena, n_blocks, sizeof *w->fits);
    w->blocks = kl_arena_take(arena, n_blocks, sizeof *w->blocks);
    if (!arena->failed && kl_fit_blocks(row, text, start, end, w->fits) != KL_OK)
        arena->failed = true;
    if (arena->failed) return;
    for (size_t part = 0; part < row->n_parts; part++) {
        w->best_resemblance = KL_MAX(w->best_resemblance, resemblances[part]);
        for (uint32_t block = firsts[part]; resemblances[part] < 0 && block < firsts[part + 1];
             block++)
            w->fits[w->blocks[n_chosen++] = block] = 0;
    }
    for (size_t block = 0; block < n_blocks; block++)
        w->best_fit = KL_MAX(w->best_fit, w->fits[block]);

    size_t by_resemblance[GRADES + 1] = {0}, by_fit[GRADES + 1] = {0};
    float per_resemblance = (GRADES - 0.5f) / w->best_resemblance,
          per_fit = (GRADES - 0.5f) / w->best_fit;
    for (size_t part = 0; part < row->n_parts; part++)
        if (resemblances[part] > w->best_resemblance / 8)
            by_resemblance[(size_t)(resemblances[part] * per_resemblance)] +=
                firsts[part + 1] - firsts[part];
    for (size_t block = 0; block < n_blocks; block++)
        if (w->fits[block] > w->best_fit / 8) by_fit[(size_t)(w->fits[block] * per_fit)]++;
    size_t room = 384, fit_room = 384;
    float least_resemblance = KL_MIN(threshold(by_resemblance, room), 0.99f) * w->best_resemblance;
    float least_fit = KL_MIN(threshold(by_fit, fit_room), 0.99f) * w->best_fit;
    /* Ties for the best could otherwise take up any amount of room. */
    size_t limit = n_chosen + 2 * (room + fit_room);
    for (uint32_t block = 0; block < n_blocks && n_chosen < limit; block++)
        if (w->fits[block] >= least_fit ||
            resemblances[row->part_of_block[block]] >= least_resemblance)
            w->blocks[n_chosen++] = block;
    w->n_blocks = n_chosen;
}

static occurrence occurrence_at(const kl_weighting *w, size_t place, ptrdiff_t offset) {
    size_t block = place / KL_ROW_BLOCK;
    float resemblance = w->resemblances[w->row->part_of_block[block]];
    return (occurrence){w->row->symbols + place + offset,
                        resemblance < 0 ? LEFT_OUT : resemblance / w->best_resemblance,
                        w->fits[block] / w->best_fit};
}

/* Counting */

/* Tiny weights are dropped, since their powers would be subnormal numbers, which are slow. */
KL_INLINE float cube(float weight) { return weight < 0.01f ? 0 : weight * weight * weight; }

KL_INLINE void add(float *counts, const occurrence *o, bool common) {
    if (o->resemblance == OWN) {
        counts[KL_BY_OWN_TEXT]++;
    } else if (o->resemblance == LEFT_OUT) {
        counts[KL_BY_OCCURRENCES]--;
    } else {
        float resemblance = cube(o->resemblance), fit = cube(o->fit);
        counts[KL_BY_OCCURRENCES] += common ? 0 : 1;
        counts[KL_BY_RESEMBLANCE] += resemblance;
        counts[KL_BY_CLOSE_RESEMBLANCE] += resemblance * resemblance * resemblance;
        counts[KL_BY_FIT] += fit;
        counts[KL_BY_CLOSE_FIT] += fit * fit * fit;
        counts[KL_BY_BOTH] += resemblance * fit;
    }
}

/* Count what follows a context, and group its occurrences by that. */
static kl_context *new_context(kl_model *model, size_t length, const kl_branch *branch,
                               const occurrence *occurrences, size_t n_occurrences) {
    ptrdiff_t step = model->tree->step, back = -step * (ptrdiff_t)(length + 1);
    size_t n_present = 0, n_stored = branch ? branch->n_children : 0;
    tally *tallies = model->tallies;
    for (; n_present < n_stored; n_present++) {
        const kl_branch *child = model->tree->branches + branch->children + n_present;
        tallies[model->present[n_present] = child->symbol].branch = child;
    }
    for (const occurrence *o = occurrences; o < occurrences + n_occurrences; o++) {
        if (!kl_is_known(*o->next)) continue;
        tally *t = tallies + *o->next;
        if (!t->n_occurrences++ && !t->branch) model->present[n_present++] = *o->next;
        if (!n_stored && o->resemblance >= 0) t->predecessors |= kl_bit_of(o->next[back]);
        add(t->counts, o, n_stored > 0);
    }

    size_t size = sizeof(kl_context) + n_occurrences * sizeof(occurrence);
    kl_context *context = take(model, size + n_present * (sizeof(sequel) + sizeof(kl_symbol)));
    if (context) {
        *context = (kl_context){.length = (uint8_t)length, .common = n_stored > 0};
        context->occurrences = (occurrence *)(context + 1);
        context->sequels = (sequel *)(context->occurrences + n_occurrences);
        context->symbols = (kl_symbol *)(context->sequels + n_present);
        for (uint32_t i = 0, first = 0; i < n_present; i++) {
            tally *t = tallies + model->present[i];
            float n = t->counts[KL_BY_OCCURRENCES] += t->branch ? (float)t->branch->count : 0;
            float distinct =
                t->branch ? t->branch->n_predecessors : (float)kl_count_bits(t->predecessors);
            t->counts[KL_BY_PREDECESSORS] = n > 0 ? KL_MIN(distinct, n) - DISCOUNT : 0;
            if (n > 0 || t->counts[KL_BY_OWN_TEXT] > 0) {
                sequel *s = context->sequels + context->n_sequels;
                context->symbols[context->n_sequels++] = model->present[i];
                *s = (sequel){
                    .branch = t->branch, .first = first, .n_occurrences = t->n_occurrences};
                for (size_t way = 0; way < KL_WAYS; way++)
                    context->totals[way] += s->counts[way] = t->counts[way];
            }
            first += t->n_occurrences;
            t->n_occurrences = first - t->n_occurrences;
        }
        for (const occurrence *o = occurrences; o < occurrences + n_occurrences; o++)
            if (kl_is_known(*o->next))
                context->occurrences[tallies[*o->next].n_occurrences++] =
                    (occurrence){o->next + step, o->resemblance, o->fit};
    }
    for (size_t i = 0; i < n_present; i++) tallies[model->present[i]] = (tally){.branch = NULL};
    return context;
}

KL_INLINE sequel *find(const kl_context *context, kl_symbol symbol) {
    for (uint32_t i = 0; i < context->n_sequels; i++)
        if (context->symbols[i] == symbol) return context->sequels + i;
    return NULL;
}

/* The context with a symbol added, or NULL if that does not occur. */
static kl_context *extend(kl_model *model, kl_context *context, kl_symbol symbol) {
    sequel *s = find(context, symbol);
    if (!s || s->longer) return s ? s->longer : NULL;
    kl_context *shorter = context->shorter ? extend(model, context->shorter, symbol) : context;
    if (!shorter) return NULL;

    size_t length = context->length + 1u, n_occurrences = s->n_occurrences;
    occurrence *occurrences = context->occurrences + s->first;
    if (s->branch && !s->branch->n_children) {
        occurrence *all = take(model, (n_occurrences + s->branch->count) * sizeof *all);
        if (!all) return NULL;
        size_t n_all = 0;
        const uint32_t *places = model->tree->places + s->branch->first;
        for (size_t i = 0; i < s->branch->count; i++) {
            all[n_all] =
                occurrence_at(model->weighting, places[i], model->tree->step * (ptrdiff_t)length);
            kl_prefetch(all[n_all].next);
            n_all += all[n_all].resemblance != LEFT_OUT;
        }
        for (size_t i = 0; i < n_occurrences; i++)
            if (occurrences[i].resemblance == OWN) all[n_all++] = occurrences[i];
        occurrences = all, n_occurrences = n_all;
    }
    kl_context *longer = s->longer =
        new_context(model, length, s->branch, occurrences, n_occurrences);
    if (!longer) return NULL;
    longer->shorter = shorter;
    longer->lower = LEVEL_OF[length - 1] < LEVEL_OF[length] ? shorter : shorter->lower;
    longer->opens_word = length == 1 ? symbol == KL_BLANK : context->opens_word;
    return longer;
}

kl_model *kl_model_new(const kl_weighting *w, const kl_mixer *mixer, size_t direction, size_t skip,
                       size_t resume, kl_arena *arena) {
    size_t n_kinds = w->text->n_kinds, length = w->text->length, count = 0;
    kl_model *model = kl_arena_take(arena, 1, sizeof *model);
    kl_symbol *own = kl_arena_take(arena, length, sizeof *own);
    occurrence *occurrences =
        kl_arena_take(arena, w->n_blocks * KL_ROW_BLOCK + length, sizeof *occurrences);
    if (arena->failed) return NULL;
    *model = (kl_model){
        .weighting = w, .mixer = mixer, .tree = w->row->trees + direction, .arena = arena};
    model->tallies = kl_arena_take(arena, n_kinds, sizeof *model->tallies);
    model->present = kl_arena_take(arena, n_kinds, sizeof *model->present);
    model->sums = kl_arena_take(arena, n_kinds, sizeof *model->sums);
    model->guesses = kl_arena_take(arena, n_kinds, sizeof *model->guesses);
    if (arena->failed) return NULL;
    for (size_t kind = 0; kind < n_kinds; kind++)
        model->tallies[kind] = (tally){.branch = NULL}, model->sums[kind] = 0;

    for (size_t i = 0; i < w->n_blocks; i++) {
        occurrence first = occurrence_at(w, (size_t)w->blocks[i] * KL_ROW_BLOCK, 0);
        for (size_t j = 0; j < KL_ROW_BLOCK; j++, first.next++)
            if (kl_is_known(*first.next)) occurrences[count++] = first;
    }
    for (size_t at = 0; at < length; at++) {
        own[at] = at >= skip && at < resume ? KL_BREAK : w->text->symbols[at];
        if (kl_is_known(own[at])) occurrences[count++] = (occurrence){own + at, OWN, 0};
    }
    model->root = new_context(model, 0, model->tree->branches, occurrences, count);
    return model->root ? model : NULL;
}

kl_context *kl_model_start(const kl_model *model) { return model->root; }

size_t kl_context_length(const kl_context *context) { return context->length; }

kl_context *kl_model_advance(kl_model *model, kl_context *context, kl_symbol symbol) {
    kl_context *longer = NULL;
    if (context->length == KL_ORDER) context = context->shorter;
    for (; context && !longer; context = context->shorter) longer = extend(model, context, symbol);
    while (longer && !longer->n_sequels) longer = longer->shorter;
    return longer ? longer : model->root;
}

void kl_model_count(kl_model *model, const kl_symbol *string, size_t length,
                    float counts[KL_WAYS]) {
    kl_context *context = model->root;
    for (size_t i = 1; context && i < KL_MIN(length, KL_ORDER + 1);
         i++, string += model->tree->step)
        context = extend(model, context, *string);
    const sequel *s = context ? find(context, *string) : NULL;
    for (size_t way = 0; way < KL_WAYS; way++) counts[way] = s ? s->counts[way] : 0;
}

/* Mixing */

KL_INLINE void traits_of(const kl_model *model, const kl_context *context, float *traits) {
    float most[KL_WAYS] = {0}, shares[KL_WAYS], agreeing[KL_WAYS] = {0}, n_single = 0;
    const kl_context *lower = context->lower ? context->lower : context;
    for (uint32_t i = 0; i < context->n_sequels; i++) {
        const float *counts = context->sequels[i].counts;
        const sequel *below = context->length > 2 ? find(lower, context->symbols[i]) : NULL;
        for (size_t way = 0; way < KL_WAYS; way++) most[way] = KL_MAX(most[way], counts[way]);
        for (size_t way = 0; below && way < KL_WAYS; way++) agreeing[way] += below->counts[way];
        n_single += counts[KL_BY_OCCURRENCES] == 1;
    }
    static const float SCALES[KL_WAYS] = {3, 1, 100, 1000, 100, 1000, 1000, 3};
    for (size_t way = 0; way < KL_WAYS; way++) {
        traits[way] = 0.125f * kl_log2(1 + SCALES[way] * context->totals[way]);
        shares[way] = most[way] / (context->totals[way] + NEGLIGIBLE);
        agreeing[way] /= lower->totals[way] + NEGLIGIBLE;
    }
    traits[8] = 1;
    traits[9] = 0.25f * kl_log2((float)context->n_sequels);
    traits[10] = shares[KL_BY_OCCURRENCES];
    traits[11] = shares[KL_BY_RESEMBLANCE];
    traits[12] = shares[KL_BY_FIT];
    traits[13] = context->opens_word;
    traits[14] = 0.25f * kl_log2(1 + n_single);
    traits[15] = context->common;
    traits[16] = agreeing[KL_BY_PREDECESSORS];
    traits[17] = agreeing[KL_BY_RESEMBLANCE];
    traits[18] = agreeing[KL_BY_CLOSE_FIT];
    traits[19] = agreeing[KL_BY_OWN_TEXT];
    if (!context->length) {
        traits[16] = 0.5f * kl_log2(model->weighting->best_resemblance + 0.02f) + 1;
        traits[17] = 0.5f * kl_log2(model->weighting->best_fit + 0.02f) + 1;
    }
}

KL_INLINE void activate_inline(const kl_model *model, kl_context *context) {
    float traits[KL_TRAITS];
    activity sum = context->lower ? *context->lower->activity : (activity){{0}};
    const float (*inputs)[KL_MIXER_UNITS] = model->mixer->inputs[LEVEL_OF[context->length]];
    traits_of(model, context, traits);
    for (size_t trait = 0; trait < KL_TRAITS; trait++) {
        KL_KEEP_LOOP
        for (size_t unit = 0; unit < KL_MIXER_UNITS; unit++)
            sum.hidden[unit] += traits[trait] * inputs[trait][unit];
    }
    *context->activity = sum;
}
KL_VECTORIZED(activate, (const kl_model *model, kl_context *context), activate_inline,
              (model, context))

static bool has_activity(kl_model *model, kl_context *context) {
    if (context->activity) return true;
    if (context->lower && !has_activity(model, context->lower)) return false;
    if ((context->activity = take(model, sizeof(activity)))) activate(model, context);
    return context->activity != NULL;
}

/* Within 0.02% of a power of 2, which is kept well within a float's range. */
KL_INLINE float power_of_2(float exponent) {
    float shifted = KL_MIN(KL_MAX(exponent, -40.0f), 40.0f) + 127, power;
    int32_t whole = (int32_t)shifted, bits = whole << 23;
    float fraction = shifted - (float)whole;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + fraction * (0.69583f + fraction * (0.22607f + fraction * 0.0781f)));
}

KL_INLINE void weigh_inline(const kl_mixer *mixer, kl_context *context) {
    float weights[KL_MIXER_LEVELS * KL_WAYS], sums[KL_WAYS] = {0}, sum = 0;
    uint8_t active[KL_MIXER_UNITS];
    size_t n_active = 0;
    for (uint8_t unit = 0; unit < KL_MIXER_UNITS; unit++) {
        active[n_active] = unit;
        n_active += context->activity->hidden[unit] > 0;
    }
    memcpy(weights, mixer->outputs[KL_MIXER_UNITS], sizeof weights);
    for (size_t i = 0; i < n_active; i++) {
        float value = context->activity->hidden[active[i]];
        const float *outputs = mixer->outputs[active[i]];
        for (size_t j = 0; j < KL_MIXER_LEVELS * KL_WAYS; j++) weights[j] += value * outputs[j];
    }
    for (size_t j = 0; j < KL_MIXER_LEVELS * KL_WAYS; j++) weights[j] = power_of_2(weights[j]);
    for (const kl_context *c = context; c; c = c->lower) {
        size_t level = LEVEL_OF[c->length];
        for (size_t way = 0; way < KL_WAYS; way++) {
            float weight = c->totals[way] > NEGLIGIBLE ? weights[level * KL_WAYS + way] : 0;
            sums[way] += weight;
            context->weights[level][way] = weight / KL_MAX(c->totals[way], NEGLIGIBLE);
        }
    }
    for (size_t way = 0; way < KL_WAYS; way++) sum += sums[way];
    float scale = sum > 0 ? 1 / sum : 0;
    for (size_t level = 0; level <= LEVEL_OF[context->length]; level++)
        for (size_t way = 0; way < KL_WAYS; way++) context->weights[level][way] *= scale;
}
KL_VECTORIZED(weigh, (const kl_mixer *mixer, kl_context *context), weigh_inline, (mixer, context))

static bool has_weights(kl_model *model, kl_context *context) {
    if (context->weights) return true;
    if (!has_activity(model, context)) return false;
    context->weights = take(model, (LEVEL_OF[context->length] + 1u) * sizeof *context->weights);
    if (context->weights) weigh(model->mixer, context);
    return context->weights != NULL;
}

KL_INLINE float dot(const float *weights, const float *counts) {
    float halves[4];
    for (size_t i = 0; i < 4; i++)
        halves[i] = weights[i] * counts[i] + weights[i + 4] * counts[i + 4];
    return (halves[0] + halves[2]) + (halves[1] + halves[3]);
}

float kl_model_probability(kl_model *model, kl_context *context, kl_symbol symbol) {
    float sum = LEAST_PROBABILITY;
    for (const kl_context *c = has_weights(model, context) ? context : NULL; c; c = c->lower) {
        const sequel *s = find(c, symbol);
        if (s) sum += dot(context->weights[LEVEL_OF[c->length]], s->counts);
    }
    return sum;
}

size_t kl_model_guess(kl_model *model, kl_context *context, float least, const kl_guess **guesses) {
    size_t n_present = 0, n_guesses = 0;
    float rest = 1;
    /* Short contexts have many sequels, and are passed over once they can add little to any. */
    for (const kl_context *c = has_weights(model, context) ? context : NULL; c && rest > least;
         c = c->lower) {
        const float *weights = context->weights[LEVEL_OF[c->length]];
        for (uint32_t i = 0; i < c->n_sequels; i++) {
            if (model->sums[c->symbols[i]] == 0) model->present[n_present++] = c->symbols[i];
            model->sums[c->symbols[i]] += dot(weights, c->sequels[i].counts) + 1e-12f;
        }
        rest -= dot(weights, c->totals);
    }
    for (size_t i = 0; i < n_present; i++) {
        model->guesses[n_guesses] = (kl_guess){model->present[i], model->sums[model->present[i]]};
        n_guesses += model->guesses[n_guesses].probability >= least;
        model->sums[model->present[i]] = 0;
    }
    *guesses = model->guesses;
    return n_guesses;
}

void kl_model_describe(kl_model *model, kl_context *context, kl_symbol symbol,
                       kl_example *example) {
    memset(example->traits, 0, sizeof example->traits);
    for (size_t level = 0; level < KL_MIXER_LEVELS; level++)
        for (size_t way = 0; way < KL_WAYS; way++) example->shares[level][way] = -1;
    for (const kl_context *c = context; c; c = c->lower) {
        const sequel *s = find(c, symbol);
        traits_of(model, c, example->traits[LEVEL_OF[c->length]]);
        for (size_t way = 0; way < KL_WAYS; way++)
            if (c->totals[way] > NEGLIGIBLE)
                example->shares[LEVEL_OF[c->length]][way] = s ? s->counts[way] / c->totals[way] : 0;
    }
}
