// The explorer's fly. All of the algorithm is in ports/fly.js; this file calls its stages.
//
// A fly's life is a list of steps: texts to read, and rounds of feedback. Its counts, its wiring
// and its hashes are remembered apart, so that a slider redoes only what depends on it. The long
// jobs are generators that yield their progress, so that the page can stay responsive.
"use strict";

const FEEDBACK = { id: "feedback" };
const isText = (step) => step.id !== FEEDBACK.id;
const wordsOf = (steps) => steps.filter(isText).flatMap((text) => text.newWords);
const upTo = (n) => Array.from({ length: n }, (_, k) => k);

// Wraps job(steps, settings) so that its last few results are kept. So is a job that was left
// half done, and it goes on from there when it is asked for again.
function remembered(job, howMany, dependsOn) {
  const memory = new Map();
  return function* (steps, settings) {
    const key = JSON.stringify([steps.map((step) => step.id), dependsOn(settings, steps)]);
    const entry = memory.get(key) ?? { work: job(steps, settings) };
    memory.delete(key);
    memory.set(key, entry); // the last to be forgotten
    if (memory.size > howMany) memory.delete(memory.keys().next().value);
    while (!entry.last?.done) {
      entry.last = entry.work.next();
      if (!entry.last.done) yield entry.last.value;
    }
    return entry.last.value;
  };
}

// --- Counts ---

// Word i is also context i, and so has PN i. rows[i] holds its count for every PN.
function* count(texts, { window, tuned }) {
  const weights = tuned ? fruitfly.distanceWeights(window) : null;
  const words = wordsOf(texts);
  const reader = new fruitfly.Fly({ m: 1, n: 1, c: 1, window, weights, vocabulary: words });
  const frequency = new Map();
  for (const { tokens, newWords } of texts) {
    for (const word of newWords) frequency.set(word, 0);
    for (let start = 0; start < tokens.length; start += 500) {
      yield { doing: "Reading", done: start / tokens.length };
      // A word that only a later text brings in is still unknown here, and just keeps its place.
      const piece = tokens.slice(start, start + 500).map((word) => (frequency.has(word) ? word : ""));
      for (const word of piece) if (word) frequency.set(word, frequency.get(word) + 1);
      reader.read(piece);
    }
  }
  const rows = [];
  for (const word of words) {
    yield { doing: "Reading", done: 1 };
    const row = new Float64Array(words.length);
    for (const [i, times] of reader.counts.get(word)) row[i] = times;
    rows.push(row);
  }
  return { words, frequency, rows, totals: reader.totals };
}

const countsOf = remembered(count, 4, ({ window, tuned }) => [window, tuned]);

// --- Wiring ---

// The wiring after these steps. `earlier` is M before the last of them.
function* wire(steps, settings) {
  if (!steps.length) return hatch(settings);
  const stepsBefore = steps.slice(0, -1);
  const wiring = yield* wiringOf(stepsBefore, settings);
  if (isText(steps.at(-1))) return yield* grow(wiring, wordsOf(steps).length, settings);
  return adapt(wiring, yield* hashesOf(stepsBefore, settings), settings);
}

// Only feedback makes the wiring depend on the hashes, and so on every setting.
const wiringOf = remembered(wire, 20, (settings, steps) =>
  steps.every(isText) ? [settings.n, settings.c, settings.tuned] : settings);

function degrees(M, m) {
  const degree = new Array(m).fill(0);
  for (const pns of M) for (const i of pns) degree[i]++;
  return degree;
}

function hatch({ n, c }) {
  const m = c <= 12 ? 12 : 50; // R6: a KC needs at least c PNs to draw from
  const rng = new fruitfly.SplitMix64(0);
  const M = fruitfly.connect(m, n, c, rng);
  return { M, degree: degrees(M, m), generator: rng.state };
}

function* grow(wiring, m, { c, tuned }) {
  const M = wiring.M.map((pns) => [...pns]);
  const degree = [...wiring.degree];
  const rng = new fruitfly.SplitMix64(wiring.generator);
  while (degree.length < m) {
    yield { doing: "Wiring", done: degree.length / m };
    fruitfly.expand(M, degree, c, rng, tuned ? "random" : "richest");
  }
  return { M, degree, generator: rng.state, earlier: wiring.M };
}

// P is how often each KC wins, and C lists the KCs that are furthest from their fair share.
function judge(hashes, { n, h }) {
  const { P, V } = fruitfly.divergence(hashes, n, [h, 100]);
  return { P, C: fruitfly.eq1(V).C };
}

function adapt(wiring, hashes, settings) {
  const m = wiring.degree.length;
  const { P, C } = judge(hashes, settings);
  const M = fruitfly.disconnect(wiring.M, m, C, [2 * settings.t, 2]); // t goes in halves
  const cuts = C.flatMap((j) => wiring.M[j].filter((i) => !M[j].includes(i)).map((i) => ({ i, j })));
  return { M, degree: degrees(M, m), generator: wiring.generator, earlier: wiring.M, round: { P, C, cuts } };
}

// --- Hashes ---

// Word i's way through the fly. The PNs that have no context yet come last, and are silent.
function trace(i, { rows, totals }, { M, degree }, { f, h }) {
  const x = new Float64Array(degree.length);
  x.set(fruitfly.flatten(f, rows[i], totals));
  const y = fruitfly.project(x, M);
  return { counts: rows[i], x, y, winners: fruitfly.winnerTakesAll(y, [h, 100]) };
}

function* hashAll(steps, settings) {
  const counts = yield* countsOf(steps.filter(isText), settings);
  const wiring = yield* wiringOf(steps, settings);
  const hashes = [];
  for (const i of counts.words.keys()) {
    yield { doing: "Hashing all words", done: i / counts.words.length };
    hashes.push(Uint16Array.from(trace(i, counts, wiring, settings).winners));
  }
  return hashes;
}

const hashesOf = remembered(hashAll, 6, (settings, steps) =>
  steps.every(isText) ? { ...settings, t: null } : settings);

// --- What the page shows ---

const dot = (u, v) => u.reduce((sum, value, i) => sum + value * v[i], 0);
const cosine = (u, v) => dot(u, v) / Math.sqrt(dot(u, u) * dot(v, v) || 1);

// Fills in a and b if they are missing, and adds the yardstick. a is the most frequent word worth
// showing, b keeps the company most like a's, and the yardstick the least like either's. This looks
// at the counts in the usual window, flattened both ways. So the choice flatters no one wiring or
// setting, and the same two words of the same texts always get the same yardstick.
function* chooseWords(chosen, texts) {
  const { words, frequency, rows, totals } = yield* countsOf(texts, settingsFor(wordsOf(texts), false));
  const candidates = wordsWorthShowing(frequency);
  const companyOf = (word) => ["ln", "ppmi"].map((f) => fruitfly.flatten(f, rows[words.indexOf(word)], totals));
  const likeness = ([ln, ppmi], [otherLn, otherPpmi]) => cosine(ln, otherLn) + cosine(ppmi, otherPpmi);
  const likenessTo = (word) => new Map(candidates.map((other) => [other, likeness(companyOf(word), companyOf(other))]));
  const a = chosen.a ?? candidates[0];
  const likeA = likenessTo(a);
  const others = candidates.filter((word) => word !== a);
  const b = chosen.b ?? highestFirst(others, (word) => likeA.get(word))[0] ?? a;
  const likeB = likenessTo(b);
  const unlike = highestFirst(others, (word) => -Math.max(likeA.get(word), likeB.get(word)));
  // Two forms of a word, such as whale and whaling, can keep quite different company.
  const mayBeAForm = (word) => [a, b].some((own) => own.slice(0, 3) === word.slice(0, 3));
  const knownToBeUnrelated = texts[0].unrelated?.get(a) ?? [];
  const yardsticks = [...knownToBeUnrelated, ...unlike.filter((word) => !mayBeAForm(word)), ...unlike];
  return { a, b, yardstick: yardsticks.find((word) => word !== b) ?? b };
}

// The quick part: three words, traced through the fly. `sim` is a word's similarity to a.
function* followWords({ steps, settings, chosen }) {
  const texts = steps.filter(isText);
  const counts = yield* countsOf(texts, settings);
  const wiring = yield* wiringOf(steps, settings);
  const view = { steps, settings, ...counts, ...wiring };
  for (const [role, word] of Object.entries(yield* chooseWords(chosen, texts))) {
    const way = trace(counts.words.indexOf(word), counts, wiring, settings);
    const wins = new Set(way.winners);
    const first = view.a ?? way;
    const shared = first.winners.filter((j) => wins.has(j));
    view[role] = { role, word, ...way, wins, shared, sim: fruitfly.similarity(first.winners, way.winners) };
  }
  return view;
}

// The slow part, which needs every word's hash: a's neighbours, and how often each KC wins.
// `typical` is the median of the neighbours' scores. Words with the same score share a rank.
function* surveyAllWords({ steps, settings, words, a }) {
  const hashes = yield* hashesOf(steps, settings);
  const others = words.map((word, i) => [word, hashes[i]]).filter(([word]) => word !== a.word);
  const neighbours = fruitfly.neighbours(a.winners, others).map(([word, sim]) => ({ word, sim }));
  for (const [k, neighbour] of neighbours.entries()) {
    const above = neighbours[k - 1];
    neighbour.rank = above?.sim === neighbour.sim ? above.rank : k + 1;
  }
  const typical = neighbours[Math.floor(neighbours.length / 2)]?.sim ?? 0;
  return { neighbours, typical, ...judge(hashes, settings) };
}

// --- Why two words score as they do ---

// What two hashes of these lengths would score if they were drawn by lot: the mean, and the
// most that is still usual, which is two standard deviations of the hypergeometric above it.
function luckOf(one, other, n) {
  const [p, q] = [one.winners.length / n, other.winners.length / n];
  const mean = Math.sqrt(p * q);
  const deviation = Math.sqrt(((1 - p) * (1 - q)) / (n - 1));
  return { mean, most: mean + 2 * deviation };
}

// An experiment. It silences more and more of the PNs that fire for both a and the other word,
// the loudest first, until their score is down to `target`. Gives those PNs and the score, or null.
function silenceSharedContexts({ a, M, settings: { h } }, other, target) {
  const together = (i) => a.x[i] * other.x[i];
  const loudest = highestFirst(upTo(a.x.length).filter(together), together);
  for (const howMany of [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, Infinity]) {
    const pns = loudest.slice(0, howMany);
    const hashWithout = (followed) => {
      const x = followed.x.slice();
      for (const i of pns) x[i] = 0;
      return fruitfly.winnerTakesAll(fruitfly.project(x, M), [h, 100]);
    };
    const sim = fruitfly.similarity(hashWithout(a), hashWithout(other));
    if (sim <= target) return { pns, sim };
    if (howMany >= loudest.length) return null;
  }
}
