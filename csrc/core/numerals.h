/* Roman numerals as charters write them. docs/text.md states the rule. */
#ifndef KL_NUMERALS_H
#define KL_NUMERALS_H

#include "base.h"

#define KL_NUMERAL_CAPITALS "IJVXLCDM"

/* `marked`: the scribe set the word between dots or gave it an ordinal sign. */
bool kl_is_roman_numeral(const uint32_t *word, size_t length, bool marked);

#endif
