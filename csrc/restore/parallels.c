#include "parallels.h"

#include <math.h>

/* A string with more occurrences is skipped. The limit falls for long texts, to bound the work. */
enum { MOST_OF_ONE = 4096, MOST_OF_ALL = 1500000, MOST_NEAR_GAP = 2048 };
enum { LONGEST_WORD = 10, SURROUNDINGS = 48, USUAL_MATCH = 8 };

/* The information in a string that has `count` occurrences, where `most` say next to nothing. */
static float worth_of(size_t count, size_t most) {
    return kl_log2((float)(16 * most + 8) / (float)(count + 8));
}

/* An occurrence of the start of a string, worth the information of as much as it matches. */
typedef struct {
    uint32_t place;
    float worth;
} match;

/* List the occurrences of the shortest start of `string` that has at most `most`, longest
 * matches first. */
static size_t list_matches(const kl_symbol_row *row, const kl_symbol *string, size_t most,
                           match *matches) {
    const kl_tree *tree = &row->trees[0];
    const kl_branch *path[KL_ORDER + 2];
    size_t depth = kl_tree_follow(tree, string, KL_ORDER, path), n_matches = 0;
    const kl_branch *last = path[depth];
    uint32_t from = last->first, to = from;
    if (depth && last->count <= KL_FEW) {
        size_t lengths[KL_FEW], ends[KL_ORDER + 2] = {0}, filled[KL_ORDER + 1] = {0};
        const uint32_t *places = tree->places + last->first;
        for (size_t i = 0; i < last->count; i++) kl_prefetch(row->symbols + places[i] + depth);
        for (size_t i = 0; i < last->count; i++) {
            const kl_symbol *theirs = row->symbols + places[i] + depth;
            ends[lengths[i] = kl_agreement(string + depth, theirs, 1, KL_ORDER - depth)]++;
        }
        for (size_t length = KL_ORDER; length--;) ends[length] += ends[length + 1];
        for (size_t i = 0; i < last->count; i++) {
            size_t length = lengths[i];
            float worth = worth_of(ends[length], most);
            matches[ends[length + 1] + filled[length]++] = (match){places[i], worth};
        }
        n_matches = last->count, to += last->count;
    }
    for (; depth && path[depth]->count <= most; depth--) {
        const kl_branch *branch = path[depth];
        float worth = worth_of(branch->count, most);
        for (; from > branch->first; n_matches++)
            matches[n_matches] = (match){tree->places[--from], worth};
        for (; to < branch->first + branch->count; n_matches++)
            matches[n_matches] = (match){tree->places[to++], worth};
    }
    return n_matches;
}

/* Words are looked up from the space before them, and long ones in pieces. */
static size_t next_word(const kl_damaged *text, size_t at) {
    size_t limit = at + LONGEST_WORD;
    for (at++; at < text->length; at++) {
        bool resumes = !kl_is_known(text->symbols[at - 1]);
        kl_symbol symbol = text->symbols[at];
        if (symbol == KL_BLANK || (symbol > KL_BLANK && (resumes || at >= limit))) break;
    }
    return at;
}

kl_status kl_resemble(const kl_symbol_row *row, const kl_damaged *text, float *resemblances) {
    kl_arena arena = {0};
    match *matches = kl_arena_take(&arena, MOST_OF_ONE, sizeof *matches);
    uint32_t *last_words = kl_arena_take(&arena, row->n_parts, sizeof *last_words);
    if (arena.failed) return kl_arena_release(&arena);
    memset(last_words, 0, row->n_parts * sizeof *last_words);
    memset(resemblances, 0, row->n_parts * sizeof *resemblances);

    size_t most = KL_MIN(KL_MIN(MOST_OF_ONE, row->n_parts / 2), MOST_OF_ALL / text->length);
    most = KL_MAX(most, KL_FEW);
    float whole = 1;
    for (size_t at = next_word(text, 0); at < text->length; at = next_word(text, at)) {
        size_t n_matches = list_matches(row, text->symbols + at, most, matches);
        for (size_t i = 0; i < n_matches; i++) {
            uint32_t part = row->part_of_block[matches[i].place / KL_ROW_BLOCK];
            resemblances[part] += last_words[part] == at ? 0 : matches[i].worth;
            last_words[part] = (uint32_t)at;
        }
        whole += n_matches ? matches[0].worth : 0;
    }
    for (size_t part = 0; part < row->n_parts; part++) {
        float size = (float)(row->first_blocks[part + 1] - row->first_blocks[part]) * KL_ROW_BLOCK;
        float own = (float)text->length + KL_ROW_BLOCK / 2;
        resemblances[part] *= sqrtf(1.2f * own / (size + 0.2f * own)) / whole;
    }
    return kl_arena_release(&arena);
}

kl_status kl_fit_blocks(const kl_symbol_row *row, const kl_damaged *text, size_t start, size_t end,
                        float *fits) {
    kl_arena arena = {0};
    match *matches = kl_arena_take(&arena, MOST_OF_ONE, sizeof *matches);
    if (arena.failed) return kl_arena_release(&arena);
    memset(fits, 0, row->n_symbols / KL_ROW_BLOCK * sizeof *fits);

    size_t middle = (start + end) / 2, last = KL_MIN(end + SURROUNDINGS, text->length);
    for (size_t at = start - KL_MIN(start, SURROUNDINGS + USUAL_MATCH); at < last; at++) {
        /* A match reaches to the right of where it starts. */
        float distance =
            at < start ? fabsf((float)(start - at) - USUAL_MATCH) : (float)at - (float)end;
        float nearness = 1 - distance / (SURROUNDINGS + 1);
        float weight = nearness * nearness / (10 * SURROUNDINGS);
        size_t n_matches = list_matches(row, text->symbols + at, MOST_NEAR_GAP, matches);
        for (size_t i = 0; i < n_matches; i++) {
            /* The two blocks nearest to where the gap would be, so that a word more or less in
             * between makes little difference. */
            uint32_t part = row->part_of_block[matches[i].place / KL_ROW_BLOCK];
            int64_t there = (int64_t)matches[i].place + (int64_t)middle - (int64_t)at;
            int64_t nearest = (there + 5 * KL_ROW_BLOCK / 2) / KL_ROW_BLOCK - 3;
            for (int64_t block = nearest; block < nearest + 2; block++)
                if (block >= row->first_blocks[part] && block < row->first_blocks[part + 1])
                    fits[block] += weight * matches[i].worth;
        }
    }
    return kl_arena_release(&arena);
}

enum { LONGEST_AGREEMENT = 60 };

size_t kl_attest(const kl_symbol_row *row, const kl_damaged *text, kl_stretch words,
                 kl_stretch reading, const float *resemblances, size_t most, kl_attestation *best) {
    const kl_branch *path[KL_ORDER + 2];
    const kl_symbol *ours = text->symbols + words.start;
    size_t length = words.end - words.start, n_best = 0;
    size_t depth = kl_tree_follow(&row->trees[0], ours, length, path);
    if (depth < length && path[depth]->n_children) return 0;
    const uint32_t *places = row->trees[0].places + path[depth]->first;
    for (size_t i = 0, count = path[depth]->count; i < count; i++) {
        if (i + 16 < count) kl_prefetch(row->symbols + places[i + 16]);
        const kl_symbol *theirs = row->symbols + places[i];
        if (kl_agreement(ours + depth, theirs + depth, 1, length - depth) < length - depth)
            continue;
        uint32_t part = row->part_of_block[places[i] / KL_ROW_BLOCK];
        if (resemblances[part] < 0) continue;
        kl_attestation found = {
            places[i], (uint32_t)kl_agreement(ours - 1, theirs - 1, -1, LONGEST_AGREEMENT),
            (uint32_t)kl_agreement(ours + length, theirs + length, 1, LONGEST_AGREEMENT), false, 0};
        for (size_t at = reading.start; at < reading.end; at++)
            found.restored |= row->restored[places[i] + at - words.start];
        /* Agreement on both sides counts for more than as much on one. */
        found.merit =
            sqrtf((float)found.before) + sqrtf((float)found.after) + 4 * resemblances[part];
        /* Another editor's conjecture is weaker evidence. */
        found.merit *= found.restored ? 0.7f : 1;
        if (n_best == most && found.merit <= best[most - 1].merit) continue;

        size_t slot = 0;
        while (slot < n_best && row->owners[row->part_of_block[best[slot].place / KL_ROW_BLOCK]] !=
                                    row->owners[part])
            slot++;
        if (slot < n_best && best[slot].merit >= found.merit) continue;
        if (slot == n_best) slot = n_best < most ? n_best++ : most - 1;
        for (; slot && best[slot - 1].merit < found.merit; slot--) best[slot] = best[slot - 1];
        best[slot] = found;
    }
    return n_best;
}
