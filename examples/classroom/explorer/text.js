// The explorer's reading of a text: its tokens, the words to keep, and a size of fly to suit it.
"use strict";

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'[\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*/gu;
const INVISIBLE = /(?!\u200b)[\p{Cf}\u0640]/gu; // with Arabic's tatweel, and without the zero-width space
const LETTER_OR_DIGIT = /(?![\0-\x7fªº])[\p{LC}\p{Lo}\p{Nd}]/gu; // NFKC would spoil others, such as ™ and ½

// The same tokens as fruitfly.tokenize gives (R13).
function tokenize(text) {
  const oneSpelling = text
    .replace(/[’‘ʼʻ`´′＇]/g, "'")
    .replace(INVISIBLE, "")
    .replace(LETTER_OR_DIGIT, (character) => character.normalize("NFKC"))
    .toLowerCase()
    .replaceAll("i\u0307", "i") // what İ has just become
    .normalize("NFC");
  return oneSpelling.match(WORD) ?? [];
}

// How often each item comes, in the order of first appearance.
function frequencies(items) {
  const frequency = new Map();
  for (const item of items) frequency.set(item, (frequency.get(item) ?? 0) + 1);
  return frequency;
}

// A copy with the highest score first. Ties keep their order.
const highestFirst = (items, score) => [...items].sort((p, q) => score(q) - score(p));

// What a text may hold besides its words, and the fly cannot tell from them.
const MARKUP = {
  "HTML or XML markup": /<\/?[a-z][\w:-]*(?:\s[^<>]{0,1000})?\/?>|&(?:[a-z]{2,8}|#x?[\da-f]{1,6});/gi,
  "LaTeX or RTF markup": /\\[a-z]+\d*/gi,
  "web addresses": /https?:\/\/\S+/gi,
};

// The first kind of markup that makes up 1% of the tokens, with its commonest ones. Or null.
function markupIn(text, tokens) {
  for (const [kind, pattern] of Object.entries(MARKUP)) {
    const found = tokenize(text.match(pattern)?.join(" ") ?? "");
    if (!found.length || found.length < 0.01 * tokens.length) continue;
    const commonest = highestFirst(frequencies(found), ([, times]) => times);
    return { kind, examples: commonest.slice(0, 3).map(([word]) => word) };
  }
  return null;
}

const WORDS_FROM_FIRST_TEXT = 2000;
const WORDS_FROM_LATER_TEXT = 500;

// A text as a step in the fly's life. `known` are the words that the fly has already, and it
// never loses one. Of the others it takes the most frequent, and on a tie the first to appear.
function textStep({ name, text }, known = []) {
  const tokens = tokenize(text);
  const frequency = frequencies(tokens);
  for (const word of known) frequency.delete(word);
  const unknown = [...frequency.keys()];
  const room = known.length ? WORDS_FROM_LATER_TEXT : WORDS_FROM_FIRST_TEXT;
  const kept = new Set(highestFirst(unknown, (word) => frequency.get(word)).slice(0, room));
  const newWords = unknown.filter((word) => kept.has(word));
  const leftOut = unknown.length - kept.size;
  return { id: Math.random(), name, text, tokens, newWords, leftOut, markup: markupIn(text, tokens) };
}

// `most` holds the sliders' right ends. The largest size is Fly() or Fly(**TUNED) in Python.
// The tuned fly's c and window would span all of a short text, so the smaller sizes reduce them.
const SIZES = [
  {
    upToWords: 60,
    paper: { n: 120, c: 4, h: 10, window: 2 },
    tuned: { n: 120, c: 4, h: 10, window: 3 },
    most: { n: 600, c: 12, window: 15 },
  },
  {
    upToWords: 600,
    paper: { n: 1000, c: 20, h: 10, window: 5 },
    tuned: { n: 1000, c: 20, h: 10, window: 10 },
    most: { n: 4000, c: 50, window: 40 },
  },
  {
    upToWords: Infinity,
    paper: { n: 4000, c: 20, h: 8, window: 5 },
    tuned: { n: 4000, c: 50, h: 8, window: 40 },
    most: { n: 8000, c: 50, window: 40 },
  },
];

const sizeFor = (words) => SIZES.find((size) => words.length <= size.upToWords);

// The page's settings. h is in per cent. A tuned fly also has weights and random growth.
function settingsFor(words, tuned) {
  const size = sizeFor(words);
  if (tuned) return { ...size.tuned, f: "surprise", t: 2, tuned };
  return { ...size.paper, f: "ln", t: 2, tuned };
}

// These only steer which words the page offers first. The fly itself reads them like any other.
const DULL_WORDS = new Set(
  tokenize(`about after again all almost also and any are because been before being between both but
    came can come could did does down each even ever every find first for from get going good
    got great had has have her here herself him himself his how into its just know last like
    little long made make many may might more most much must myself never nor not nothing now off
    old once one only other our out over own said same say see shall she should some something
    still such take than that the thee their them then there these they this those thou though
    through thus thy too two under upon very was way well went were what when whenever where which
    while who why will with would yet you your`),
);

// In another language, the dull words are taken to be the commonest, which fill 40% of the text.
// A few sentences are too few to tell them by.
function dullWords(commonestFirst, frequency) {
  const occurrences = (words) => words.reduce((sum, word) => sum + (frequency.get(word) ?? 0), 0);
  const length = occurrences(commonestFirst);
  const isEnglish = occurrences([...DULL_WORDS]) > 0.1 * length;
  if (isEnglish || length < 100) return DULL_WORDS;
  const dull = new Set();
  let filled = 0;
  for (const word of commonestFirst) {
    if (filled >= 0.4 * length) break;
    dull.add(word);
    filled += frequency.get(word);
  }
  return dull;
}

// Up to 100 frequent words that are worth a look, the most frequent first.
function wordsWorthShowing(frequency) {
  const words = highestFirst(frequency.keys(), (word) => frequency.get(word));
  const dull = dullWords(words, frequency);
  const longEnough = (word) => word.length > 2 || /\p{sc=Han}/u.test(word);
  const lively = words.filter((word) => longEnough(word) && !word.includes("'") && !dull.has(word));
  const repeated = lively.filter((word) => frequency.get(word) > 1);
  return ([repeated, lively].find((list) => list.length >= 3) ?? words).slice(0, 100);
}
