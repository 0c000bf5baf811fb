// The fly in JavaScript, from examples/oracle/specification.md. No dependencies.
// In a browser, a plain <script> defines `fruitfly`. In Node, require() it, or run it
// to speak the oracle's protocol. h and t are [p, q]; x and y are in units of 2^-20.
"use strict";

const fruitfly = (() => {
  const UNIT = 2 ** 20;
  const range = (n) => Array.from({ length: n }, (_, k) => k);
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const ascending = (a, b) => a - b;
  const gcd = (a, b) => (b ? gcd(b, a % b) : a);

  // Neumaier's sum, which carries along what each addition rounds away.
  function compensatedSum(values) {
    let total = 0, lost = 0;
    for (const value of values) {
      const next = total + value;
      lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
      total = next;
    }
    return total + lost;
  }

  // JavaScript's own order is by UTF-16 unit, which puts an emoji before U+FFFD.
  function byCodePoint(a, b) {
    for (let k = 0; k < a.length && k < b.length; k++)
      if (a[k] !== b[k]) return a.codePointAt(k) - b.codePointAt(k);
    return a.length - b.length;
  }

  // --- Level 1 ---

  function roundHalfEven(v) {
    const up = Math.round(v);
    return up - v === 0.5 && up % 2 ? up - 1 : up;
  }

  const FLATTENINGS = {
    ln: (count) => Math.log(1 + count),
    none: (count) => count,
    ppmi: (count, wordTotal, contextTotal, total) =>
      Math.max(0, Math.log((count * total) / (wordTotal * contextTotal))),
    surprise(count, wordTotal, contextTotal, total) {
      const expected = (wordTotal * contextTotal) / total;
      const log = Math.max(0, Math.log((count + 0.1) / (expected + 0.1)));
      return log * log;
    },
  };

  function flatten(f, counts, contextTotals) {
    const wordTotal = compensatedSum(counts), total = compensatedSum(contextTotals);
    const v = FLATTENINGS[f], needsTotals = f === "ppmi" || f === "surprise";
    return counts.map((count, i) => {
      if (!count || (needsTotals && !contextTotals[i])) return 0;
      return roundHalfEven(v(count, wordTotal, contextTotals[i], total) * UNIT);
    });
  }

  function project(x, M) {
    const values = Float64Array.from(x);
    return M.map((pns) => {
      let y = 0;
      for (let s = 0; s < pns.length; s++) y += values[pns[s]];
      return y;
    });
  }

  function winnerTakesAll(y, [p, q]) {
    const k = Number((BigInt(p) * BigInt(y.length) + BigInt(q) - 1n) / BigInt(q));
    const edge = Math.max(0, Float64Array.from(y).sort()[y.length - k]);
    let ties = edge > 0 ? k - y.filter((value) => value > edge).length : 0;
    const winners = [];
    y.forEach((value, j) => {
      if (value > edge || (value === edge && ties-- > 0)) winners.push(j);
    });
    return winners;
  }

  // How many of the lists hold each number below size.
  function tally(lists, size) {
    const totals = new Array(size).fill(0);
    for (const list of lists) for (const k of list) totals[k]++;
    return totals;
  }

  function divergence(hashes, n, [p, q]) {
    const N = hashes.filter((hash) => hash.length).length, h = p / q;
    const P = tally(hashes, n).map((wins) => (N ? wins / N : 0));
    const term = (a, b) => (a ? a * Math.log(a / b) : 0);
    return { P, V: P.map((share) => term(share, h) + term(1 - share, 1 - h)) };
  }

  function eq1(V) {
    const mu = compensatedSum(V) / V.length;
    const cutoff = mu + Math.sqrt(compensatedSum(V.map((v) => (v - mu) ** 2)) / V.length);
    return { cutoff, C: range(V.length).filter((j) => V[j] > cutoff + 1e-12) };
  }

  function eq2(M, m, C) {
    const freq = tally(C.map((j) => M[j]), m), degree = tally(M, m);
    const F_over = freq.map((into, i) => {
      const p = into * M.length, q = into ? degree[i] * C.length : 1, common = gcd(p, q);
      return [p / common, q / common];
    });
    return { freq, F_over };
  }

  function disconnect(M, m, C, [p, q]) {
    const over = eq2(M, m, C).F_over.map(([a, b]) =>
      p > 0 && BigInt(a) * BigInt(q) >= BigInt(p) * BigInt(b));
    const inC = new Set(C);
    return M.map((pns, j) => pns.filter((i) => !(inC.has(j) && over[i])));
  }

  function similarity(a, b) {
    const inA = new Set(a), both = b.filter((j) => inA.has(j)).length;
    return both ? Math.sqrt(both ** 2 / (a.length * b.length)) : 0;
  }

  // hashes is a list of [word, hash]. The result is a list of [word, similarity], nearest first.
  function neighbours(a, hashes) {
    const scores = hashes.map(([word, b]) => [word, similarity(a, b)]);
    return scores.sort((one, other) => other[1] - one[1] || byCodePoint(one[0], other[0]));
  }

  // --- Levels 2 and 3 ---

  class SplitMix64 {
    constructor(state) {
      this.state = BigInt(state);
    }

    draw() {
      let z = (this.state = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n));
      z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
      z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
      return z ^ (z >> 31n);
    }

    // k distinct indices into a pool of this size, in the order drawn.
    sample(size, k) {
      const chosen = new Set(), modulus = BigInt(size);
      while (chosen.size < k) chosen.add(Number(this.draw() % modulus));
      return [...chosen];
    }
  }

  const connect = (m, n, c, rng) => range(n).map(() => rng.sample(m, c).sort(ascending));

  // Changes M and degree in place.
  function expand(M, degree, c, rng, growth = "richest") {
    const n = M.length, m = degree.length, quota = Math.floor((n * c) / (m + 1));
    let chosen;
    if (sum(degree) === n * c) {
      chosen = rng.sample(n, quota);
    } else {
      const free = [], full = [];
      M.forEach((pns, j) => (pns.length < c ? free : full).push(j));
      const first = rng.sample(free.length, Math.min(quota, free.length)).map((k) => free[k]);
      chosen = first.concat(rng.sample(full.length, quota - first.length).map((k) => full[k]));
    }
    for (const j of chosen) {
      const pns = M[j];
      if (pns.length === c) {
        let loser = 0;
        if (growth === "random") [loser] = rng.sample(c, 1);
        else for (let s = 1; s < c; s++) if (degree[pns[s]] > degree[pns[loser]]) loser = s;
        degree[pns[loser]]--;
        for (let s = loser; s < c - 1; s++) pns[s] = pns[s + 1];
        pns.pop();
      }
      pns.push(m);
    }
    degree.push(quota);
  }

  // 1/√d for a word d places away, in 256ths so that sums are exact.
  const distanceWeights = (window) =>
    range(window).map((k) => roundHalfEven(256 / Math.sqrt(k + 1)) / 256);

  // As in fruitfly.py. It sets no size: new Fly({ ...TUNED, n: 40000 }).
  const TUNED = Object.freeze({
    f: "surprise", c: 50, window: 40, weights: Object.freeze(distanceWeights(40)), growth: "random",
  });

  class Fly {
    constructor({
      f = "ln", m = 50, n = 4000, c = 20, h = [8, 100], window = 5, seed = 0, vocabulary = null,
      growth = "richest", contexts = null, weights = null,
    } = {}) {
      const whole = (name, value, low, high) => {
        if (!Number.isInteger(value) || value < low || value > high)
          throw new RangeError(`${name} must be a whole number from ${low} to ${high}`);
      };
      if (!Object.hasOwn(FLATTENINGS, f))
        throw new RangeError("f must be ln, none, ppmi or surprise");
      if (growth !== "richest" && growth !== "random")
        throw new RangeError("growth must be richest or random");
      if (typeof contexts === "string") throw new TypeError("expected contexts, not one string");
      const atBirth = [...new Set(contexts ?? [])].sort(byCodePoint);
      whole("m", m, 1, 1e6);
      m = Math.max(m, atBirth.length);
      whole("n", n, 1, 1e6);
      whole("c", c, 1, m);
      whole("window", window, 0, 1e4);
      whole("q of h = [p, q]", h[1], 2, 2 ** 53);
      whole("p of h = [p, q]", h[0], 1, h[1] - 1);
      const positive = (weight) => Number.isFinite(weight) && weight > 0;
      if (weights && (weights.length !== window || !weights.every(positive)))
        throw new RangeError(`weights must be window = ${window} positive numbers`);
      Object.assign(this, { f, n, c, h, window, growth });
      this.weights = weights && [...weights];
      this.vocabulary = vocabulary && new Set(vocabulary);
      this.rng = new SplitMix64(seed);
      this.M = connect(m, n, c, this.rng);
      this.degree = tally(this.M, m);
      this.totals = new Array(m).fill(0);
      this.pns = new Map(atBirth.map((context, i) => [context, i])); // context -> PN
      this.counts = new Map(); // word -> PN -> count
      this.recent = [];
    }

    #pn(context) {
      if (!this.pns.has(context)) {
        if (this.pns.size === this.degree.length) {
          expand(this.M, this.degree, this.c, this.rng, this.growth);
          this.totals.push(0);
        }
        this.pns.set(context, this.pns.size);
      }
      return this.pns.get(context);
    }

    #row(word) {
      if (!this.counts.has(word)) this.counts.set(word, new Map());
      return this.counts.get(word);
    }

    #add(row, i, count) {
      row.set(i, (row.get(i) ?? 0) + count);
      this.totals[i] += count;
    }

    read(tokens) {
      if (typeof tokens === "string") throw new TypeError("expected tokens, not one string");
      for (const word of tokens) {
        const known = !this.vocabulary || this.vocabulary.has(word);
        const here = known && { row: this.#row(word), i: this.#pn(word) };
        for (let d = 1; here && d <= this.recent.length; d++) {
          const there = this.recent[this.recent.length - d];
          if (!there) continue;
          const weight = this.weights ? this.weights[d - 1] : 1;
          this.#add(here.row, there.i, weight);
          this.#add(there.row, here.i, weight);
        }
        if (this.recent.push(here) > this.window) this.recent.shift();
      }
    }

    // Adds words to the vocabulary. Each gets its PN when it is next read.
    admit(words) {
      if (typeof words === "string") throw new TypeError("expected words, not one string");
      for (const word of words) this.vocabulary?.add(word);
    }

    // No window reaches across this point.
    endDocument() {
      this.recent = [];
    }

    // Takes a copy of your wiring: n lists of at most c distinct PNs.
    rewire(M) {
      const m = this.degree.length, isPN = (i) => Number.isInteger(i) && i >= 0 && i < m;
      const fits = (pns) =>
        pns.length <= this.c && new Set(pns).size === pns.length && pns.every(isPN);
      if (M.length !== this.n || !M.every(fits))
        throw new RangeError(`M must be ${this.n} lists of at most ${this.c} PNs below ${m}`);
      this.M = M.map((pns) => [...pns].sort(ascending));
      this.degree = tally(this.M, m);
    }

    // contexts is a list of [context, count].
    observe(word, contexts) {
      const row = this.#row(word);
      for (const [context, count] of contexts)
        if (count > 0) this.#add(row, this.#pn(context), count);
    }

    trace(word) {
      if (!this.counts.has(word)) throw new RangeError(`unknown word: ${word}`);
      return this.#trace(this.counts.get(word));
    }

    #trace(row) {
      const counts = new Array(this.degree.length).fill(0);
      for (const [i, count] of row) counts[i] += count;
      const x = flatten(this.f, counts, this.totals), y = project(x, this.M);
      return { counts, x, y, winners: winnerTakesAll(y, this.h) };
    }

    hash(word) {
      return this.trace(word).winners;
    }

    // The hash of any list of [context, count]. A context that has no PN is ignored.
    hashCounts(contexts) {
      const known = [...contexts].filter(([context, count]) => count > 0 && this.pns.has(context));
      return this.#trace(known.map(([context, count]) => [this.pns.get(context), count])).winners;
    }

    // The nearest other words, as a list of [word, similarity].
    mostSimilar(word, topn = 10) {
      const a = this.hash(word), others = [...this.counts.keys()].filter((other) => other !== word);
      return neighbours(a, others.map((other) => [other, this.hash(other)])).slice(0, topn);
    }

    adapt(t, words = null) {
      const hashes = [...new Set(words ?? this.counts.keys())].map((word) => this.hash(word));
      const { C } = eq1(divergence(hashes, this.n, this.h).V), before = this.M;
      this.M = disconnect(before, this.degree.length, C, t);
      this.degree = tally(this.M, this.degree.length);
      const gone = (j) => before[j].filter((i) => !this.M[j].includes(i)).map((i) => [j, i]);
      return { C, deletions: C.flatMap(gone) };
    }
  }

  // --- The protocol ---

  function countDocuments({ window, vocabulary, weights, documents }) {
    const fly = new Fly({ m: 1, n: 1, c: 1, window, vocabulary, weights });
    for (const tokens of documents) {
      fly.read(tokens);
      fly.endDocument();
    }
    const dense = (row) => range(fly.pns.size).map((i) => row.get(i) ?? 0);
    return { words: [...fly.counts.keys()], counts: [...fly.counts.values()].map(dense) };
  }

  function grow({ state, M, m, c, times }, growth) {
    const rng = new SplitMix64(state), degree = tally(M, m);
    for (let k = 0; k < times; k++) expand(M, degree, c, rng, growth);
    return { M, state: `${rng.state}` };
  }

  function run(request) {
    const fly = new Fly(request), rounds = [], hashes = [], neighbours = [];
    if (request.M) fly.rewire(request.M);
    for (const step of request.steps) {
      if (step.op === "read") fly.read(step.tokens);
      if (step.op === "observe") fly.observe(step.word, step.contexts);
      if (step.op === "adapt") rounds.push(fly.adapt(step.t, step.words));
      if (step.op === "hash") hashes.push(step.words.map((word) => fly.hash(word)));
      if (step.op === "end-document") fly.endDocument();
      if (step.op === "hash-counts") hashes.push([fly.hashCounts(step.contexts)]);
      if (step.op === "nearest") neighbours.push(fly.mostSimilar(step.word, step.topn));
    }
    const words = [...fly.counts.keys()], contexts = [...fly.pns.keys()];
    const reply = { words, contexts, rounds, hashes, M: fly.M, state: `${fly.rng.state}` };
    return request.stage === "run-tuned" ? { ...reply, neighbours } : reply;
  }

  const STAGES = {
    count: (r) => countDocuments({ ...r, documents: [r.chunks.flat()] }),
    flatten: (r) => ({ x: flatten(r.f, r.counts, r.context_totals) }),
    project: (r) => ({ y: project(r.x, r.M) }),
    "winner-takes-all": (r) => ({ winners: winnerTakesAll(r.y, r.h) }),
    divergence: (r) => divergence(r.hashes, r.n, r.h),
    eq1: (r) => eq1(r.V),
    eq2: (r) => eq2(r.M, r.m, r.C),
    disconnect: (r) => ({ M: disconnect(r.M, r.m, r.C, r.t) }),
    similarity: (r) => ({ similarity: similarity(r.a, r.b) }),
    generator({ state, draws }) {
      const rng = new SplitMix64(state);
      return { outputs: range(draws).map(() => `${rng.draw()}`), state: `${rng.state}` };
    },
    connect({ state, m, n, c }) {
      const rng = new SplitMix64(state);
      return { M: connect(m, n, c, rng), state: `${rng.state}` };
    },
    expand: (r) => grow(r, "richest"),
    run,
    "count-documents": countDocuments,
    surprise: (r) => ({ x: flatten("surprise", r.counts, r.context_totals) }),
    "eq1-exact": (r) => eq1(r.V),
    nearest: (r) => ({ neighbours: neighbours(r.a, r.hashes).slice(0, r.topn) }),
    "expand-random": (r) => grow(r, "random"),
    "run-wired": run,
    "run-tuned": run,
  };

  const answer = (request) =>
    Object.hasOwn(STAGES, request.stage) ? STAGES[request.stage](request) : { unsupported: true };

  return {
    UNIT, Fly, SplitMix64, flatten, project, winnerTakesAll, divergence, eq1, eq2, disconnect,
    similarity, connect, expand, answer, neighbours, distanceWeights, TUNED,
  };
})();

if (typeof module !== "undefined") {
  module.exports = fruitfly;
  if (require.main === module)
    require("node:readline")
      .createInterface({ input: process.stdin })
      .on("line", (line) => console.log(JSON.stringify(fruitfly.answer(JSON.parse(line)))));
}
