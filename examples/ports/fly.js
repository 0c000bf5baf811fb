// The fly in JavaScript, from examples/oracle/README.md. No dependencies.
// In a browser, a plain <script> defines `fruitfly`. In Node, require() it, or run it
// to speak the oracle's protocol. h and t are [p, q]; x and y are in units of 2^-20.
"use strict";

const fruitfly = (() => {
  const UNIT = 2 ** 20;
  const range = (n) => Array.from({ length: n }, (_, k) => k);
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const ascending = (a, b) => a - b;
  const gcd = (a, b) => (b ? gcd(b, a % b) : a);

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
  };

  function flatten(f, counts, contextTotals) {
    const wordTotal = sum(counts), total = sum(contextTotals), v = FLATTENINGS[f];
    return counts.map((count, i) =>
      count ? roundHalfEven(v(count, wordTotal, contextTotals[i], total) * UNIT) : 0);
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
    const mu = sum(V) / V.length;
    const cutoff = mu + Math.sqrt(sum(V.map((v) => (v - mu) ** 2)) / V.length);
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

  // --- Level 2 ---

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
  function expand(M, degree, c, rng) {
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
        let richest = 0;
        for (let s = 1; s < c; s++) if (degree[pns[s]] > degree[pns[richest]]) richest = s;
        degree[pns[richest]]--;
        for (let s = richest; s < c - 1; s++) pns[s] = pns[s + 1];
        pns.pop();
      }
      pns.push(m);
    }
    degree.push(quota);
  }

  class Fly {
    constructor({
      f = "ln", m = 50, n = 4000, c = 20, h = [8, 100], window = 5, seed = 0, vocabulary = null,
    } = {}) {
      const whole = (name, value, low, high) => {
        if (!Number.isInteger(value) || value < low || value > high)
          throw new RangeError(`${name} must be a whole number from ${low} to ${high}`);
      };
      if (!Object.hasOwn(FLATTENINGS, f)) throw new RangeError("f must be ln, none or ppmi");
      whole("m", m, 1, 1e6);
      whole("n", n, 1, 1e6);
      whole("c", c, 1, m);
      whole("window", window, 0, 1e4);
      whole("q of h = [p, q]", h[1], 2, 2 ** 53);
      whole("p of h = [p, q]", h[0], 1, h[1] - 1);
      Object.assign(this, { f, n, c, h, window });
      this.vocabulary = vocabulary && new Set(vocabulary);
      this.rng = new SplitMix64(seed);
      this.M = connect(m, n, c, this.rng);
      this.degree = tally(this.M, m);
      this.totals = new Array(m).fill(0);
      this.pns = new Map(); // context -> PN
      this.counts = new Map(); // word -> PN -> count
      this.recent = [];
    }

    #pn(context) {
      if (!this.pns.has(context)) {
        if (this.pns.size === this.degree.length) {
          expand(this.M, this.degree, this.c, this.rng);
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
        for (const there of this.recent) {
          if (!here || !there) continue;
          this.#add(here.row, there.i, 1);
          this.#add(there.row, here.i, 1);
        }
        if (this.recent.push(here) > this.window) this.recent.shift();
      }
    }

    // contexts is a list of [context, count].
    observe(word, contexts) {
      const row = this.#row(word);
      for (const [context, count] of contexts)
        if (count > 0) this.#add(row, this.#pn(context), count);
    }

    trace(word) {
      if (!this.counts.has(word)) throw new RangeError(`unknown word: ${word}`);
      const counts = new Array(this.degree.length).fill(0);
      for (const [i, count] of this.counts.get(word)) counts[i] = count;
      const x = flatten(this.f, counts, this.totals), y = project(x, this.M);
      return { counts, x, y, winners: winnerTakesAll(y, this.h) };
    }

    hash(word) {
      return this.trace(word).winners;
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

  const STAGES = {
    count({ window, vocabulary, chunks }) {
      const fly = new Fly({ m: 1, n: 1, c: 1, window, vocabulary });
      for (const chunk of chunks) fly.read(chunk);
      const dense = (row) => range(fly.pns.size).map((i) => row.get(i) ?? 0);
      return { words: [...fly.counts.keys()], counts: [...fly.counts.values()].map(dense) };
    },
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
    expand({ state, M, m, c, times }) {
      const rng = new SplitMix64(state), degree = tally(M, m);
      for (let k = 0; k < times; k++) expand(M, degree, c, rng);
      return { M, state: `${rng.state}` };
    },
    run(request) {
      const fly = new Fly(request), rounds = [], hashes = [];
      for (const step of request.steps) {
        if (step.op === "read") fly.read(step.tokens);
        if (step.op === "observe") fly.observe(step.word, step.contexts);
        if (step.op === "adapt") rounds.push(fly.adapt(step.t, step.words));
        if (step.op === "hash") hashes.push(step.words.map((word) => fly.hash(word)));
      }
      const words = [...fly.counts.keys()], contexts = [...fly.pns.keys()];
      return { words, contexts, rounds, hashes, M: fly.M, state: `${fly.rng.state}` };
    },
  };

  const answer = (request) =>
    Object.hasOwn(STAGES, request.stage) ? STAGES[request.stage](request) : { unsupported: true };

  return {
    UNIT, Fly, SplitMix64, flatten, project, winnerTakesAll, divergence, eq1, eq2, disconnect,
    similarity, connect, expand, answer,
  };
})();

if (typeof module !== "undefined") {
  module.exports = fruitfly;
  if (require.main === module)
    require("node:readline")
      .createInterface({ input: process.stdin })
      .on("line", (line) => console.log(JSON.stringify(fruitfly.answer(JSON.parse(line)))));
}
