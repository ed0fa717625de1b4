#include "numerals.h"

enum { LONGEST = 24, CASE_BIT = 0x20 };

/* Well-formed numerals that are more often words or units. */
static const char LOOK_ALIKES[] = " vi di dii dij mi li ci mix div dix liv cd cl cm dl md ml mm ";
/* Latin endings written after a numeral in capitals: XXXo, IIIIor, XIIcim. */
static const char ENDINGS[] = " o a i e mo ma mi to ta ti vo no or em im am um os as es is cim ";

static bool listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)) != NULL; at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

/* Skip one decimal place, in subtractive (iv, ix) or additive (iiii, viiii) spelling. */
static const char *skip_place(const char *at, char one, char five, char ten) {
    if (at[0] == one && (at[1] == five || at[1] == ten)) return at + 2;
    if (*at == five) at++;
    for (int repeats = 0; repeats < 4 && *at == one; repeats++) at++;
    return at;
}

static bool well_formed(const char *spelling, size_t length) {
    char letters[LONGEST + 1] = {0};
    for (size_t i = 0; i < length; i++) letters[i] = spelling[i] | CASE_BIT;
    if (letters[length - 1] == 'j') letters[length - 1] = 'i';
    const char *at = skip_place(letters, 'm', '-', '-');
    at = skip_place(at, 'c', 'd', 'm');
    at = skip_place(at, 'x', 'l', 'c');
    return !*skip_place(at, 'i', 'v', 'x');
}

bool kl_is_roman_numeral(const uint32_t *word, size_t length, bool marked) {
    if (length > LONGEST || word[0] > 'z') return false;
    char spelling[LONGEST + 1] = {0};
    size_t capitals = 0;
    for (size_t i = 0; i < length; i++) {
        if ((word[i] | CASE_BIT) - 'a' > 'z' - 'a') return false;
        spelling[i] = (char)word[i];
        if (capitals == i && word[i] < 'a') capitals++;
    }
    if (well_formed(spelling, length)) {
        if (marked) return true;
        if (length == 1) return *spelling == 'V' || *spelling == 'X';
        return capitals ? capitals > 1 : !listed(LOOK_ALIKES, spelling);
    }
    return capitals > 1 && capitals < length && well_formed(spelling, capitals) &&
           listed(ENDINGS, spelling + capitals);
}
