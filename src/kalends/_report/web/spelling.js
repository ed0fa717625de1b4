// Documents come folded by Python. So that a report can be searched without it, `PAGE.spelling` has
// what it makes of each character that it reads as another, such as v, æ or ῷ, and its last rule.

/** Typed words, spelt as the folded documents are. */
function foldedQuery(words) {
  const { characters, last: [pattern, replacement] } = PAGE.spelling;
  return Array.from(words.toLowerCase(), (character) => characters[character] ?? character)
    .join("")
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\p{L}\p{N}\p{Co}]+/gu, " ")
    .replace(new RegExp(pattern, "g"), replacement)
    .trim();
}
