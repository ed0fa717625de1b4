/* libFuzzer target for all the C that reads texts; docs/development.md has the command. */
#include <stdlib.h>

#include "../ensemble/stems.h"
#include "../ensemble/surface.h"
#include "shingles.h"

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    kl_tokens_setup();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    uint8_t flags = *data;
    kl_text text = {data + 2, size - 2};
    kl_text_rules rules = {flags & 1,  flags & 2,   data[1] & 1, flags & 4,  flags & 8,
                           flags & 16, data[1] & 2, data[1] & 4, data[1] & 8};
    kl_shingler shingler = {rules, 1 + (size_t)(flags >> 6), flags & 32};

    /* Every buffer has exactly the size that the headers promise. */
    size_t most = kl_shingler_most(&shingler, text.size), joined_size, count;
    uint64_t *fingerprints = malloc(most * sizeof *fingerprints);
    int32_t *counts = malloc(most * sizeof *counts);
    uint8_t *joined = malloc(kl_tokens_room(text.size));
    uint32_t *spans = malloc(kl_most_tokens(rules, text.size) * 2 * sizeof *spans), signature[3];
    static const uint32_t parameters[KL_PERMUTATION_GROUP] = {1, 3, 5};
    int64_t offsets[2], total = 0;
    kl_shingler_count(&shingler, &text, 1, offsets, fingerprints, counts);
    kl_shingler_sign(&shingler, &(kl_permutations){parameters, parameters, 3}, flags & 1, &text, 1,
                     signature);
    kl_tokens_list(rules, text, joined, &joined_size, spans, &count);

    kl_stems stems = {{{0}}};
    kl_stems_add(&stems, (const uint8_t *)" ann", 2, 2);
    kl_stems_add(&stems, (const uint8_t *)"esim", 9, 14);
    uint32_t *places = malloc(text.size * sizeof *places);
    kl_stems_find(&stems, text, places);
    int64_t surface[KL_SURFACE_COUNTS];
    kl_surface_count(rules, &text, 1, surface);
    if (!rules.prepared && (size_t)surface[KL_N_WORDS] != count) abort();

    size_t spaces = 0;
    for (size_t i = 0; i < joined_size; i++) spaces += joined[i] == ' ';
    for (int64_t i = 0; i < offsets[1]; i++) total += counts[i];
    size_t expected = count < shingler.order ? 0 : count - shingler.order + 1;
    if (spaces != count) abort();
    /* The mark of a gap, which begins with this byte, takes shingles away. */
    bool is_plain = !rules.prepared && !shingler.characters && !memchr(joined, 0xF4, joined_size);
    if (is_plain && (size_t)total != expected) abort();
    free(fingerprints), free(counts), free(joined), free(spans), free(places);
    return 0;
}
