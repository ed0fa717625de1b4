#include "alignment.h"

/* A passage goes on while three words in five agree, and over at most eight edits in a row. */
enum { SAME = 2, ALIKE = 1, EDIT = -3, LOWEST = 8 * EDIT, HOPELESS = -1000 };
/* An edit must be made up for within so many words. */
enum { REACH = 40 };

/* Words are spelt alike if Dice's coefficient of their pairs of letters is at least 0.6. */
KL_INLINE int compare(const uint64_t *spellings, uint32_t ours, uint32_t theirs) {
    if (ours == theirs) return SAME;
    uint64_t a = spellings[ours], b = spellings[theirs];
    return 4 * kl_count_bits(a & b) >= 3 * kl_count_bits(a ^ b) ? ALIKE : EDIT;
}

bool kl_words_agree(const uint64_t *spellings, uint32_t ours, uint32_t theirs) {
    return compare(spellings, ours, theirs) != EDIT;
}

typedef struct {
    int score, n_matched;
} cell;

typedef struct {
    int n_ours, n_theirs;
    cell gain;
} advance;

KL_INLINE cell better(cell best, cell from, int change) {
    cell next = {from.score + change, from.n_matched + (change > 0)};
    return next.score > best.score && next.score >= LOWEST ? next : best;
}

/* The fewest further words, going by `step`, that raise the score; or none. This is the usual
 * table of an alignment, a row for each of our words, without the cells that fall too low. */
static advance bridge(const uint32_t *ours, const uint32_t *theirs, ptrdiff_t step,
                      const uint64_t *spellings) {
    const cell hopeless = {HOPELESS, 0};
    cell row[REACH + 1] = {{0, 0}};
    int width = 0, first = 0, last = 0;
    while (width < REACH && theirs[width * step]) width++;
    for (int j = 1; j <= width; j++) {
        row[j] = better(hopeless, row[j - 1], EDIT);
        if (row[j].score != HOPELESS) last = j;
    }
    for (int i = 0; i < REACH && ours[i * step] && first <= last; i++) {
        cell diagonal = hopeless, left = hopeless;
        int last_above = last;
        last = -1;
        for (int j = first; j <= width && (j <= last_above + 1 || left.score != HOPELESS); j++) {
            cell here = better(better(hopeless, row[j], EDIT), left, EDIT);
            if (diagonal.score != HOPELESS) {
                int change = compare(spellings, ours[i * step], theirs[(j - 1) * step]);
                here = better(here, diagonal, change);
            }
            if (here.score > 0) return (advance){i + 1, j, here};
            diagonal = row[j];
            row[j] = left = here;
            if (here.score != HOPELESS) last = j;
        }
        while (first <= last && row[first].score == HOPELESS) first++;
    }
    return (advance){0};
}

/* Move both places, going by `step`, to the first words that are no part of the passage. */
static void extend(const uint32_t **ours, const uint32_t **theirs, ptrdiff_t step,
                   const uint64_t *spellings, kl_alignment *alignment) {
    while (**ours && **theirs) {
        advance next = **ours == **theirs ? (advance){1, 1, {SAME, 1}}
                                          : bridge(*ours, *theirs, step, spellings);
        if (!next.n_ours) return;
        *ours += next.n_ours * step;
        *theirs += next.n_theirs * step;
        alignment->score += (uint32_t)next.gain.score;
        alignment->n_matched += (uint32_t)next.gain.n_matched;
    }
}

kl_alignment kl_align(const uint32_t *words, const uint64_t *spellings, uint32_t ours,
                      uint32_t theirs) {
    kl_alignment alignment = {0};
    const uint32_t *our_end = words + ours, *our_before = our_end - 1;
    const uint32_t *their_end = words + theirs, *their_before = their_end - 1;
    extend(&our_end, &their_end, 1, spellings, &alignment);
    extend(&our_before, &their_before, -1, spellings, &alignment);
    alignment.ours = (kl_span){(uint32_t)(our_before + 1 - words), (uint32_t)(our_end - words)};
    alignment.theirs =
        (kl_span){(uint32_t)(their_before + 1 - words), (uint32_t)(their_end - words)};
    return alignment;
}

void kl_choose_leaders(const kl_span *spans, const int64_t *order, size_t n, int64_t *leaders) {
    for (size_t turn = 0; turn < n; turn++) {
        size_t first = (size_t)order[turn];
        if (leaders[first] >= 0) continue;
        kl_span leader = spans[first];
        while (first && leader.start - spans[first - 1].start <= (leader.end - leader.start) / 2)
            first--;
        for (size_t i = first; i < n && spans[i].start < leader.end; i++)
            if (leaders[i] < 0 && kl_spans_coincide(leader, spans[i])) leaders[i] = order[turn];
    }
}
