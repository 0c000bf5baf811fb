// The explorer's pictures, in the order of the page. Step 3's is in wiring.js.
// `view` comes from followWords, and `survey` from surveyAllWords.
"use strict";

const CELLS_SHOWN = 120;

// The PNs of a word's contexts, by one of its lists: "counts" or "x".
function strongest(followed, list) {
  const pns = upTo(followed.counts.length).filter((i) => followed[list][i] > 0);
  return highestFirst(pns, (i) => followed[list][i]);
}

// A button that picks a word. explorer.js listens for its click.
function wordButton(word, className, ...children) {
  const button = make("button", className, children);
  button.dataset.word = word;
  return button;
}

// Lets a click on a picture find one of its KCs. middleOf(j) is KC j's [x, y] as shares of the
// picture's width and height, and a bar has no y. explorer.js listens for the click.
function offerKcs(picture, kcs, middleOf) {
  picture.classList.add("of-kcs");
  picture.offer = { kcs, middleOf };
  return picture;
}

// The KC nearest to a click. Where several lie under one pixel, the reader means the coloured one.
function kcUnder(picture, { clientX, clientY }, { a, b }) {
  const { kcs, middleOf } = picture.offer;
  const { left, top, width, height } = picture.getBoundingClientRect();
  const distances = new Map(kcs.map((j) => {
    const [x, y] = middleOf(j);
    return [j, Math.hypot(left + x * width - clientX, y === undefined ? 0 : top + y * height - clientY)];
  }));
  const nearestFirst = highestFirst(kcs, (j) => -distances.get(j));
  const touched = nearestFirst.filter((j) => distances.get(j) < 1.5);
  return highestFirst(touched, (j) => a.wins.has(j) + b.wins.has(j))[0] ?? nearestFirst[0];
}

// --- The result ---

function drawCellMap({ a, b, settings: { n } }, kc) {
  const across = Math.max(20, Math.ceil(Math.sqrt((n * 20) / 6))); // the map is 20 wide to 6 high
  const down = Math.ceil((across * 6) / 20);
  const cornerOf = (j) => [j % across, Math.floor(j / across)];
  const squares = ["", "a", "b", "both"].map((kind) => {
    const outlines = upTo(n).filter((j) => winnerKind(j, a, b) === kind).map((j) => `M${cornerOf(j)}h.85v.85h-.85z`);
    return shape("path", { class: kind || "idle", d: outlines.join("") });
  });
  const side = across / Math.min(across, 40); // the frame must show among thousands of cells too
  const [x, y] = cornerOf(kc).map((corner) => corner + 0.425 - side / 2);
  $("cell-map").setAttribute("viewBox", `0 0 ${across} ${down}`);
  fill("cell-map", squares, kc === null ? [] : shape("rect", { x, y, width: side, height: side }));
  offerKcs($("cell-map"), upTo(n), (j) => [(cornerOf(j)[0] + 0.425) / across, (cornerOf(j)[1] + 0.425) / down]);
  const key = (kind, count, label) => make("span", "", make("i", `swatch ${kind}`), `${count} `, label);
  const both = b.shared.length;
  fill("cell-key",
    key("both", both, "cells shared"), " ",
    key("a", a.winners.length - both, ["only ", named(a)]), " ",
    key("b", b.winners.length - both, ["only ", named(b)]), " ",
    make("span", "", "Click a cell."));
}

function winnerKind(j, a, b) {
  if (a.wins.has(j)) return b.wins.has(j) ? "both" : "a";
  return b.wins.has(j) ? "b" : "";
}

// `before` is the view before the last change. Its score is shown if it is of the same two words.
function drawScore(id, view, before, role, note) {
  const other = view[role];
  const track = make("span", "track", bar(other.sim, role));
  let was = "";
  if (before?.a.word === view.a.word && before[role].word === other.word) {
    was = `was ${before[role].sim.toFixed(2)}`;
    track.append(bar(before[role].sim, "earlier"));
  }
  fill(id,
    make("span", "pair", named(view.a), " & ", named(other), " ", note),
    make("b", "now", other.sim.toFixed(2)), track, make("span", "was", was));
}

function drawNearest({ a, b }, { neighbours }) {
  if (a.word !== b.word) $("score-pair").querySelector(".rank").textContent = `${b.sim ? "ranks " : ""}${placeOf(b, neighbours)}`;
  const nearest = neighbours.slice(0, 5).filter(({ sim }) => sim > 0);
  const buttons = nearest.map(({ word }) => [" ", wordButton(word, "chip", quoted(word))]);
  fill("nearest", make("span", "", say`Nearest to ${named(a)}:`), nearest.length ? buttons : " none");
}

// --- The whole idea ---

function drawOverview(view) {
  const { a, b, yardstick, words, settings: { n } } = view;
  const shown = Math.min(n, CELLS_SHOWN);
  const cells = (kcs, kind) => columns(kcs.filter((j) => j < shown).map((j) => [j, 1]), kind, 0.2);
  const row = (followed) => {
    const chip = (i) => make("span", followed !== a && a.x[i] > 0 ? "chip shared" : "chip", quoted(words[i]));
    const company = strongest(followed, "x").slice(0, 5).map(chip);
    const hash = strip(shown, { "aria-hidden": true },
      cells(upTo(shown), "idle"),
      cells(followed.winners, followed === a ? "a" : `${followed.role} unshared`),
      cells(followed === a ? [] : followed.shared, "both"));
    offerKcs(hash, upTo(shown), (j) => [(j + 0.5) / shown]);
    return make("div", "", named(followed), make("span", "chips", company), hash);
  };
  const hashHeading = n > shown ? `Its hash (${shown} of the ${number(n)} cells)` : `Its hash: which of ${n} cells it lights`;
  const headings = ["A word", "Its company", hashHeading].map((text) => make("span", "", text));
  fill("overview", make("div", "heading", headings), [a, b, yardstick].map(row));
}

// --- 1 Count ---

function drawPassages({ a, b, steps, settings: { window } }) {
  let tokens = [];
  const knownFrom = new Map(); // a word that a later text brought in was skipped in the earlier ones
  for (const text of steps.filter(isText)) {
    for (const word of text.newWords) knownFrom.set(word, tokens.length);
    tokens = tokens.concat(text.tokens);
  }
  const reach = 12; // enough words to fill a line
  const token = (place, centre) => {
    const counted = Math.abs(place - centre) <= window && place >= knownFrom.get(tokens[place]);
    return make("bdi", counted ? "counted" : "", tokens[place]);
  };
  const side = (from, to, centre) =>
    upTo(to - from).map((k) => from + k).filter((place) => place in tokens).map((place) => token(place, centre));
  const lines = (followed) => {
    const found = [];
    let place = knownFrom.get(followed.word) - 1;
    while (found.length < 3 && (place = tokens.indexOf(followed.word, place + 1)) >= 0) {
      found.push(make("div", followed.role,
        make("span", "before", side(place - reach, place, place)),
        named(followed),
        make("span", "after", side(place + 1, place + 1 + reach, place))));
    }
    return make("div", "passages", found);
  };
  fill("passages", lines(a), lines(b));
}

// --- 2 Flatten ---

// A word's commonest context, and its loudest other one.
function flatteningExamples(followed) {
  const commonest = strongest(followed, "counts").slice(0, 1);
  return [...new Set([...commonest, ...strongest(followed, "x")])].slice(0, 2);
}

function drawCounts({ a, b, words }) {
  // The rows are those that flattenSays quotes, one context of each word's own, and the loudest.
  const commonest = highestFirst(words.keys(), (i) => a.counts[i] + b.counts[i]);
  const loudest = highestFirst(commonest, (i) => a.x[i] + b.x[i]);
  const own = (one, other) => loudest.filter((i) => one.counts[i] && !other.counts[i]).slice(0, 1);
  const byPriority = new Set([...flatteningExamples(a), ...own(a, b), ...own(b, a), ...loudest]);
  const wanted = new Set([...byPriority].slice(0, 7));
  const pns = commonest.filter((i) => wanted.has(i) && a.counts[i] + b.counts[i] > 0);
  const peaks = { counts: largest(a.counts, b.counts), x: largest(a.x, b.x) };
  const cell = (i, list, format) => make("td", "", [a, b].map((followed) => {
    const value = followed[list][i];
    return make("span", "measured", bar((0.8 * value) / (peaks[list] || 1), followed.role), format(value));
  }));
  const heading = make("tr", "",
    make("th", "", "Context"),
    make("th", "", say`Count for ${named(a)} and ${named(b)}`),
    make("th", "", "Flattened: how hard its PN fires"));
  const rows = pns.map((i) =>
    make("tr", "", make("td", "", quoted(words[i])), cell(i, "counts", number), cell(i, "x", firing)));
  fill("counts", make("thead", "", heading), make("tbody", "", rows));
}

// --- 4 Compete ---

function drawRaces({ a, b, settings: { n } }) {
  const peak = largest(a.y, b.y) || 1;
  const gap = n > 200 ? 0 : 0.15;
  for (const followed of [a, b]) {
    const { role, y, wins, winners } = followed;
    const kind = (j) => (wins.has(j) ? winnerKind(j, a, b) : "idle");
    const order = highestFirst(upTo(n), (j) => y[j]);
    const paths = ["idle", role, "both"].map((wanted) => {
      const bars = order.flatMap((j, place) => (kind(j) === wanted ? [[place, y[j] / peak]] : []));
      return columns(bars, wanted, gap);
    });
    const places = new Map(order.map((j, place) => [j, place]));
    const race = offerKcs(strip(n, { "aria-hidden": true }, paths), order, (j) => [(places.get(j) + 0.5) / n]);
    const line = make("span", "finish", `← ${plural(winners.length, "winner")}`);
    line.style.left = `${(100 * winners.length) / n}%`;
    fill(`race-${role}`,
      make("p", "heading", say`All KCs, from loudest to quietest for ${named(followed)}`),
      make("div", "race", race, line),
      make("p", "heading", say`The hash of ${named(followed)}: the winners’ numbers`));
    fill(`hash-${role}`, winners.map((j, k) => {
      const button = make("button", kind(j), j);
      button.dataset.kc = j;
      button.tabIndex = k ? -1 : 0; // the arrow keys reach the others
      return [button, " "];
    }));
  }
}

// --- 5 Compare ---

function drawRanking({ a, b, yardstick }, { neighbours }) {
  const roles = new Map([[yardstick.word, "yardstick"], [b.word, "b"]]);
  const rows = neighbours.flatMap(({ word, sim, rank }, k) => {
    if (k >= 7 && !roles.has(word)) return [];
    const role = roles.get(word) ?? "";
    const note = role === "yardstick" ? make("small", "", "yardstick") : "";
    return wordButton(word, k >= 7 ? "further" : "",
      make("span", "rank", sim ? number(rank) : ""), named({ word, role }),
      make("span", "measured", bar(0.8 * sim, role || "plain"), sim.toFixed(2), note));
  });
  fill("ranking", make("p", "heading", say`The other words, by their similarity to ${named(a)}`), rows);
}

// --- 6 Feedback ---

// The contexts that a round cut, as [PN, connections lost], the worst hit first.
const cutContexts = ({ cuts }) => highestFirst(frequencies(cuts.map(({ i }) => i)), ([, lost]) => lost);

// Just after a round, the KCs stand in the order that they had before it, so that the fall shows.
function drawShares({ round, words, settings: { n, h } }, survey) {
  const { width, height } = drawingArea($("shares"));
  const [left, top, bottom] = [46, 46, height - 22];
  const judged = round ?? survey;
  const order = highestFirst(upTo(n), (j) => judged.P[j]);
  const places = new Map(order.map((j, place) => [j, place]));
  const inC = new Set(judged.C);
  const xOf = (j) => left + ((places.get(j) + 0.5) * (width - left)) / n;
  const yOf = (share) => bottom - share * (bottom - top);
  const bars = (kcs, P, kind) => columns(kcs.map((j) => [places.get(j), P[j]]), kind, n > 200 ? 0 : 0.15);
  const text = (x, y, anchor, className, content) =>
    shape("text", { x, y, "text-anchor": anchor, class: className }, content);

  const chart = strip(n, { x: left, y: top, width: width - left, height: bottom - top },
    round ? bars(judged.C, round.P, "suspect faded") : [],
    bars(order.filter((j) => !inC.has(j)), survey.P, "plain"),
    bars(judged.C, survey.P, "suspect"));
  const axes = [
    [0, 0.5, 1].map((share) => text(left - 6, yOf(share) + 4, "end", "", percent(share))),
    shape("line", { x1: left, x2: width, y1: yOf(h / 100), y2: yOf(h / 100), class: "fair" }),
    text(width, yOf(h / 100) - 6, "end", "haloed", `a fair share: ${h}%`),
    text(left, height - 4, "start", "", round ? "All KCs, in their old order" : `All ${number(n)} KCs, the busiest first`),
  ];

  const slot = 110; // the room for one context's name
  const culprits = round ? cutContexts(round).slice(0, Math.floor((width - left) / slot)) : [];
  const scissors = culprits.map(([i, lost], k) => {
    const x = left + (k + 0.5) * slot;
    const wires = round.cuts.filter((cut) => cut.i === i).slice(0, 20).map(({ j }) =>
      shape("line", { x1: x, y1: 20, x2: xOf(j), y2: yOf(round.P[j]), class: "cut" }));
    return [wires, text(x, 14, "middle", "cut", `${shortened(words[i] ?? "no context", 10)} ×${lost}`)];
  });
  const title = culprits.length ? [] : text(0, 14, "start", "heading", "The share of all words for which each KC wins");
  fill("shares", title, chart, scissors, axes);
  offerKcs($("shares"), order, (j) => [xOf(j) / width]);
}

// --- 7 Grow ---

function drawPns({ steps, words, degree }) {
  const texts = steps.filter(isText);
  const firstNew = texts.length > 1 ? words.length - texts.at(-1).newWords.length : words.length;
  const from = Math.max(0, Math.min(firstNew - 12, words.length - 32));
  const to = Math.min(words.length, from + 32);
  const chips = upTo(to).slice(from).map((i) =>
    wordButton(words[i], i >= firstNew ? "chip new" : "chip", quoted(words[i]), " ", make("small", "", degree[i])));
  const more = (howMany) => (howMany ? make("span", "small", `… ${number(howMany)} more …`) : "");
  fill("pns", make("p", "heading", "The PNs in order of birth, each with its number of connections"),
    more(from), chips, more(words.length - to));
}

// --- 8 Your text ---

function drawLife({ steps }) {
  const told = (step) => (isText(step) ? `read ${step.name} (${plural(step.tokens.length, "word")})` : "feedback");
  fill("life", make("li", "heading", "This fly’s life so far"), steps.map((step) => make("li", "chip", told(step))));
}
