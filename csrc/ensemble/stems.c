#include "stems.h"

#include "../core/unicode.h"

enum { DOTTED_CAPITAL_I = 0x130, DOTLESS_I = 0x131, LONG_S = 0x17F, KELVIN = 0x212A };

bool kl_stems_add(kl_stems *stems, const uint8_t letters[4], uint8_t nearest, uint8_t farthest) {
    uint32_t key = 0;
    for (int i = 0; i < 4; i++) key = key << 8 | letters[i];
    kl_stem *slot = stems->slots + kl_slot_of(key, 255);
    if (slot->key) return false;
    *slot = (kl_stem){key, nearest, farthest};
    return true;
}

KL_INLINE uint32_t letter_of(uint32_t code) {
    if (code >= 0x80)
        return code == DOTTED_CAPITAL_I || code == DOTLESS_I ? 'i'
               : code == LONG_S                              ? 's'
               : code == KELVIN                              ? 'k'
                                                             : ' ';
    return ' ' | (code & (0 - (uint32_t)((code | 0x20) - 'a' < 26)));
}

size_t kl_stems_find(const kl_stems *stems, kl_text text, uint32_t *places) {
    size_t count = 0;
    uint32_t key = ' ';
    for (size_t at = 0, last = 0; at < text.size; last++) {
        key = key << 8 | letter_of(kl_utf8_read(text.bytes, text.size, &at));
        const kl_stem *stem = stems->slots + kl_slot_of(key, 255);
        if (stem->key != key || last < stem->nearest) continue;
        /* Its stretch replaces the places already in it, and takes in any after it. */
        size_t first = last - KL_MIN(stem->farthest, last), end = last - stem->nearest + 1;
        if (count) end = KL_MAX(end, places[count - 1] + (size_t)1);
        while (count && places[count - 1] >= first) count--;
        while (first < end) places[count++] = (uint32_t)first++;
    }
    return count;
}
