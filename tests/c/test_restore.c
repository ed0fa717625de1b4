/* Restoring without Python, for other processors and for leak detection: trees, readings and
 * attestations, against scans of the plain row of symbols. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../csrc/restore/parallels.h"
#include "../../csrc/restore/readings.h"
#include "hashes.h"
#include "kernels.h"

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

enum { N = 300, BLOCKS = 3, ROOM = BLOCKS * KL_ROW_BLOCK, SIZE = N * ROOM, KINDS = 9, KEPT = 12 };

static kl_symbol symbols[SIZE];
static bool restored[SIZE];
static uint32_t places[2][SIZE], part_of_block[N * BLOCKS], first_blocks[N + 1], owners[N];
static kl_symbol_row row = {symbols, restored, part_of_block, first_blocks, owners,
                            SIZE,    N,        KINDS,         {{0}}};
static kl_mixer mixer;

static uint32_t draw(uint32_t below) {
    static uint32_t state;
    return kl_scramble(++state) % below;
}

/* Of all results on one set of kernels, to compare with other sets and other processors. */
static uint64_t checksum;

static void record(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        checksum = (checksum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
}

/* Few words of very unequal frequency, so that long strings recur. Some letters are lost. */
static void write_texts(void) {
    for (uint32_t text = 0; text < N; text++) {
        kl_symbol *out = symbols + text * ROOM + 1;
        *out++ = KL_EDGE, *out++ = KL_BLANK;
        for (uint32_t n_words = 6 + draw(7); n_words; n_words--, *out++ = KL_BLANK)
            for (uint32_t word = draw(1 + draw(1 + draw(20))), i = 0; i < 2 + word % 5; i++) {
                uint32_t letter = KL_BLANK + 1 + kl_scramble(8 * word + i) % (KINDS - KL_BLANK - 1);
                restored[out - symbols] = !draw(20);
                *out++ = (kl_symbol)(draw(100) ? letter : draw(2));
            }
        *out = KL_EDGE;
        owners[text] = text, first_blocks[text + 1] = (text + 1) * BLOCKS;
        for (size_t i = 0; i < BLOCKS; i++) part_of_block[text * BLOCKS + i] = text;
    }
}

static void draw_mixer(void) {
    for (size_t level = 0; level < KL_MIXER_LEVELS; level++)
        for (size_t unit = 0; unit < KL_MIXER_UNITS; unit++) {
            for (size_t trait = 0; trait < KL_TRAITS; trait++)
                mixer.inputs[level][trait][unit] = ((float)draw(33) - 16) / 128;
            for (size_t way = 0; way < KL_WAYS; way++) {
                mixer.outputs[unit][level * KL_WAYS + way] = ((float)draw(33) - 16) / 128;
                mixer.outputs[KL_MIXER_UNITS][level * KL_WAYS + way] = (float)level;
            }
        }
}

static void test_tree(const kl_tree *tree) {
    for (int trial = 0; trial < 100; trial++) {
        const kl_symbol *string = symbols + draw(N) * ROOM + 3 + draw(12);
        const kl_branch *path[KL_ORDER + 2];
        size_t length = kl_agreement(string, string, tree->step, KL_ORDER + 1);
        size_t depth = kl_tree_follow(tree, string, length, path), counts[KL_ORDER + 2] = {0};
        CHECK(depth == length || path[depth]->count <= KL_FEW);
        for (size_t at = 0; at < SIZE; at++)
            for (size_t n = kl_agreement(string, symbols + at, tree->step, depth); n; n--)
                counts[n]++;
        for (size_t n = 1; n <= depth; n++) CHECK(path[n]->count == counts[n]);
        for (size_t i = 0; i < path[depth]->count; i++) {
            const kl_symbol *theirs = symbols + tree->places[path[depth]->first + i];
            CHECK(kl_agreement(string, theirs, tree->step, depth) == depth);
        }
    }
}

static void test_attestations(const kl_damaged *text, kl_stretch words, const float *resemblances) {
    static kl_attestation found[N];
    size_t length = words.end - words.start, n_expected = 0;
    for (size_t part = 0; part < N; part++) {
        bool has_it = false;
        for (size_t at = part * ROOM; at < (part + 1) * ROOM; at++)
            has_it |= kl_agreement(text->symbols + words.start, symbols + at, 1, length) == length;
        n_expected += has_it && resemblances[part] >= 0;
    }
    CHECK(kl_attest(&row, text, words, words, resemblances, N, found) == n_expected);
    for (size_t i = 0; i < n_expected; i++) {
        CHECK(!i || found[i].merit <= found[i - 1].merit);
        CHECK(found[i].restored == (memchr(restored + found[i].place, true, length) != NULL));
    }
    record(found, n_expected * sizeof *found);
}

/* A gap is cut from a text of the corpus, which stays there, so the search must find its letters.
 */
static void test_gap(size_t number, size_t length, size_t slack) {
    kl_symbol own[ROOM];
    kl_reading readings[2 * KEPT], lost = {{KL_BREAK}};
    float resemblances[N], measures[2 * KEPT][KL_READING_MEASURES];
    kl_damaged text = {memcpy(own, symbols + number * ROOM, sizeof own), ROOM, KINDS};
    size_t start = 5 + number % 7, end = start + length;
    if (kl_agreement(own + start, own + start, 1, length) < length) return;
    CHECK(kl_resemble(&row, &text, resemblances) == KL_OK);
    CHECK(resemblances[number] > 0.8f);
    resemblances[(number + 1) % N] = -1;
    test_attestations(&text, (kl_stretch){start, end}, resemblances);
    for (size_t at = start; at < end; at++) lost.symbols[at - start] = own[at], own[at] = KL_LOST;

    kl_gap gap = {&row, &mixer, &text, resemblances, start, end, length, length + slack, true};
    kl_readings found = {readings, measures[0], {0}, 0, 0};
    kl_status status = KL_NO_MEMORY;
    /* The first texts also run out of memory at each allocation in turn. */
    for (int64_t nth = number < 3; status != KL_OK; nth++) {
        kl_arena_refuse(nth);
        status = kl_search_gap(&gap, 40, KEPT, &found);
        CHECK(kl_arena_refuse(0) == 0);
        CHECK(status == KL_OK ? nth != 1 : status == KL_NO_MEMORY && nth > 0);
    }
    size_t n_right = 0;
    for (size_t i = 0; i < found.n_readings; i++) {
        size_t size = kl_agreement(readings[i].symbols, readings[i].symbols, 1, KL_READING_SIZE);
        CHECK(gap.least <= size && size <= gap.most);
        for (size_t j = 0; j < KL_READING_MEASURES; j++) CHECK(isfinite(measures[i][j]));
        n_right += !memcmp(readings + i, &lost, sizeof lost);
    }
    CHECK(n_right == 1);
    record(readings, found.n_readings * sizeof *readings);
    record(measures, found.n_readings * sizeof *measures);
}

int main(void) {
    kl_arena arena = {0};
    write_texts();
    draw_mixer();
    for (size_t i = 0, n_branches; i < 2; i++) {
        ptrdiff_t step = i ? -1 : 1;
        kl_branch *built =
            kl_tree_build(symbols, SIZE, KINDS, step, places[i], &arena, &n_branches);
        CHECK(!arena.failed);
        row.trees[i] = (kl_tree){places[i], built, step};
        test_tree(row.trees + i);
    }
    uint64_t portable = 0;
    for (size_t number = 0; kl_kernels_available(number); number++) {
        kl_kernels_activate(kl_kernels_available(number));
        checksum = 0;
        for (size_t text = 0; text < 40; text++) test_gap(text, 1 + text % 8, text % 3);
        if (!number) portable = checksum;
        CHECK(checksum == portable);
        printf("%s kernels agree with the reference\n", kl_kernels_active()->name);
    }
    printf("checksum %08x\n", (unsigned)(portable >> 32));
    return kl_arena_release(&arena) != KL_OK;
}
