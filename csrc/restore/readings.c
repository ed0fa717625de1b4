#include "readings.h"

#include <math.h>

#include "parallels.h"

/* Texts are often quoted in part, so their edges may be anywhere. */
static const float CUT_OFF = 0.02f;

/* The most probable few of many items, as a heap with the least of them first. */
typedef struct {
    double probability;
    uint32_t origin;
    kl_symbol symbol;
    float step;
} choice;

typedef struct {
    choice *items;
    size_t count, capacity;
} shortlist;

static double least_of(const shortlist *list) {
    return list->count < list->capacity ? 0 : list->items[0].probability;
}

static void offer(shortlist *list, choice item) {
    if (item.probability <= least_of(list)) return;
    choice *items = list->items;
    size_t at = 0;
    if (list->count < list->capacity) {
        for (at = list->count++; at && items[(at - 1) / 2].probability > item.probability;
             at = (at - 1) / 2)
            items[at] = items[(at - 1) / 2];
    } else {
        for (size_t child; (child = 2 * at + 1) < list->count; at = child) {
            child +=
                child + 1 < list->count && items[child + 1].probability < items[child].probability;
            if (items[child].probability >= item.probability) break;
            items[at] = items[child];
        }
    }
    items[at] = item;
}

/* Reading on through known symbols and through other gaps */

enum { MOST_PATHS = 12 };

/* The contexts that the text so far may have led to. Only lost letters make them several. */
typedef struct {
    kl_context *contexts[MOST_PATHS];
    double probabilities[MOST_PATHS];
    size_t count;
    bool after_loss;
} paths;

/* The gap as it is seen in one direction. */
typedef struct {
    const kl_gap *gap;
    kl_model *model;
    ptrdiff_t step;
    const kl_symbol *after;
    size_t n_after;
    kl_symbol before;
    paths entry;
    double usual;
} side;

static paths only(kl_context *context, double probability) {
    paths p;
    p.contexts[0] = context, p.probabilities[0] = probability, p.count = 1, p.after_loss = false;
    return p;
}

static double total_of(const paths *p) {
    double total = 0;
    for (size_t i = 0; i < p->count; i++) total += p->probabilities[i];
    return total;
}

static void read_known(kl_model *model, paths *p, kl_symbol symbol) {
    p->after_loss = false;
    for (size_t i = 0; i < p->count; i++) {
        float probability = kl_model_probability(model, p->contexts[i], symbol);
        p->probabilities[i] *= symbol == KL_EDGE ? probability + CUT_OFF : probability;
        p->contexts[i] = kl_model_advance(model, p->contexts[i], symbol);
    }
}

/* Add a space to each path, beside the path without one. If there is no room, the least likely go.
 */
static void allow_space(kl_model *model, paths *p) {
    paths spaced = *p;
    read_known(model, &spaced, KL_BLANK);
    for (size_t i = 0; i < spaced.count; i++) {
        size_t slot = p->count < MOST_PATHS ? p->count : 0;
        for (size_t j = 1; p->count == MOST_PATHS && j < MOST_PATHS; j++)
            if (p->probabilities[j] < p->probabilities[slot]) slot = j;
        if (slot < p->count && p->probabilities[slot] >= spaced.probabilities[i]) continue;
        p->contexts[slot] = spaced.contexts[i], p->probabilities[slot] = spaced.probabilities[i];
        p->count += slot == p->count;
    }
}

/* Follow the likeliest letters. All others go on together, without a context. */
static void read_lost(kl_model *model, paths *p, bool count_spaces) {
    double rest = total_of(p), whole = rest;
    if (!count_spaces) allow_space(model, p);
    choice items[MOST_PATHS];
    shortlist best = {items, 0, MOST_PATHS - 1};
    for (uint32_t i = 0; i < p->count; i++) {
        const kl_guess *guesses;
        if (p->probabilities[i] <= 0.02 * whole) continue;
        float least = (float)(0.02 * whole / p->probabilities[i]);
        for (size_t j = kl_model_guess(model, p->contexts[i], least, &guesses); j--;)
            if (guesses[j].symbol >= KL_BLANK + !count_spaces)
                offer(&best, (choice){p->probabilities[i] * guesses[j].probability, i,
                                      guesses[j].symbol, 0});
    }
    paths next;
    for (next.count = 0; next.count < best.count; next.count++) {
        const choice *c = items + next.count;
        next.contexts[next.count] = kl_model_advance(model, p->contexts[c->origin], c->symbol);
        rest -= next.probabilities[next.count] = c->probability;
    }
    next.contexts[next.count] = kl_model_start(model);
    next.probabilities[next.count++] = KL_MAX(rest, 1e-3 * whole);
    next.after_loss = true;
    *p = next;
}

/* Read `count` symbols of the text, or give up once the probability falls to `least`. */
static double read_on(const side *s, paths *p, const kl_symbol *next, size_t count, double least) {
    double total = total_of(p);
    for (; count && total > least; count--, next += s->step) {
        if (*next == KL_LOST) {
            read_lost(s->model, p, s->gap->count_spaces);
        } else {
            if (!s->gap->count_spaces && p->after_loss && *next != KL_BLANK)
                allow_space(s->model, p);
            read_known(s->model, p, *next);
        }
        total = total_of(p);
    }
    return total;
}

static size_t count_until_break(const kl_symbol *next, ptrdiff_t step) {
    size_t count = 0;
    for (; count < KL_ORDER && *next != KL_BREAK; next += step) count++;
    return count;
}

static void side_init(side *s, const kl_gap *gap, const kl_weighting *weighting, size_t direction,
                      kl_arena *arena) {
    ptrdiff_t step = direction ? -1 : 1;
    const kl_symbol *symbols = gap->text->symbols;
    const kl_symbol *before = symbols + (direction ? gap->end : gap->start - 1);
    const kl_symbol *after = symbols + (direction ? gap->start - 1 : gap->end);
    size_t n_before = count_until_break(before, -step), n_after = count_until_break(after, step);
    size_t skip = direction ? gap->start - n_after : gap->end;
    kl_model *model = kl_model_new(weighting, gap->mixer, direction, skip, skip + n_after, arena);
    if (!model) return;
    *s = (side){gap, model, step, after, n_after, *before, only(kl_model_start(model), 1), 0};
    paths alone = s->entry;
    s->usual = read_on(s, &alone, after, n_after, 0);
    double total = read_on(s, &s->entry, before + step - step * (ptrdiff_t)n_before, n_before, 0);
    for (size_t i = 0; i < s->entry.count; i++) s->entry.probabilities[i] /= total;
}

static void open_sides(const kl_gap *gap, kl_weighting *weighting, side sides[2], kl_arena *arena) {
    kl_weighting_init(weighting, gap->row, gap->text, gap->resemblances, gap->start, gap->end,
                      arena);
    for (size_t direction = 0; direction < 2 && !arena->failed; direction++)
        side_init(sides + direction, gap, weighting, direction, arena);
}

static size_t length_of(const kl_reading *reading) {
    size_t length = 0;
    while (reading->symbols[length] != KL_BREAK) length++;
    return length;
}

static kl_symbol symbol_of(const side *s, const kl_reading *reading, size_t length, size_t i) {
    return reading->symbols[s->step > 0 ? i : length - 1 - i];
}

/* Searching */

/* The start of a reading. */
typedef struct {
    kl_context *context;
    double probability;
    uint64_t recent; /* its last four symbols, the newest lowest */
    uint32_t origin;
    uint8_t length, n_letters;
} stem;

typedef struct {
    stem *stems;
    uint32_t count;
} beam;

static kl_symbol last_of(const stem *st) { return (kl_symbol)st->recent; }

static bool is_counted(const kl_gap *gap, kl_symbol symbol) {
    return symbol != KL_BLANK || gap->count_spaces;
}

static void grow(const side *s, beam *b, uint32_t origin, kl_symbol symbol, float probability) {
    const stem *old = b->stems + origin;
    b->stems[b->count++] = (stem){kl_model_advance(s->model, old->context, symbol),
                                  old->probability * probability,
                                  old->recent << 16 | symbol,
                                  origin,
                                  (uint8_t)(old->length + 1),
                                  (uint8_t)(old->n_letters + is_counted(s->gap, symbol))};
}

/* A search from one side cannot see what follows the gap. The search from the other side tells
 * it how much likelier that makes each string of a few symbols at each place. These odds are
 * hashed, and a collision only wastes a place in the beam. */
enum { GUIDE_SYMBOLS = 3, GUIDE_SLOTS = 1 << 15 };

static size_t guide_slot(const kl_gap *gap, uint64_t recent, size_t n_symbols, size_t n_letters) {
    uint64_t string = recent << (64 - 16 * n_symbols) >> (64 - 16 * n_symbols);
    uint64_t place = gap->least == gap->most ? n_letters : 0;
    return (size_t)((string * 31 + place) * UINT64_C(0x9E3779B97F4A7C15) >> 32) % GUIDE_SLOTS;
}

static void fill_guide(const side *s, const beam *b, float *guide) {
    const kl_gap *gap = s->gap;
    float share = gap->least == gap->most ? 1 : 0.3f;
    memset(guide, 0, GUIDE_SLOTS * sizeof *guide);
    for (const stem *st = b->stems; st < b->stems + b->count; st++) {
        uint64_t reversed = 0;
        size_t n_letters = gap->most - st->n_letters;
        for (size_t n = 1; n <= KL_MIN(st->length, GUIDE_SYMBOLS); n++) {
            kl_symbol symbol = (kl_symbol)(st->recent >> 16 * (n - 1));
            reversed = reversed << 16 | symbol, n_letters += is_counted(gap, symbol);
            if (n == 1) continue;
            paths usual = only(kl_model_start(s->model), 1);
            for (size_t i = 0; i < n; i++)
                read_known(s->model, &usual, (kl_symbol)(reversed >> 16 * i));
            guide[guide_slot(gap, reversed, n, n_letters)] +=
                share * 3 * (float)(st->probability / total_of(&usual));
        }
    }
}

static double odds_of(const kl_gap *gap, const float *guide, uint64_t recent, size_t n_letters) {
    double odds = 1;
    for (size_t n = 2; n <= GUIDE_SYMBOLS; n++)
        odds += guide[guide_slot(gap, recent, n, n_letters)];
    return odds;
}

static void add_reading(const side *s, const beam *b, size_t last, kl_readings *found) {
    kl_reading reading = {{KL_BREAK}};
    for (size_t length = b->stems[last].length, i = 0; i < length;
         i++, last = b->stems[last].origin)
        reading.symbols[s->step > 0 ? length - 1 - i : i] = last_of(b->stems + last);
    for (size_t i = found->n_given; i < found->n_readings; i++)
        if (!memcmp(&reading, found->readings + i, sizeof reading)) return;
    found->readings[found->n_readings++] = reading;
}

/* Lengthen the most promising stems letter by letter, and offer those that fill the gap. */
static void search(const side *s, const float *guide, beam *b, shortlist *next, shortlist *whole) {
    const kl_gap *gap = s->gap;
    const stem *stems = b->stems;
    for (b->count = 0; b->count < s->entry.count; b->count++)
        b->stems[b->count] = (stem){
            s->entry.contexts[b->count], s->entry.probabilities[b->count], s->before, 0, 0, 0};
    next->count = whole->count = 0;
    for (uint32_t n_letters = 0, first = 0; first < b->count; n_letters++) {
        for (uint32_t i = first, end = b->count; i < end && !gap->count_spaces; i++) {
            if (last_of(stems + i) == KL_BLANK) continue;
            float probability = kl_model_probability(s->model, stems[i].context, KL_BLANK);
            double odds = odds_of(gap, guide, stems[i].recent << 16 | KL_BLANK, n_letters);
            if (stems[i].probability * probability * odds > least_of(next))
                grow(s, b, i, KL_BLANK, probability);
        }
        for (uint32_t i = b->count; i-- > first && n_letters >= gap->least && whole->capacity;) {
            if (last_of(stems + i) == KL_BLANK && *s->after == KL_BLANK) continue;
            paths p = only(stems[i].context, stems[i].probability);
            offer(whole, (choice){read_on(s, &p, s->after, s->n_after, least_of(whole)), i, 0, 0});
        }
        if (n_letters == gap->most) break;

        next->count = 0;
        /* No reading makes what follows very much likelier than it is by itself. */
        double hopeless = whole->count ? least_of(whole) / KL_MIN(1, 1e5 * s->usual) : 0;
        for (uint32_t i = b->count; i-- > first;) {
            const kl_guess *guesses;
            double least = KL_MAX(least_of(next) / 100, hopeless) / stems[i].probability;
            least = KL_MAX(KL_MIN(least, 0.01), hopeless / stems[i].probability);
            if (least >= 1) continue;
            kl_symbol lowest = KL_BLANK + (!gap->count_spaces || last_of(stems + i) == KL_BLANK);
            for (size_t j = kl_model_guess(s->model, stems[i].context, (float)least, &guesses);
                 j--;) {
                kl_guess guess = guesses[j];
                if (guess.symbol < lowest) continue;
                double odds =
                    odds_of(gap, guide, stems[i].recent << 16 | guess.symbol, n_letters + 1);
                offer(next, (choice){stems[i].probability * guess.probability * odds, i,
                                     guess.symbol, guess.probability});
            }
        }
        first = b->count;
        for (const choice *c = next->items; c < next->items + next->count; c++)
            grow(s, b, c->origin, c->symbol, c->step);
    }
}

static void search_both_ways(const side sides[2], size_t width, size_t n_kept, kl_readings *found,
                             kl_arena *arena) {
    beam b = {kl_arena_take(arena, 2 * (width * KL_MOST_LETTERS + MOST_PATHS), sizeof(stem)), 0};
    shortlist next = {kl_arena_take(arena, width, sizeof(choice)), 0, width};
    shortlist whole = {kl_arena_take(arena, n_kept, sizeof(choice)), 0, 0};
    float *guide = kl_arena_take(arena, GUIDE_SLOTS, sizeof *guide);
    if (arena->failed) return;
    memset(guide, 0, GUIDE_SLOTS * sizeof *guide);
    for (size_t pass = 0; pass < 3; pass++) {
        if (pass) fill_guide(sides + pass % 2, &b, guide);
        const side *s = sides + (pass + 1) % 2;
        whole.capacity = pass ? n_kept : 0;
        search(s, guide, &b, &next, &whole);
        for (size_t i = 0; i < whole.count; i++) add_reading(s, &b, whole.items[i].origin, found);
    }
}

/* Measuring */

static float bits_of(double probability) {
    int exponent;
    float fraction = (float)frexp(probability + 1e-300, &exponent);
    return (float)exponent + kl_log2(fraction);
}

static float *measure_direction(const side *s, const kl_reading *reading, float *measures) {
    size_t length = length_of(reading), contexts = 0;
    paths p = s->entry;
    double total = 1, least = 1;
    for (size_t i = 0; i < length; i++) {
        read_known(s->model, &p, symbol_of(s, reading, length, i));
        least = KL_MIN(least, total_of(&p) / total);
        total = total_of(&p) + 1e-300;
        contexts += kl_context_length(p.contexts[0]);
    }
    size_t n_near = KL_MIN(s->n_after, 2);
    *measures++ = bits_of(total);
    *measures++ = bits_of(least);
    *measures++ = (float)contexts / (float)KL_MAX(length, 1);
    *measures++ = bits_of(read_on(s, &p, s->after, n_near, 0));
    *measures++ = (float)kl_context_length(p.contexts[0]);
    *measures++ =
        bits_of(read_on(s, &p, s->after + s->step * (ptrdiff_t)n_near, s->n_after - n_near, 0));
    return measures;
}

/* How often the reading occurs with more and more of its surroundings, and its outer words. */
static void measure_occurrences(const side sides[2], const kl_reading *reading, float *measures) {
    kl_symbol string[2 * KL_ORDER + KL_READING_SIZE];
    size_t start = sides[1].n_after, end = start + length_of(reading),
           size = end + sides[0].n_after;
    memcpy(string, sides[1].after + 1 - start, start * sizeof *string);
    memcpy(string + start, reading->symbols, (end - start) * sizeof *string);
    memcpy(string + end, sides[0].after, (size - end) * sizeof *string);

    static const size_t MARGINS[] = {1, 3, 5};
    for (size_t i = 0; i < 5; i++) {
        size_t from = i == 4 ? end - 1 : start, to = i == 3 ? start + 1 : end;
        size_t margin = i < 3 ? MARGINS[i] : KL_ORDER;
        kl_symbol stop = i < 3 ? KL_BREAK : KL_BLANK;
        for (size_t n = 0; n < margin && from && kl_is_known(string[from - 1]); n++)
            if (string[--from] == stop) break;
        for (size_t n = 0; n < margin && to < size && kl_is_known(string[to]); n++)
            if (string[to++] == stop) break;
        float counts[KL_WAYS];
        kl_model_count(sides[0].model, string + from, to - from, counts);
        *measures++ = kl_log2(1 + 2 * counts[KL_BY_OCCURRENCES]);
        *measures++ = kl_log2(1 + 100 * counts[KL_BY_RESEMBLANCE]);
        *measures++ = kl_log2(1 + 100 * counts[KL_BY_FIT]);
        *measures++ = kl_log2(1 + 10 * counts[KL_BY_OWN_TEXT]);
    }
}

kl_status kl_search_gap(const kl_gap *gap, size_t width, size_t n_kept, kl_readings *found) {
    kl_arena arena = {0};
    kl_weighting weighting;
    side sides[2];
    open_sides(gap, &weighting, sides, &arena);
    found->n_readings = found->n_given;
    if (!arena.failed) search_both_ways(sides, width, n_kept, found, &arena);
    for (size_t i = 0; i < 2 && !arena.failed; i++) {
        found->gap_measures[i] = bits_of(sides[i].usual);
        found->gap_measures[2 + i] = (float)sides[i].n_after;
    }
    found->gap_measures[4] = weighting.best_resemblance;
    found->gap_measures[5] = weighting.best_fit;
    for (size_t i = 0; i < found->n_readings && !arena.failed; i++) {
        float *measures = measure_direction(sides, found->readings + i,
                                            found->measures + i * KL_READING_MEASURES);
        measures = measure_direction(sides + 1, found->readings + i, measures);
        measure_occurrences(sides, found->readings + i, measures);
    }
    return kl_arena_release(&arena);
}

kl_status kl_describe_gap(const kl_gap *gap, const kl_reading *reading, size_t n_more,
                          kl_example *examples, float *probabilities, size_t *n_examples) {
    kl_arena arena = {0};
    kl_weighting weighting;
    side sides[2];
    open_sides(gap, &weighting, sides, &arena);
    size_t length = length_of(reading), count = 0;
    for (const side *s = sides; s < sides + 2 && !arena.failed; s++) {
        kl_context *context = s->entry.contexts[0];
        for (size_t i = 0; i < length + KL_MIN(n_more, s->n_after); i++, count++) {
            kl_symbol symbol = i < length ? symbol_of(s, reading, length, i)
                                          : s->after[s->step * (ptrdiff_t)(i - length)];
            if (!kl_is_known(symbol)) break;
            kl_model_describe(s->model, context, symbol, examples + count);
            probabilities[count] = kl_model_probability(s->model, context, symbol);
            context = kl_model_advance(s->model, context, symbol);
        }
    }
    *n_examples = count;
    return kl_arena_release(&arena);
}
