// `PAGE.spellings` gives each character that the model reads as another, such as v, æ or ῷ.

const escapedPoint = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
const RESPELT = new RegExp(`[${Object.keys(PAGE.spellings).map(escapedPoint).join("")}]`, "gu");

/** A text as the model reads it, without its accents. */
function folded(text) {
  return text
    .toLowerCase()
    .replace(/(?<=\p{L})(?:[-‐⸗⹀=][ \t]*[\r\n]|[¬\u00ad])\s*(?=\p{L})/gu, "")
    .replaceAll("ae", "e")
    .replace(RESPELT, (character) => PAGE.spellings[character])
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\p{L}\p{N}\p{Co}]+/gu, " ")
    .trim();
}
