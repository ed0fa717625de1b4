#include "terms.h"

enum { SHORT = KL_LIST_PADDING, PENDING_LISTS = 64, COLUMNS_AHEAD = 20, LISTS_AHEAD = 12 };

/* One shingle of the query. Its pairs follow its singles. */
typedef struct kl_term {
    const uint32_t *singles;
    uint32_t n_singles, n_pairs, first_bitmap;
    int32_t levels, column, count;
} term;

KL_INLINE const uint32_t *pairs_of(const term *t) { return t->singles + t->n_singles; }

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
    double weight = kl_measure_weight(measure, t->column);
    return kl_measure_term(measure, count, more, weight) -
           (counted ? kl_measure_term(measure, count, fewer, weight) : 0);
}

KL_INLINE void select_terms(kl_terms *terms, kl_row query, bool counted, bool whole) {
    kl_postings postings = *terms->postings;
    postings.counted = counted;
    const double *weights = whole ? NULL : terms->measure->weights;
    const size_t skips_own = terms->skips_own;
    kl_selection known = {terms->places, 0}, mapped = {terms->mapped.numbers, 0},
                 short_lists = {terms->short_lists.numbers, 0},
                 long_lists = {terms->long_lists.numbers, 0},
                 short_pairs = {terms->short_pairs.numbers, 0},
                 long_pairs = {terms->long_pairs.numbers, 0};
    for (size_t place = 0; place < query.size; place++)
        select_if(&known, place, (uint32_t)query.columns[place] < postings.n_columns);
    for (size_t i = 0; i < KL_MIN(known.count, COLUMNS_AHEAD); i++)
        kl_prefetch(kl_postings_starts(&postings, (size_t)query.columns[known.numbers[i]]));
    size_t n_listed = 0;
    term *t = terms->terms;
    for (size_t i = 0; i < known.count; i++, t++) {
        size_t ahead = known.numbers[KL_MIN(i + COLUMNS_AHEAD, known.count - 1)];
        const uint64_t *later = kl_postings_starts(&postings, (size_t)query.columns[ahead]);
        kl_prefetch(later);
        if (counted) kl_prefetch(later + 2);
        int32_t number = query.columns[known.numbers[i]];
        kl_column column = kl_postings_column(&postings, (size_t)number);
        uint32_t n_singles = (uint32_t)(column.pairs - column.singles);
        uint32_t n_pairs = (uint32_t)((size_t)(column.end - column.pairs) / 2);
        t->singles = column.singles, t->n_singles = n_singles, t->column = number;
        t->first_bitmap = (uint32_t)kl_start_bitmap(*kl_postings_starts(&postings, (size_t)number));
        t->n_pairs = n_pairs, t->levels = column.levels;
        t->count = counted ? query.counts[known.numbers[i]] : 1;
        if (i < LISTS_AHEAD) kl_prefetch(column.singles);
        if (weights) kl_prefetch(weights + number);
        bool shared = (counted & (column.levels > 0)) | (n_singles + n_pairs > skips_own);
        n_listed += shared * (n_singles + n_pairs);
        select_if(&mapped, i, column.levels > 0);
        select_if(&short_lists, i, shared & (n_singles - 1 < SHORT));
        select_if(&long_lists, i, n_singles > SHORT);
        if (counted) select_if(&short_pairs, i, shared & (n_pairs - 1 < SHORT / 2));
        if (counted) select_if(&long_pairs, i, n_pairs > SHORT / 2);
    }
    terms->mapped = mapped, terms->short_lists = short_lists, terms->long_lists = long_lists;
    terms->short_pairs = short_pairs, terms->long_pairs = long_pairs, terms->n_listed = n_listed;
}

/* Level by level, since how many levels a shingle has is unpredictable too. */
KL_INLINE void stack_layers(kl_terms *terms, bool counted, bool whole) {
    const kl_measure measure = *terms->measure;
    const uint32_t *words = terms->postings->words;
    size_t n_layers = 0, stride = kl_postings_width(terms->postings) / 32;
    kl_layer *layers = terms->layers;
    kl_selection mapped = terms->mapped;
    for (int32_t level = 0; mapped.count; level++) {
        kl_selection deeper = {mapped.numbers, 0};
        for (size_t i = 0; i < mapped.count; i++) {
            const term *t = terms->terms + mapped.numbers[i];
            const uint32_t *bits = words + (t->first_bitmap + (size_t)level) * stride;
            double gain = gain_of(&measure, t, level, counted, whole);
            kl_prefetch(bits);
            layers[n_layers] = (kl_layer){bits, gain};
            n_layers += gain > 0;
            if (counted)
                select_if(&deeper, mapped.numbers[i],
                          (t->levels > level + 1) & (gain > 0 || !whole));
        }
        mapped = deeper;
    }
    terms->n_layers = n_layers;
}

/* Constant arguments let the compiler drop what a metric does not use. */
KL_INLINE void find(kl_terms *terms, kl_row query, bool counted, bool whole) {
    select_terms(terms, query, counted, whole);
    stack_layers(terms, counted, whole);
}

void kl_terms_find(kl_terms *terms, kl_row query) {
    bool whole = kl_measure_is_whole(terms->measure);
    if (terms->postings->counted)
        whole ? find(terms, query, true, true) : find(terms, query, true, false);
    else
        whole ? find(terms, query, false, true) : find(terms, query, false, false);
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

/* Short lists are copied end to end, a fixed length at a time, and then added in one loop. Each
 * entry is tagged with the number of its list. */
typedef struct {
    uint32_t words[PENDING_LISTS * SHORT];
    uint8_t tags[PENDING_LISTS * SHORT];
} pending;

KL_INLINE void add_short_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                               kl_counter_size size) {
    const kl_measure measure = *terms->measure;
    const kl_selection chosen = terms->short_lists;
    const bool alike = whole && !counted;
    pending p;
    double gains[PENDING_LISTS];
    for (size_t first = 0; first < chosen.count; first += PENDING_LISTS) {
        size_t n = 0;
        for (size_t tag = 0; tag < KL_MIN(chosen.count - first, PENDING_LISTS); tag++) {
            const term t = terms->terms[chosen.numbers[first + tag]];
            prefetch_short(term_ahead(terms, chosen, first + tag + LISTS_AHEAD)->singles);
            gains[tag] = gain_of(&measure, &t, t.levels, counted, whole);
            memcpy(p.words + n, t.singles, SHORT * sizeof *p.words);
            if (!alike) memset(p.tags + n, (int)tag, SHORT);
            n += t.n_singles;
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

KL_INLINE pair_factors factors_of(const kl_measure *measure, const term *t, bool whole) {
    double weight = whole ? 1 : kl_measure_weight(measure, t->column);
    return (pair_factors){weight, kl_measure_term(measure, t->count, t->levels, weight), t->count};
}

KL_INLINE void add_pair(const kl_measure *measure, pair_factors f, const uint32_t *pair,
                        void *counters, kl_counter_size size) {
    double after = kl_measure_term(measure, f.count, (int32_t)pair[1], f.weight);
    add_at(counters, pair[0], after - f.before, size);
}

KL_INLINE void add_pairs(const kl_terms *terms, void *counters, bool whole, kl_counter_size size) {
    kl_measure measure = *terms->measure;
    if (whole) measure.g = NULL;
    kl_selection chosen = terms->short_pairs;
    pending p;
    pair_factors factors[PENDING_LISTS];
    for (size_t first = 0; first < chosen.count; first += PENDING_LISTS) {
        size_t n = 0;
        for (size_t tag = 0; tag < KL_MIN(chosen.count - first, PENDING_LISTS); tag++) {
            const term t = terms->terms[chosen.numbers[first + tag]];
            prefetch_short(pairs_of(term_ahead(terms, chosen, first + tag + LISTS_AHEAD)));
            factors[tag] = factors_of(&measure, &t, whole);
            memcpy(p.words + 2 * n, pairs_of(&t), SHORT * sizeof *p.words);
            memset(p.tags + n, (int)tag, SHORT / 2);
            n += t.n_pairs;
        }
        for (size_t i = 0; i < n; i++)
            add_pair(&measure, factors[p.tags[i]], p.words + 2 * i, counters, size);
    }
    chosen = terms->long_pairs;
    for (size_t i = 0; i < chosen.count; i++) {
        const term t = terms->terms[chosen.numbers[i]];
        prefetch_short(pairs_of(term_ahead(terms, chosen, i + LISTS_AHEAD / 4)));
        pair_factors f = factors_of(&measure, &t, whole);
        for (size_t j = 0; j < t.n_pairs; j++)
            add_pair(&measure, f, pairs_of(&t) + 2 * j, counters, size);
    }
}

KL_INLINE void add_long_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                              kl_counter_size size) {
    const kl_measure measure = *terms->measure;
    const kl_selection chosen = terms->long_lists;
    for (size_t i = 0; i < chosen.count; i++) {
        const term t = terms->terms[chosen.numbers[i]];
        const term *later = term_ahead(terms, chosen, i + LISTS_AHEAD / 4);
        for (uint32_t j = 0; j < 4; j++)
            kl_prefetch(later->singles + KL_MIN(16 * j, later->n_singles));
        double gain = gain_of(&measure, &t, t.levels, counted, whole);
        KL_KEEP_LOOP
        for (size_t j = 0; j < t.n_singles; j++) add_at(counters, t.singles[j], gain, size);
    }
}

/* Every document gets its gains in the same order, so equal documents get equal sums even when
 * these are too large to be exact. */
KL_INLINE void add_lists(const kl_terms *terms, void *counters, bool counted, bool whole,
                         kl_counter_size size) {
    add_short_lists(terms, counters, counted, whole, size);
    if (counted) add_pairs(terms, counters, whole, size);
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
    for (size_t i = 0; i < terms->short_lists.count; i++) {
        const term *t = terms->terms + terms->short_lists.numbers[i];
        memcpy(positions, t->singles, SHORT * sizeof *positions);
        positions += t->n_singles;
    }
    for (size_t i = 0; i < terms->long_lists.count; i++) {
        const term *t = terms->terms + terms->long_lists.numbers[i];
        memcpy(positions, t->singles, t->n_singles * sizeof *positions);
        positions += t->n_singles;
    }
    const kl_selection paired[2] = {terms->short_pairs, terms->long_pairs};
    for (const kl_selection *chosen = paired; chosen < paired + 2; chosen++)
        for (size_t i = 0; i < chosen->count; i++) {
            const term *t = terms->terms + chosen->numbers[i];
            for (size_t j = 0; j < t->n_pairs; j++) *positions++ = pairs_of(t)[2 * j];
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
