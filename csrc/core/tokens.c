#include "tokens.h"

#include "numerals.h"
#include "typography.h"
#include "unicode.h"

enum { CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2, BLOCK = 64, SHORT_WORD = 16 };
/* ę. Words in other scripts need not be searched for Latin spellings. */
enum { LAST_FOLDED_LETTER = 0x119 };

/* Bit positions in byte_traits, a byte apart so that eight bytes' traits pack by shifting. */
enum { IN_WORD = 0, NOT_ASCII_LETTER = 8, NOT_NUMERAL = 16, NUMERAL_CAPITAL = 24 };
static uint32_t byte_traits[256];
/* The same, by fold_typography and keep_symbols. The signs that those read are left to read_word.
 */
static uint32_t traits_under[2][2][256];
static uint8_t folded_byte[256];

/* v to u and j to i: each is the letter before it. */
KL_INLINE uint8_t as_vowel(uint8_t byte) {
    return (uint8_t)(byte - (((byte | 0x20) == 'v') | ((byte | 0x20) == 'j')));
}

KL_INLINE bool is_ae(uint8_t first, uint8_t second) {
    return ((first | 0x20) == 'a') & ((second | 0x20) == 'e');
}

void kl_tokens_setup(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        kl_kind kind = byte < 0x80 ? kl_unicode_lookup(byte)->kind : KL_MARK;
        bool numeral = kind == KL_LETTER && strchr(KL_NUMERAL_CAPITALS, (int)(byte & ~0x20u));
        if (kind != KL_SEPARATOR)
            byte_traits[byte] = 1u << IN_WORD | (uint32_t)(kind != KL_LETTER) << NOT_ASCII_LETTER |
                                (uint32_t)!numeral << NOT_NUMERAL |
                                (uint32_t)(numeral && byte < 'a') << NUMERAL_CAPITAL;
        kl_role role = byte < 0x80 ? kl_glyph_lookup(byte)->role : KL_NO_ROLE;
        bool sign = kl_may_divide_word(role) || role == KL_ET_SIGN;
        bool symbol = byte < 0x80 && kl_unicode_lookup(byte)->symbol;
        const uint32_t special = 1u << IN_WORD | 1u << NOT_ASCII_LETTER | 1u << NOT_NUMERAL;
        for (int typography = 0; typography < 2; typography++)
            for (int symbols = 0; symbols < 2; symbols++)
                traits_under[typography][symbols][byte] =
                    (typography && sign) || (symbols && symbol) ? special : byte_traits[byte];
        folded_byte[byte] = as_vowel((uint8_t)byte);
    }
}

void kl_tokens_init(kl_tokens *tokens, kl_text_rules rules, size_t largest_text, kl_arena *arena) {
    *tokens = (kl_tokens){.rules = rules};
    tokens->bytes = kl_arena_take(arena, kl_tokens_room(largest_text), 1);
    tokens->starts =
        kl_arena_take(arena, kl_most_characters(rules, largest_text) + 2, sizeof(uint32_t));
    /* One more, because "&" is read as two letters. */
    tokens->word = kl_arena_take(arena, largest_text + 1, sizeof(uint32_t));
    if (rules.fold_typography)
        tokens->plain = kl_arena_take(arena, 2 * largest_text, sizeof(uint32_t));
    tokens->composed =
        kl_arena_take(arena, 2 * largest_text + KL_LONGEST_DECOMPOSITION, sizeof(uint32_t));
}

/* v to u, j to i, and ae, æ and ę to e, in place. Returns the word's new end. */
static uint8_t *fold_spelling(uint8_t *word, const uint8_t *end) {
    uint8_t *out = word;
    for (const uint8_t *at = word; at < end; at++) {
        uint8_t byte = *at, next = at + 1 < end ? at[1] : 0;
        bool digraph = is_ae(byte, next);
        bool ligature = (byte == 0xC3) & ((next | 0x20) == 0xA6);
        bool caudata = (byte == 0xC4) & ((next | 1) == 0x99);
        if (digraph | ligature | caudata) {
            bool small = digraph ? byte & 0x20 : ligature ? next & 0x20 : next & 1;
            byte = small ? 'e' : 'E';
            at++;
        }
        *out++ = folded_byte[byte];
    }
    return out;
}

KL_INLINE bool folds_spelling(kl_text_rules rules, size_t n_letters, bool ascii) {
    return rules.fold_spelling && (!rules.fold_cautiously || (ascii && n_letters > 2));
}

/* Close the token written from tokens->size to `end`. */
KL_INLINE void finish_token(kl_tokens *tokens, uint8_t *end, size_t source_start,
                            size_t source_end) {
    *end = ' ';
    if (tokens->sources) {
        tokens->sources[2 * tokens->count] = (uint32_t)source_start;
        tokens->sources[2 * tokens->count + 1] = (uint32_t)source_end;
    }
    tokens->size = (size_t)(end + 1 - tokens->bytes);
    tokens->starts[++tokens->count] = (uint32_t)tokens->size;
}

static bool digit_at(kl_text text, size_t at) {
    return at < text.size &&
           kl_unicode_lookup(kl_utf8_read(text.bytes, text.size, &at))->kind == KL_DIGIT;
}

/* Whether the word stands between dots, as in .xx. or .M.C., but not after an initial: A.D. */
static bool between_dots(const kl_tokens *tokens, kl_text text, size_t start, size_t end) {
    if (!start || end == text.size || text.bytes[start - 1] != '.' || text.bytes[end] != '.')
        return false;
    bool touches = start > 1 && byte_traits[text.bytes[start - 2]] && tokens->count;
    return !touches || tokens->size - tokens->starts[tokens->count - 1] > 2 ||
           tokens->bytes[tokens->size - 2] == '#';
}

KL_INLINE void write_word(kl_tokens *tokens, uint32_t *word, size_t length, size_t start,
                          size_t end) {
    if (tokens->rules.lowercase) {
        if (length > 1 && word[length - 1] == CAPITAL_SIGMA && !tokens->rules.fold_typography)
            word[length - 1] = FINAL_SIGMA;
        for (size_t i = 0; i < length; i++)
            word[i] += (uint32_t)kl_unicode_lookup(word[i])->to_lower;
    }
    uint8_t *out = tokens->bytes + tokens->size;
    for (size_t i = 0; i < length; i++)
        out =
            kl_utf8_write(tokens->rules.fold_variants ? kl_without_variant(word[i]) : word[i], out);
    if (folds_spelling(tokens->rules, length, out == tokens->bytes + tokens->size + length))
        out = fold_spelling(tokens->bytes + tokens->size, out);
    finish_token(tokens, out, start, end);
}

static size_t read_et_sign(kl_tokens *tokens, kl_text text, size_t start) {
    size_t end = start, length = kl_read_et_sign(text.bytes, text.size, &end, tokens->word);
    if (length) write_word(tokens, tokens->word, length, start, end);
    return end;
}

/* Straight after a word, a hyphen or an exclamation mark is punctuation, unless "=" follows. */
static void read_symbol(kl_tokens *tokens, kl_text text, uint32_t code, size_t start, size_t end) {
    bool after_word = start && byte_traits[text.bytes[start - 1]];
    bool before_equals = end < text.size && text.bytes[end] == '=';
    if ((code == '-' || code == '!') && after_word && !before_equals) return;
    finish_token(tokens, kl_utf8_write(code, tokens->bytes + tokens->size), start, end);
}

/* Write tokens->word to tokens->composed in plain letters, and return its new length. */
static size_t compose_plainly(kl_tokens *tokens, size_t length, bool drop_ordinals) {
    bool keep_underdots = tokens->rules.keep_underdots;
    length = kl_plain_letters(tokens->word, length, keep_underdots, drop_ordinals, tokens->plain);
    return kl_unicode_compose(tokens->plain, length, keep_underdots, tokens->composed);
}

/* Whether tokens->word is a numeral if each raised a or o in it is an ordinal sign. */
static bool is_ordinal_numeral(kl_tokens *tokens, size_t length, bool marked) {
    marked |= kl_glyph_lookup(tokens->word[length - 1])->kind == KL_ORDINAL;
    return kl_is_roman_numeral(tokens->composed, compose_plainly(tokens, length, true), marked);
}

/* What scan_word found, beside the characters that it left in tokens->word. */
typedef struct {
    size_t length, start, end;
    bool unsettled;    /* it may change when it is composed or written in plain letters */
    bool ordinal;      /* an ordinal sign was dropped from it */
    bool raised_vowel; /* it has a raised a or o, which may be a letter or an ordinal sign */
} scanned_word;

/* Gather the characters of the word at `at`, if one starts there, and return where it stopped.
 * A symbol or a sign for "et" needs no further work, and is written as a token at once. */
KL_INLINE size_t scan_word(kl_tokens *tokens, kl_text text, size_t at, bool typography,
                           scanned_word *found) {
    uint32_t *word = tokens->word, last_letter = 0;
    kl_kind last = KL_SEPARATOR;
    for (size_t next = at; at < text.size; at = next) {
        uint32_t code = kl_utf8_read(text.bytes, text.size, &next);
        const kl_character *character = kl_unicode_lookup(code);
        const kl_glyph *glyph = kl_glyph_lookup(code);
        kl_kind kind = typography ? glyph->kind : character->kind;
        if (kind != KL_LETTER || last != KL_LETTER) {
            if (typography && last == KL_LETTER &&
                (kl_may_divide_word(glyph->role) ||
                 kl_is_stray_hyphen(text.bytes, text.size, at))) {
                size_t resumed = kl_skip_word_division(text.bytes, text.size, at, last_letter);
                if (resumed > at) {
                    next = resumed;
                    continue;
                }
            }
            if (typography && kind == KL_ORDINAL && kl_is_letter(glyph) && last != KL_DIGIT) {
                kind = KL_LETTER;
                found->raised_vowel = true;
            }
            if (last == KL_DIGIT && (code == '.' || code == ',') && digit_at(text, next))
                kind = KL_DIGIT;
            bool symbol = tokens->rules.keep_symbols && character->symbol;
            if (kind == KL_SEPARATOR || symbol) {
                if (found->length) break;
                if (typography && glyph->role == KL_ET_SIGN) return read_et_sign(tokens, text, at);
                if (symbol) read_symbol(tokens, text, code, at, next);
                return next;
            }
            found->ordinal |= kind == KL_ORDINAL && found->length;
            if (kind == KL_SILENT || kind == KL_ORDINAL) continue;
            if (kind == KL_MARK) {
                if (!found->length || last == KL_DIGIT) continue;
            } else {
                if (found->length && (kind == KL_IDEOGRAPH || last == KL_IDEOGRAPH)) break;
                if (!found->length) found->start = at;
                if (kind == KL_DIGIT && !tokens->rules.keep_numbers) {
                    code = '#';
                    found->length -= last == KL_DIGIT;
                }
                last = kind;
            }
        }
        if (kind == KL_LETTER) last_letter = code;
        word[found->length++] = code;
        found->unsettled |= character->unsettled;
        if (typography) found->unsettled |= glyph->variant | (kind == KL_MARK);
        found->end = next;
    }
    return at;
}

/* The whole rule, one character at a time. Reads at most one token and returns where it stopped. */
KL_NOINLINE size_t read_word(kl_tokens *tokens, kl_text text, size_t at) {
    const kl_text_rules rules = tokens->rules;
    scanned_word found = {0};
    at = rules.fold_typography ? scan_word(tokens, text, at, true, &found)
                               : scan_word(tokens, text, at, false, &found);
    if (!found.length) return at;

    uint32_t *word = tokens->word;
    size_t length = found.length;
    bool marked = found.ordinal || between_dots(tokens, text, found.start, found.end);
    bool numeral =
        found.raised_vowel && !rules.keep_numbers && is_ordinal_numeral(tokens, length, marked);
    if (found.unsettled) {
        length = rules.fold_typography
                     ? compose_plainly(tokens, length, false)
                     : kl_unicode_compose(word, length, rules.keep_underdots, tokens->composed);
        word = tokens->composed;
    }
    if (numeral || (!rules.keep_numbers && kl_is_roman_numeral(word, length, marked))) {
        word[0] = '#';
        length = 1;
    }
    write_word(tokens, word, length, found.start, found.end);
    return at;
}

/* What read_word does to a run that opens with a letter beyond ASCII, and so is no numeral, if it
 * has only letters that need no composing. Returns false, having read nothing, for any other. */
KL_INLINE bool copy_letters(kl_tokens *tokens, kl_text text, size_t start, size_t end,
                            bool typography) {
    if (text.bytes[start] < 0x80) return false;
    uint8_t *out = tokens->bytes + tokens->size;
    const int32_t lower = tokens->rules.lowercase ? -1 : 0;
    uint32_t lowest = UINT32_MAX;
    for (size_t at = start; at < end;) {
        uint32_t code = kl_utf8_read(text.bytes, end, &at);
        if (typography) {
            const kl_glyph *glyph = kl_glyph_lookup(code);
            if (!glyph->simple) return false;
            code += (uint32_t)(lower ? glyph->to_plain_lower : glyph->to_plain);
        } else {
            const kl_character *character = kl_unicode_lookup(code);
            if ((character->kind != KL_LETTER) | character->unsettled |
                (code == CAPITAL_SIGMA && at == end))
                return false;
            code += (uint32_t)(character->to_lower & lower);
        }
        if (tokens->rules.fold_variants) code = kl_without_variant(code);
        out = kl_utf8_write(code, out);
        lowest = KL_MIN(lowest, code);
    }
    if (folds_spelling(tokens->rules, end - start, false) && lowest <= LAST_FOLDED_LETTER)
        out = fold_spelling(tokens->bytes + tokens->size, out);
    finish_token(tokens, out, start, end);
    return true;
}

/* Looks past the end of a short word, since a loop of fixed length becomes vector code. */
KL_INLINE bool may_hold_ae(const uint8_t *word) {
    uint8_t found[SHORT_WORD];
    for (int i = 0; i < SHORT_WORD; i++) found[i] = is_ae(word[i], word[i + 1]);
    return kl_load64(found) | kl_load64(found + 8);
}

/* What read_word does to ASCII letters that cannot be a numeral. */
KL_INLINE void copy_word(kl_tokens *tokens, kl_text text, size_t start, size_t end) {
    uint8_t *out = tokens->bytes + tokens->size, lower = tokens->rules.lowercase ? 0x20 : 0;
    bool unfolded = folds_spelling(tokens->rules, end - start, true);
    if (end - start <= SHORT_WORD && start + SHORT_WORD < text.size) {
        uint8_t letters[SHORT_WORD];
        memcpy(letters, text.bytes + start, SHORT_WORD);
        for (int i = 0; i < SHORT_WORD; i++) letters[i] |= lower;
        if (unfolded && !may_hold_ae(text.bytes + start)) {
            for (int i = 0; i < SHORT_WORD; i++) letters[i] = as_vowel(letters[i]);
            unfolded = false;
        }
        memcpy(out, letters, SHORT_WORD);
    } else {
        for (size_t i = start; i < end; i++) out[i - start] = text.bytes[i] | lower;
    }
    uint8_t *out_end = out + (end - start);
    finish_token(tokens, unfolded ? fold_spelling(out, out_end) : out_end, start, end);
}

typedef struct {
    uint64_t in_word, not_ascii_letter, not_numeral, numeral_capital;
} block_traits;

KL_INLINE block_traits classify(const uint8_t *block, const uint32_t *traits) {
    block_traits bits = {0};
    for (int first = 0; first < BLOCK; first += 8) {
        uint32_t packed = 0;
        for (int i = 7; i >= 0; i--) packed = 2 * packed + traits[block[first + i]];
        bits.in_word |= (uint64_t)(packed >> IN_WORD & 0xFF) << first;
        bits.not_ascii_letter |= (uint64_t)(packed >> NOT_ASCII_LETTER & 0xFF) << first;
        bits.not_numeral |= (uint64_t)(packed >> NOT_NUMERAL & 0xFF) << first;
        bits.numeral_capital |= (uint64_t)(packed >> NUMERAL_CAPITAL & 0xFF) << first;
    }
    return bits;
}

/* Adding `flags` to a run of ones carries into the bit after it exactly if it holds a flag. */
KL_INLINE uint64_t ends_of_flagged(uint64_t runs, uint64_t flags, uint64_t *carry) {
    uint64_t partial = runs + flags, sum = partial + *carry;
    *carry = (partial < runs) | (sum < partial);
    return sum & ~runs;
}

/* Find runs between ASCII separators a block at a time, which spares a branch for each byte. */
KL_INLINE void read_runs(kl_tokens *shared, kl_text text, bool typography) {
    /* A local copy stays in registers; stores of bytes could alias the shared one. */
    kl_tokens tokens = *shared;
    uint64_t open_run = 0, capital_before = 0, odd_carry = 0, plain_carry = 0;
    size_t start = 0, read_to = 0;
    for (size_t base = 0; base <= text.size; base += BLOCK) {
        uint8_t last_block[BLOCK] = {0};
        const uint8_t *block = text.bytes + base;
        if (text.size - base < BLOCK) block = memcpy(last_block, block, text.size - base);
        block_traits bits = classify(block, traits_under[typography][tokens.rules.keep_symbols]);

        uint64_t after_word = bits.in_word << 1 | open_run;
        uint64_t starts = bits.in_word & ~after_word, ends = after_word & ~bits.in_word;
        uint64_t two_capitals = bits.numeral_capital & (bits.numeral_capital << 1 | capital_before);
        uint64_t plain =
            ends_of_flagged(bits.in_word, bits.not_numeral, &plain_carry) &
            ~ends_of_flagged(bits.in_word, bits.not_ascii_letter | two_capitals, &odd_carry);

        for (bool begun = open_run;; ends &= ends - 1, begun = false) {
            if (!begun) {
                start = base + (size_t)kl_lowest_bit(starts | UINT64_C(1) << 63);
                starts &= starts - 1;
            }
            if (!ends) break;
            int bit = kl_lowest_bit(ends);
            size_t end = base + (size_t)bit;
            /* The rest of a divided word has been read with its beginning. */
            if (typography && end <= read_to) continue;
            bool whole = !typography || !kl_is_stray_hyphen(text.bytes, text.size, end);
            if (whole && plain >> bit & 1) {
                copy_word(&tokens, text, start, end);
                continue;
            }
            if (whole && read_to <= start && copy_letters(&tokens, text, start, end, typography))
                continue;
            shared->size = tokens.size, shared->count = tokens.count;
            for (read_to = KL_MAX(read_to, start); read_to < end;)
                read_to = read_word(shared, text, read_to);
            tokens.size = shared->size, tokens.count = shared->count;
        }
        open_run = bits.in_word >> 63;
        capital_before = bits.numeral_capital >> 63;
    }
    shared->size = tokens.size, shared->count = tokens.count;
}

static void read_prepared(kl_tokens *tokens, kl_text text) {
    if (!text.size) return;
    memcpy(tokens->bytes, text.bytes, text.size);
    tokens->bytes[text.size] = ' ';
    tokens->size = text.size + 1;
    for (size_t at = 0; at < tokens->size; at++) {
        tokens->starts[tokens->count + 1] = (uint32_t)at + 1;
        tokens->count += tokens->bytes[at] == ' ';
    }
}

void kl_tokens_read(kl_tokens *tokens, kl_text text) {
    tokens->size = tokens->count = tokens->starts[0] = 0;
    if (tokens->rules.prepared)
        read_prepared(tokens, text);
    else if (tokens->rules
                 .fold_typography) /* A constant argument takes the test out of the loops. */
        read_runs(tokens, text, true);
    else
        read_runs(tokens, text, false);
}

kl_status kl_tokens_list(kl_text_rules rules, kl_text text, uint8_t *joined, size_t *size,
                         uint32_t *spans, size_t *count) {
    kl_arena arena = {0};
    kl_tokens tokens;
    rules.prepared = false;
    kl_tokens_init(&tokens, rules, text.size, &arena);
    if (!arena.failed) {
        tokens.bytes = joined;
        tokens.sources = spans;
        kl_tokens_read(&tokens, text);
        uint32_t at = 0, characters = 0;
        for (size_t i = 0; i < 2 * tokens.count; i++) {
            for (; at < spans[i]; at++) characters += !kl_utf8_continues(text.bytes[at]);
            spans[i] = characters;
        }
        *size = tokens.size;
        *count = tokens.count;
    }
    return kl_arena_release(&arena);
}
