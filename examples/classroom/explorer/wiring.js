// Step 3's picture: the PNs, a grid of KCs, and the connections and labels of the chosen KC.
"use strict";

const FEW_INPUTS = 8; // a KC with more is drawn with thin lines, and lists its loudest first

const loudness = ({ a, b }, i) => a.x[i] + b.x[i];

// A large fly shows only the page of KCs that holds the chosen one.
function kcsShown(n, kc) {
  const first = kc - (kc % CELLS_SHOWN);
  return upTo(Math.min(n, first + CELLS_SHOWN)).slice(first);
}

// The PNs of a KC, as { i, change }. The last step may have made one "new", or "cut" it.
function inputsOf({ M, earlier, steps }, kc) {
  const before = steps.length > 1 ? earlier[kc] : M[kc];
  const pns = [...new Set([...M[kc], ...before])].sort((p, q) => p - q);
  return pns.map((i) => ({ i, change: !M[kc].includes(i) ? "cut" : before.includes(i) ? "" : "new" }));
}

const contextOf = ({ words }, i) => words[i] ?? "(no context yet)";

function drawKcs({ a, b, settings: { n } }, kc) {
  const hadFocus = $("kcs").contains(document.activeElement);
  const peak = largest(a.y, b.y) || 1; // one scale for both words
  fill("kcs", kcsShown(n, kc).map((j) => {
    const bars = [a, b].map(({ role, y, wins }) => {
      const node = make("span", wins.has(j) ? role : `${role} faded`);
      node.style.height = `${(100 * y[j]) / peak}%`;
      return node;
    });
    const button = make("button", winnerKind(j, a, b) === "both" ? "shared" : "", bars);
    const told = ({ word, y, wins }) => `${firing(y[j])} for ${word}${wins.has(j) ? ", a winner" : ""}`;
    button.title = `KC ${j}: ${told(a)}; ${told(b)}`;
    button.dataset.kc = j;
    button.tabIndex = j === kc ? 0 : -1;
    button.setAttribute("aria-pressed", j === kc);
    return button;
  }));
  if (hadFocus) $("kcs").querySelector(`[data-kc="${kc}"]`).focus();
}

// As many PNs as there is room for: the chosen KC's, and then the loudest for the two words.
function pnsShown(view, inputs, room) {
  const own = highestFirst(inputs.map(({ i }) => i), (i) => loudness(view, i));
  const others = highestFirst(view.words.keys(), (i) => loudness(view, i));
  return [...new Set([...own, ...others])].slice(0, room).sort((p, q) => p - q);
}

// The SVG lies over the grid, so that a connection can end on a KC's button.
function drawWiring(view, kc) {
  const { a, b, M, degree, settings: { n } } = view;
  const area = drawingArea($("wiring"));
  const inputs = inputsOf(view, kc);
  const changes = new Map(inputs.map(({ i, change }) => [i, `chosen ${change}`]));
  const usable = area.width - (area.width > 400 ? 24 : 8); // slanted labels lean to the right
  const pns = pnsShown(view, inputs, Math.floor(usable / (view.words.length > 40 ? 18 : 12)));
  const step = usable / pns.length;
  const xs = new Map(pns.map((i, k) => [i, (k + 0.5) * step]));
  const [labelFoot, pnY, tallest] = [76, 114, 28];
  const peak = largest(a.x, b.x) || 1;

  const connection = (i, button, className) => {
    if (!xs.has(i)) return [];
    const end = area.locate(button);
    return shape("line", { x1: xs.get(i), y1: pnY, x2: end.x, y2: end.y, class: className });
  };
  const buttons = [...$("kcs").children];
  const topRow = buttons.filter((button) => button.offsetTop === buttons[0].offsetTop);
  const faint = topRow.map((button) => M[button.dataset.kc].map((i) => connection(i, button, "faint")));
  const weight = inputs.length > FEW_INPUTS ? "thin" : "";
  const bold = inputs.map(({ i }) => connection(i, buttons[kc % CELLS_SHOWN], `${changes.get(i)} ${weight}`));

  const neurons = pns.map((i) => {
    const x = xs.get(i);
    const width = Math.min(8, 0.4 * step);
    const bars = [a, b].map((followed, k) => {
      const height = (tallest * followed.x[i]) / peak;
      return shape("rect", { x: x + (k - 1) * width, y: pnY - 6 - height, width, height, class: followed.role });
    });
    const className = changes.get(i) ?? "";
    const turned = `translate(${x + 4} ${labelFoot}) rotate(${step < 18 ? -90 : -60})`;
    return [
      bars,
      shape("circle", { cx: x, cy: pnY, r: 4, class: className }),
      shape("text", { transform: turned, class: className }, shortened(contextOf(view, i), 9)),
    ];
  });

  const some = (shown, all, noun) => (shown < all ? `${shown} of ${number(all)} ${noun}s` : plural(all, noun));
  const title = (y, text) => shape("text", { y, class: "heading" }, text);
  fill("wiring", faint, bold, neurons,
    title(12, some(pns.length, degree.length, "PN")),
    title(area.locate(buttons[0]).y - 6, some(buttons.length, n, "KC")));
}

function drawLabels(view, kc) {
  const { a, b } = view;
  const row = (tag, className, cells) => make("tr", className, cells.map((cell) => make(tag, "", cell)));
  let inputs = inputsOf(view, kc);
  if (inputs.length > FEW_INPUTS) inputs = highestFirst(inputs, ({ i }) => loudness(view, i));
  const rows = inputs.map(({ i, change }) => {
    const heard = [a, b].map(({ x }) => (change === "cut" ? "cut" : firing(x[i])));
    return row("td", change, [quoted(contextOf(view, i)), ...heard]);
  });
  fill("labels",
    make("thead", "", row("th", "", [`KC ${kc} hears`, named(a), named(b)])),
    make("tbody", "", rows),
    make("tfoot", "", row("td", "", ["Sum", firing(a.y[kc]), firing(b.y[kc])])));
}
