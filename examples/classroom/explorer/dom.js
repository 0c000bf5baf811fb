// The explorer's building blocks. The user's words reach the page as text nodes, never as markup.
"use strict";

const $ = (id) => document.getElementById(id);

// Children are nodes, strings, numbers, or lists of them.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat(Infinity));
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

// Replaces an element's children. If a word's button had the focus, its successor gets it.
function fill(id, ...children) {
  const word = $(id).contains(document.activeElement) && document.activeElement.dataset.word;
  $(id).replaceChildren(...children.flat(Infinity));
  if (word) $(id).querySelector(`[data-word="${CSS.escape(word)}"]`)?.focus({ preventScroll: true });
}

// say`Some text and ${node}` is a list of children.
const say = (texts, ...parts) => texts.flatMap((text, k) => [text.replace(/\s+/g, " "), parts[k] ?? ""]);

// One of the three followed words, in its colour; and any other word of the text.
const named = ({ word, role }) => make("bdi", `word ${role}`, word);
const quoted = (word) => make("bdi", "word", word);

// A thin horizontal bar. `share` runs from 0 to 1.
function bar(share, className) {
  const node = make("span", `bar ${className}`);
  node.style.width = `${100 * share}%`;
  return node;
}

// Upright bars of width 1 as one SVG path. Each is [place, height], and height 1 reaches y = 0.
function columns(bars, className, gap) {
  const outline = ([place, height]) => `M${place} 1v${-height}h${1 - gap}V1z`;
  return shape("path", { class: className, d: bars.map(outline).join("") });
}

// An SVG for `columns`, which stretches to fill its box.
function strip(places, attributes, ...paths) {
  return shape("svg", { viewBox: `0 0 ${places} 1`, preserveAspectRatio: "none", ...attributes }, paths);
}

// Gives an SVG units that grow with the page's type, as on a projector. Returns its size in them,
// and `locate`, which finds the middle of the top edge of an element that lies under the SVG.
function drawingArea(svg) {
  const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const frame = svg.getBoundingClientRect();
  const [width, height] = [frame.width / zoom, frame.height / zoom];
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const locate = ({ offsetLeft, offsetWidth, offsetTop }) =>
    ({ x: (offsetLeft + offsetWidth / 2) / zoom, y: offsetTop / zoom });
  return { width, height, locate };
}

const largest = (...lists) => lists.reduce((top, list) => list.reduce((p, q) => Math.max(p, q), top), 0);
const shortened = (word, most) => ([...word].length > most ? `${[...word].slice(0, most - 1).join("")}…` : word);
const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const plural = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (k) => number(k) + { one: "st", two: "nd", few: "rd", other: "th" }[ORDINALS.select(k)];
const percent = (share) => `${Math.round(100 * share)}%`;
const firing = (units) => (units / fruitfly.UNIT).toFixed(2);

// "a", "a and b", "a, b and c"
function listed(items) {
  return items.map((item, k) => [k === 0 ? "" : k === items.length - 1 ? " and " : ", ", item]);
}
