#include "terms.h"

enum { SHORT = KL_LIST_PADDING, PENDING_LISTS = 64, LISTS_AHEAD = 12 };
enum { STRIDE = 8, LINE = 16, LINES_AHEAD = 6 }; /* a stride and a cache line are so many words */

/* One shingle of the query. What the measure does not use is not set. */
typedef struct kl_term {
    uint64_t starts[3];
    double weight;
    double gain; /* of the singles */
    int32_t count;
} term;

KL_INLINE size_t count_singles(const term *t) {
    return kl_start_word(t->starts[1]) - kl_start_word(t->starts[0]);
}

KL_INLINE size_t count_pairs(const term *t) {
    return (kl_start_word(t->starts[2]) - kl_start_word(t->starts[1])) / 2;
}

KL_INLINE int32_t count_levels(const term *t) {
    return (int32_t)kl_start_bitmap(t->starts[1] - t->starts[0]);
}

KL_INLINE const uint32_t *singles_of(const uint32_t *words, const term *t) {
    return words + kl_start_word(t->starts[0]);
}

KL_INLINE const uint32_t *pairs_of(const uint32_t *words, const term *t) {
    return words + kl_start_word(t->starts[1]);
}

void kl_terms_init(kl_terms *terms, const kl_postings *postings, const kl_measure *measure,
                   size_t longest_query, kl_arena *arena) {
    size_t n_bitmaps = kl_start_bitmap(*kl_postings_starts(postings, postings->n_columns));
    size_t room = longest_query + 1;
    *terms = (kl_terms){.postings = postings, .measure = measure};
    terms->most_layers = KL_MIN(KL_MOST_LEVELS, n_bitmaps) * longest_query;
    terms->layers = kl_arena_take(arena, terms->most_layers + 1, sizeof(kl_layer));
    terms->terms = kl_arena_take(arena, room, sizeof(term));
    terms->places = kl_arena_take(arena, room, sizeof(uint32_t));
    terms->mapped.numbers = kl_arena_take(arena, room, sizeof(uint32_t));
    terms->short_lists.numbers = kl_arena_take(arena, room, sizeof(uint32_t));
    terms->long_lists.numbers = kl_arena_take(arena, room, sizeof(uint32_t));
    terms->short_pairs.numbers = kl_arena_take(arena, room, sizeof(uint32_t));
    terms->long_pairs.numbers = kl_arena_take(arena, room, sizeof(uint32_t));
}

KL_INLINE void select_if(kl_selection *chosen, size_t number, bool wanted) {
    chosen->numbers[chosen->count] = (uint32_t)number;
    chosen->count += wanted;
}

/* What a document gains from having the shingle once more than `level` times. */
KL_INLINE double gain_of(const kl_measure *measure, const term *t, int32_t level, bool counted,
                         bool whole) {
    int32_t count = counted ? t->count : 1, fewer = counted ? level : 0, more = fewer + 1;
    if (whole)
        return counted ? kl_whole_term(measure->metric, count, more) -
                             kl_whole_term(measure->metric, count, fewer)
                       : 1;
    return kl_measure_term(measure, count, more, t->weight) -
           (counted ? kl_measure_term(measure, count, fewer, t->weight) : 0);
}

/* Nearly every read here misses the cache. The loop does nothing else, so that many overlap. */
KL_INLINE size_t look_up(kl_terms *terms, kl_row query, bool counted, bool whole) {
    kl_postings postings = *terms->postings;
    postings.counted = counted;
    const kl_measure measure = *terms->measure;
    kl_selection known = {terms->places, 0};
    for (size_t place = 0; place < query.size; place++)
        select_if(&known, place, (uint32_t)query.columns[place] < postings.n_columns);
    term *t = terms->terms;
    for (size_t i = 0; i < known.count; i++, t++) {
        int32_t column = query.columns[known.numbers[i]];
        memcpy(t->starts, kl_postings_starts(&postings, (size_t)column),
               (2 + counted) * sizeof *t->starts);
        if (counted || !whole) t->weight = whole ? 1 : kl_measure_weight(&measure, column);
        if (counted) t->count = query.counts[known.numbers[i]];
    }
    return known.count;
}

/* Pass over the terms that only one document has. */
KL_INLINE void drop_unshared(kl_terms *terms, kl_selection *chosen, bool counted) {
    kl_selection shared = {chosen->numbers, 0};
    for (size_t i = 0; i < chosen->count; i++) {
        const term *t = terms->terms + chosen->numbers[i];
        size_t n_listed = count_singles(t) + (counted ? count_pairs(t) : 0);
        select_if(&shared, chosen->numbers[i], (count_levels(t) > 0) | (n_listed > 1));
    }
    terms->n_listed -= chosen->count - shared.count;
    *chosen = shared;
}

KL_INLINE void select_terms(kl_terms *terms, size_t n_terms, bool counted) {
    const term *all = terms->terms;
    kl_selection mapped = {terms->mapped.numbers, 0}, paired = {terms->long_pairs.numbers, 0},
                 short_lists = {terms->short_lists.numbers, 0},
                 long_lists = {terms->long_lists.numbers, 0};
    size_t n_listed = 0;
    for (size_t i = 0; i < n_terms; i++) {
        const term *t = all + i;
        size_t n_singles = count_singles(t);
        n_listed += n_singles;
        kl_prefetch(singles_of(terms->postings->words, t));
        select_if(&mapped, i, count_levels(t) > 0);
        select_if(&short_lists, i, n_singles - 1 < SHORT);
        select_if(&long_lists, i, n_singles > SHORT);
        if (counted) select_if(&paired, i, count_pairs(t) > 0);
    }
    kl_selection short_pairs = {terms->short_pairs.numbers, 0}, long_pairs = {paired.numbers, 0};
    for (size_t i = 0; i < paired.count; i++) {
        size_t number = paired.numbers[i], n_pairs = count_pairs(all + number);
        n_listed += n_pairs;
        select_if(&short_pairs, number, n_pairs <= SHORT / 2);
        select_if(&long_pairs, number, n_pairs > SHORT / 2);
    }
    terms->mapped = mapped, terms->short_lists = short_lists, terms->long_lists = long_lists;
    terms->short_pairs = short_pairs, terms->long_pairs = long_pairs, terms->n_listed = n_listed;
    if (terms->skips_own) {
        drop_unshared(terms, &terms->short_lists, counted);
        drop_unshared(terms, &terms->short_pairs, counted);
    }
}

/* Level by level, since how many levels a shingle has is unpredictable too. */
KL_INLINE void stack_layers(kl_terms *terms, kl_measure measure, bool counted, bool whole) {
    const uint32_t *words = terms->postings->words;
    size_t n_layers = 0, stride = kl_postings_width(terms->postings) / 32;
    kl_layer *layers = terms->layers;
    kl_selection mapped = terms->mapped;
    for (int32_t level = 0; mapped.count; level++) {
        kl_selection deeper = {mapped.numbers, 0};
        for (size_t i = 0; i < mapped.count; i++) {
            const term *t = terms->terms + mapped.numbers[i];
            const uint32_t *bits = words + (kl_start_bitmap(t->starts[0]) + (size_t)level) * stride;
            double gain = gain_of(&measure, t, level, counted, whole);
            kl_prefetch(bits);
            layers[n_layers] = (kl_layer){bits, gain};
            n_layers += gain > 0;
            if (counted)
                select_if(&deeper, mapped.numbers[i],
                          (count_levels(t) > level + 1) & (gain > 0 || !whole));
        }
        mapped = deeper;
    }
    terms->n_layers = n_layers;
}

/* Constant arguments let the compiler drop what a metric does not use. */
KL_INLINE void find(kl_terms *terms, kl_row query, kl_measure measure, bool counted, bool whole) {
    size_t n_terms = look_up(terms, query, counted, whole);
    term *all = terms->terms;
    if (counted || !whole)
        for (term *t = all; t < all + n_terms; t++)
            t->gain = gain_of(&measure, t, count_levels(t), counted, whole);
    select_terms(terms, n_terms, counted);
    stack_layers(terms, measure, counted, whole);
}

KL_INLINE void find_counted(kl_terms *terms, kl_row query, bool whole) {
    if (kl_measure_multiplies_counts(terms->measure))
        find(terms, query, KL_PRODUCT_OF_COUNTS, true, whole);
    else
        find(terms, query, *terms->measure, true, whole);
}

void kl_terms_find(kl_terms *terms, kl_row query) {
    const kl_measure *measure = terms->measure;
    bool whole = kl_measure_is_whole(measure);
    if (terms->postings->counted)
        whole ? find_counted(terms, query, true) : find_counted(terms, query, false);
    else
        whole ? find(terms, query, *measure, false, true)
              : find(terms, query, *measure, false, false);
}

KL_INLINE void add_at(void *counters, uint32_t position, double gain, kl_counter_size size) {
    if (size == KL_TINY) ((uint8_t *)counters)[position] += (uint8_t)(int32_t)gain;
    if (size == KL_NARROW) ((uint16_t *)counters)[position] += (uint16_t)(int32_t)gain;
    if (size == KL_WIDE) ((double *)counters)[position] += gain;
    if (size == KL_SINGLE) ((float *)counters)[position] += (float)gain;
}

KL_INLINE const term *term_ahead(const kl_terms *terms, kl_selection chosen, size_t i) {
    return terms->terms + chosen.numbers[KL_MIN(i, chosen.count - 1)];
}

KL_INLINE void prefetch_short(const uint32_t *words) {
    kl_prefetch(words);
    kl_prefetch(words + SHORT - 1);
}

/* A line past the list's end is replaced by its first. A mask does it, since a compiler would make
 * unpredictable branches of a minimum. */
KL_INLINE void prefetch_long(const uint32_t *words, size_t n) {
    for (size_t first = 0; first < LINES_AHEAD * LINE; first += LINE)
        kl_prefetch(words + (first & (0 - (size_t)(first < n + LINE / 2))));
}

/* Short lists are copied end to end, a fixed length at a time, and then added in one loop. Each
 * entry is tagged with the number of its list. */
typedef struct {
    uint32_t words[PENDING_LISTS * SHORT];
    uint8_t tags[PENDING_LISTS * SHORT];
} pending;

KL_INLINE void add_short_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                               kl_counter_size size) {
    const uint32_t *words = terms->postings->words;
    const kl_selection chosen = terms->short_lists;
    const bool alike = whole && !counted;
    pending p;
    double gains[PENDING_LISTS];
    for (size_t first = 0; first < chosen.count; first += PENDING_LISTS) {
        size_t n = 0;
        for (size_t tag = 0; tag < KL_MIN(chosen.count - first, PENDING_LISTS); tag++) {
            const term *t = terms->terms + chosen.numbers[first + tag];
            prefetch_short(singles_of(words, term_ahead(terms, chosen, first + tag + LISTS_AHEAD)));
            if (!alike) gains[tag] = t->gain;
            memcpy(p.words + n, singles_of(words, t), SHORT * sizeof *p.words);
            if (!alike) memset(p.tags + n, (int)tag, SHORT);
            n += count_singles(t);
        }
        KL_KEEP_LOOP
        for (size_t i = 0; i < n; i++)
            add_at(counters, p.words[i], alike ? 1 : gains[p.tags[i]], size);
    }
}

/* What the gain of a term's pairs depends on, besides their counts. */
typedef struct {
    double weight, before;
    int32_t count;
} pair_factors;

KL_INLINE pair_factors factors_of(const kl_measure *measure, const term *t) {
    double before = kl_measure_term(measure, t->count, count_levels(t), t->weight);
    return (pair_factors){t->weight, before, t->count};
}

KL_INLINE void add_pair(const kl_measure *measure, pair_factors f, const uint32_t *pair,
                        void *counters, kl_counter_size size) {
    double after = kl_measure_term(measure, f.count, (int32_t)pair[1], f.weight);
    add_at(counters, pair[0], after - f.before, size);
}

KL_INLINE void add_pairs(const kl_terms *terms, kl_measure measure, void *counters,
                         kl_counter_size size) {
    const uint32_t *words = terms->postings->words;
    kl_selection chosen = terms->short_pairs;
    pending p;
    pair_factors factors[PENDING_LISTS];
    for (size_t first = 0; first < chosen.count; first += PENDING_LISTS) {
        size_t n = 0;
        for (size_t tag = 0; tag < KL_MIN(chosen.count - first, PENDING_LISTS); tag++) {
            const term *t = terms->terms + chosen.numbers[first + tag];
            prefetch_short(pairs_of(words, term_ahead(terms, chosen, first + tag + LISTS_AHEAD)));
            factors[tag] = factors_of(&measure, t);
            memcpy(p.words + 2 * n, pairs_of(words, t), SHORT * sizeof *p.words);
            memset(p.tags + n, (int)tag, SHORT / 2);
            n += count_pairs(t);
        }
        for (size_t i = 0; i < n; i++)
            add_pair(&measure, factors[p.tags[i]], p.words + 2 * i, counters, size);
    }
    chosen = terms->long_pairs;
    for (size_t i = 0; i < chosen.count; i++) {
        const term *t = terms->terms + chosen.numbers[i];
        prefetch_short(pairs_of(words, term_ahead(terms, chosen, i + LISTS_AHEAD / 4)));
        pair_factors f = factors_of(&measure, t);
        for (size_t j = 0, n = count_pairs(t); j < n; j++)
            add_pair(&measure, f, pairs_of(words, t) + 2 * j, counters, size);
    }
}

KL_INLINE void add_long_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                              kl_counter_size size) {
    const uint32_t *words = terms->postings->words;
    const kl_selection chosen = terms->long_lists;
    for (size_t i = 0; i < chosen.count; i++) {
        const term *t = terms->terms + chosen.numbers[i];
        const term *later = term_ahead(terms, chosen, i + LISTS_AHEAD / 4);
        prefetch_long(singles_of(words, later), count_singles(later));
        const uint32_t *at = singles_of(words, t), *end = pairs_of(words, t);
        double gain = whole && !counted ? 1 : t->gain;
        /* The odd entries take a whole stride, in which the others gain 0, so that a list's length
         * decides only one branch. */
        size_t n_odd = (size_t)(end - at - 1) % STRIDE + 1;
        static const double TAKEN[2 * STRIDE] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (size_t j = 0; j < STRIDE; j++)
            add_at(counters, at[j], gain * TAKEN[STRIDE - n_odd + j], size);
        for (at += n_odd; at < end; at += STRIDE)
            for (size_t j = 0; j < STRIDE; j++) add_at(counters, at[j], gain, size);
    }
}

/* Every document gets its gains in the same order, so equal documents get equal sums even when
 * these are too large to be exact. */
KL_INLINE void add_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                         kl_counter_size size) {
    add_short_lists(terms, counters, counted, whole, size);
    const kl_measure *measure = terms->measure;
    if (counted && kl_measure_multiplies_counts(measure))
        add_pairs(terms, KL_PRODUCT_OF_COUNTS, counters, size);
    else if (counted)
        add_pairs(terms, *measure, counters, size);
    add_long_lists(terms, counters, counted, whole, size);
}

KL_INLINE void add_lists_to(const kl_terms *terms, void *counters, bool whole,
                            kl_counter_size size) {
    if (terms->postings->counted)
        add_lists(terms, counters, true, whole, size);
    else
        add_lists(terms, counters, false, whole, size);
}

void kl_terms_add_lists(const kl_terms *terms, void *counters, kl_counter_size size) {
    if (size == KL_SINGLE)
        add_lists(terms, counters, false, false, KL_SINGLE);
    else if (size == KL_TINY)
        add_lists_to(terms, counters, true, KL_TINY);
    else if (size == KL_NARROW)
        add_lists_to(terms, counters, true, KL_NARROW);
    else if (kl_measure_is_whole(terms->measure))
        add_lists_to(terms, counters, true, KL_WIDE);
    else
        add_lists_to(terms, counters, false, KL_WIDE);
}

void kl_terms_copy_positions(const kl_terms *terms, uint32_t *positions) {
    const uint32_t *words = terms->postings->words;
    for (size_t i = 0; i < terms->short_lists.count; i++) {
        const term *t = terms->terms + terms->short_lists.numbers[i];
        memcpy(positions, singles_of(words, t), SHORT * sizeof *positions);
        positions += count_singles(t);
    }
    for (size_t i = 0; i < terms->long_lists.count; i++) {
        const term *t = terms->terms + terms->long_lists.numbers[i];
        memcpy(positions, singles_of(words, t), count_singles(t) * sizeof *positions);
        positions += count_singles(t);
    }
    const kl_selection paired[2] = {terms->short_pairs, terms->long_pairs};
    for (const kl_selection *chosen = paired; chosen < paired + 2; chosen++)
        for (size_t i = 0; i < chosen->count; i++) {
            const term *t = terms->terms + chosen->numbers[i];
            for (size_t j = 0; j < count_pairs(t); j++) *positions++ = pairs_of(words, t)[2 * j];
        }
}

/* For up to four documents, whose additions then need not wait for each other. */
KL_INLINE void add_layers_to(const kl_terms *terms, const uint32_t *positions, size_t n,
                             double *sums) {
    double totals[4] = {0};
    for (const kl_layer *layer = terms->layers; layer < terms->layers + terms->n_layers; layer++) {
        const double gains[2] = {0, layer->weight};
        for (size_t i = 0; i < n; i++)
            totals[i] += gains[layer->bits[positions[i] / 32] >> positions[i] % 32 & 1];
    }
    for (size_t i = 0; i < n; i++) sums[i] += totals[i];
}

void kl_terms_add_layers(const kl_terms *terms, const uint32_t *positions, size_t n, double *sums) {
    size_t i = 0;
    for (; i + 4 <= n; i += 4) add_layers_to(terms, positions + i, 4, sums + i);
    for (; i < n; i++) add_layers_to(terms, positions + i, 1, sums + i);
}
