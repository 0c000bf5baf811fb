// The explorer page. All of the algorithm is in ../ports/fly.js; this file only shows it.
// The user's text reaches the page through textContent alone.
"use strict";

const $ = (id) => document.getElementById(id);
const VOCABULARY = 400;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'[\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*/gu;

let steps = []; // the fly's life: a list of tokens to read, or FEEDBACK
const FEEDBACK = null;
let fly, before, traces, chosen = null; // `before` is the wiring before the last step

function tokenize(text) {
  const plain = text.replaceAll("’", "'").replaceAll("\u00ad", "");
  return plain.toLowerCase().normalize("NFC").match(WORD) ?? [];
}

function make(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fillTable(table, heading, rows) {
  const line = (tag, cells, className) => {
    const row = make("tr", "", className);
    row.append(...cells.map((cell) => make(tag, cell)));
    return row;
  };
  table.replaceChildren();
  table.createTHead().append(line("th", heading, ""));
  table.createTBody().append(...rows.map((row) => line("td", row.cells, row.className ?? "")));
}

const real = (units) => (units / fruitfly.UNIT).toFixed(2);
const missingFrom = (M, other) =>
  M.flatMap((pns, j) => pns.filter((i) => !other[j].includes(i)).map((i) => [j, i]));

function replay() {
  const frequency = new Map();
  for (const word of steps.flatMap((step) => step ?? []))
    frequency.set(word, (frequency.get(word) ?? 0) + 1);
  const ranked = [...frequency.keys()].sort().sort((a, b) => frequency.get(b) - frequency.get(a));
  const [n, c, h, t] = ["n", "c", "h", "t"].map((id) => (
    $(id).nextElementSibling.value = $(id).valueAsNumber));
  const vocabulary = ranked.slice(0, VOCABULARY);
  fly = new fruitfly.Fly({ f: $("f").value, m: 12, n, c, h: [h, 100], window: 2, vocabulary });
  let news = "";
  for (const step of steps) {
    const m = fly.degree.length;
    before = fly.M.map((pns) => [...pns]);
    if (step === FEEDBACK) {
      const { C, deletions } = fly.adapt([2 * t, 2]);
      news = `Feedback found ${C.length} KCs in C and cut ${deletions.length} connections.`;
    } else {
      fly.read(step);
      news = `Read ${step.length} tokens and grew from ${m} to ${fly.degree.length} PNs.`;
    }
  }
  if (steps.length === 1) before = fly.M;
  const connections = fly.degree.reduce((a, b) => a + b);
  const words = ranked.length > VOCABULARY ? `${VOCABULARY} of ${ranked.length}` : ranked.length;
  $("status").textContent = `${news} The fly has ${words} words and ${connections} connections.`;

  [["word-a", "cat"], ["word-b", "dog"]].forEach(([id, sample], k) => {
    const keep = [$(id).value, sample, vocabulary.at(k - 2), vocabulary[0]];
    $(id).replaceChildren(...[...vocabulary].sort().map((word) => new Option(word, word)));
    $(id).value = keep.find((word) => fly.counts.has(word));
  });
  show();
}

function winnerClass(j) {
  const [a, b] = traces.map((trace) => trace.winners.includes(j));
  return a && b ? "both" : a ? "a" : b ? "b" : "";
}

function show() {
  const words = [$("word-a").value, $("word-b").value], names = [...fly.pns.keys()];
  traces = words.map((word) => fly.trace(word));
  traces.forEach(({ counts, x, winners }, k) => {
    const side = "ab"[k], table = $(`counts-${side}`);
    const seen = names.map((_, i) => i).filter((i) => counts[i]).sort((i, j) => x[j] - x[i]);
    fillTable(table, ["context", "PN", "count", "x"],
      seen.slice(0, 6).map((i) => ({ cells: [names[i], i, counts[i], real(x[i])] })));
    const caption = `${words[k]}: top ${Math.min(6, seen.length)} of ${seen.length} contexts`;
    table.prepend(make("caption", caption, side));
    $(`hash-${side}`).textContent = winners.join(" ");
  });
  const [a, b] = traces.map((trace) => trace.winners), both = a.filter((j) => b.includes(j));
  $("overlap").textContent =
    `${both.length} shared: similarity ${fruitfly.similarity(a, b).toFixed(2)}`;

  const peaks = traces.map((trace) => Math.max(1, ...trace.y));
  $("kcs").replaceChildren(...fly.M.map((_, j) => {
    const kind = winnerClass(j), letters = kind === "both" ? "AB" : kind.toUpperCase();
    const button = make("button", letters, kind), ys = traces.map((trace) => trace.y[j]);
    ys.forEach((y, k) => button.style.setProperty(`--y${"ab"[k]}`, `${(100 * y) / peaks[k]}%`));
    button.title = `KC ${j}: ${ys.map(real).join(" and ")}${letters && `, wins for ${letters}`}`;
    button.setAttribute("aria-label", button.title);
    button.addEventListener("click", () => choose(j));
    return button;
  }));
  choose(Math.min(chosen ?? both[0] ?? 0, fly.n - 1));
}

function choose(j) {
  chosen = j;
  [...$("kcs").children].forEach((button, k) => {
    button.tabIndex = k === j ? 0 : -1;
    button.setAttribute("aria-pressed", k === j);
  });
  const names = [...fly.pns.keys()], pns = fly.M[j];
  const rows = [...new Set([...pns, ...before[j]])].map((i) => ({
    cells: [names[i] ?? "(no context yet)", ...traces.map((t) => (pns.includes(i) ? real(t.x[i]) : "cut"))],
    className: !pns.includes(i) ? "cut" : before[j].includes(i) ? "" : "new",
  }));
  rows.push({ cells: ["sum y", ...traces.map((trace) => real(trace.y[j]))] });
  $("chosen").textContent = j;
  fillTable($("labels"), ["context", "x of A", "x of B"], rows);
  drawWiring();
}

function drawWiring() {
  const svg = $("wiring"), { width, height } = svg.getBoundingClientRect();
  const m = fly.degree.length, top = height * 0.3, bottom = height - 12;
  const pn = (i) => ((i + 0.5) * width) / m, kc = (j) => ((j + 0.5) * width) / fly.n;
  const add = (tag, attributes) => {
    const node = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return svg.appendChild(node);
  };
  const wire = ([j, i], style) => add("line", { x1: pn(i), y1: top, x2: kc(j), y2: bottom, ...style });
  svg.replaceChildren();
  fly.M.forEach((pns, j) => {
    const kind = winnerClass(j), w = (0.8 * width) / fly.n;
    add("rect", { x: kc(j) - w / 2, y: bottom, width: w, height: 10, class: kind, opacity: kind ? 1 : 0.2 });
    if (kind) for (const i of pns) wire([j, i], { class: kind, opacity: 0.4 });
  });
  for (const link of missingFrom(fly.M, before)) wire(link, { class: "new", opacity: 0.7 });
  for (const link of missingFrom(before, fly.M)) wire(link, { class: "cut", "stroke-dasharray": "5 4" });
  for (const i of fly.M[chosen]) wire([chosen, i], { "stroke-width": 2.5 });
  const peak = Math.max(1, ...traces.flatMap((trace) => trace.x)), w = (0.4 * width) / m;
  for (let i = 0; i < m; i++) {
    add("rect", { x: pn(i) - w, y: top - 3, width: 2 * w, height: 3, opacity: 0.35 });
    traces.forEach(({ x }, k) => {
      const tall = ((top - 24) * x[i]) / peak;
      if (tall) add("rect", { x: pn(i) + (k - 1) * w, y: top - 3 - tall, width: w, height: tall, class: "ab"[k] });
    });
  }
  const names = [...fly.pns.keys()];
  let free = 0; // the chosen KC's labels, pushed apart where they would collide
  for (const i of fly.M[chosen]) {
    const label = Object.assign(add("text", { y: 14 }), { textContent: names[i] ?? "" });
    const long = label.getComputedTextLength();
    const x = Math.max(free, Math.min(pn(i) - long / 2, width - long));
    label.setAttribute("x", x);
    free = x + long + 6;
  }
}

function readBox(id, earlier) {
  const tokens = tokenize($(id).value);
  if (!tokens.length) {
    $("status").textContent = "There are no words in that text, so nothing has changed.";
    return;
  }
  steps = [...earlier, tokens];
  replay();
}

$("start").addEventListener("click", () => readBox("text", []));
$("read").addEventListener("click", () => readBox("more", steps));
$("adapt").addEventListener("click", () => {
  steps.push(FEEDBACK);
  replay();
});
for (const id of ["n", "c", "h", "t", "f"]) $(id).addEventListener("input", replay);
for (const id of ["word-a", "word-b"]) $(id).addEventListener("input", show);
$("kcs").addEventListener("keydown", (event) => {
  const columns = getComputedStyle($("kcs")).gridTemplateColumns.split(" ").length;
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -fly.n, End: fly.n };
  if (!(event.key in moves)) return;
  event.preventDefault();
  choose(Math.max(0, Math.min(fly.n - 1, chosen + moves[event.key])));
  $("kcs").children[chosen].focus();
});
addEventListener("resize", drawWiring);

steps = [tokenize($("text").defaultValue)];
replay();
