// The explorer's controls. The page is drawn from one state, { steps, settings, chosen, kc },
// which is never changed in place: a control makes a new state, and Undo goes back to the one before.
"use strict";

const LONGEST_TEXT = 10_000_000; // characters, or a file's bytes
const SLICE = 40; // milliseconds of work, before the browser gets a turn

let state = SAMPLE;
const past = []; // for Undo: { state, boxes }, with the boxes' contents only if the change replaced them
let view = null; // what is on the page, from followWords. It gains a `survey` from surveyAllWords.
let before = null; // the view before the last change
let dragged = null; // the slider in hand, whose whole drag is one change
let latestRun = 0;

// --- Changing the state ---

// `news` makes the message about the change from the view that results.
function change(parts, news, newBoxes = null) {
  past.push({ state, boxes: newBoxes && boxes() });
  if (newBoxes) fillBoxes(newBoxes);
  before = view;
  dragged = null;
  show({ ...state, ...parts }, news);
}

function changeSetting(name) {
  const value = name === "f" ? $(name).value : $(name).valueAsNumber;
  const settings = { ...state.settings, [name]: value };
  const news = (result) => settingNews(result, name, past.at(-1).state.settings[name]);
  const kc = name === "n" || name === "c" ? null : state.kc;
  if (dragged === name) show({ ...state, settings, kc }, news);
  else change({ settings, kc }, news);
  dragged = name;
}

const changeWords = (a, b) => change({ chosen: { a, b }, kc: null }, wordsNews);
const changeKind = (tuned) => change({ settings: settingsFor(wordsOf(state.steps), tuned), kc: null }, kindNews);

function searchFor(role, query) {
  const tokens = tokenize(query);
  const isKnown = tokens.length === 1 && wordsOf(state.steps).includes(tokens[0]);
  if (!isKnown) return refuse(whyUnknown(query, state.steps));
  const { a, b } = { ...state.chosen, [role]: tokens[0] };
  changeWords(a, b);
}

function tell(message, className = "") {
  fill("status", message);
  $("status").className = className;
}

const refuse = (message) => tell(message, "refusal");

// Trying to keep the fly is the only way to learn whether the browser has room for its texts.
const textNews = (view) => [readNews(view), keepInTab(past, state) || fitsInLink(view.steps) ? "" : WILL_BE_LOST];

function startWith(source, newBoxes = null) {
  if (source.text.length > LONGEST_TEXT) return refuse(TOO_LONG);
  const step = firstStep(source);
  if (!step.tokens.length) return refuse(NO_WORDS);
  const settings = settingsFor(step.newWords, state.settings.tuned);
  change({ steps: [step], settings, chosen: step === sampleStep ? SAMPLE.chosen : {}, kc: null }, textNews, newBoxes);
}

function readMore() {
  const text = $("more").value;
  if (text.length > LONGEST_TEXT) return refuse(TOO_LONG);
  const step = moreStep(state.steps, text);
  if (!step.tokens.length) return refuse(NO_WORDS);
  change({ steps: [...state.steps, step] }, textNews);
}

async function openFile() {
  const [file] = $("file").files;
  if (!file) return;
  $("file").value = ""; // so that the same file can be opened again
  if (file.size > LONGEST_TEXT) return refuse(TOO_LONG);
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return refuse(`${file.name} cannot be read as plain UTF-8 text. Save it as that, or paste its text.`);
  }
  const first = { name: file.name, text };
  startWith(first, { ...boxes(), first });
}

function reset() {
  change(SAMPLE, () => "The sample and the first settings are back. Undo returns to your fly.", SAMPLE_BOXES);
}

function undo() {
  const earlier = past.pop();
  if (earlier.boxes) fillBoxes(earlier.boxes);
  before = view;
  dragged = null;
  show(earlier.state, () => "The last change is undone.");
}

// --- Showing the state ---

// The three words come first. Their neighbours need every word's hash, and follow when ready.
async function show(next, news, className = "") {
  state = next;
  const run = ++latestRun;
  drawControls();
  document.body.dataset.busy = "words";
  const followed = await inSlices(followWords(state), run);
  if (run !== latestRun) return;
  view = followed;
  state = { ...state, chosen: { a: view.a.word, b: view.b.word } };
  drawControls();
  holdingStill(drawWords);
  tell(news(view), className);
  writeAddress(state);

  document.body.dataset.busy = "all";
  const surveyed = await inSlices(surveyAllWords(view), run);
  if (run !== latestRun) return;
  view.survey = surveyed;
  holdingStill(drawSurvey);
  delete document.body.dataset.busy;
}

// Runs a job, and lets the browser draw and take input between slices. A later run ends it early.
async function inSlices(job, run) {
  let sliceEnds = performance.now() + SLICE;
  while (run === latestRun) {
    const { done, value } = job.next();
    if (done) return value;
    if (performance.now() < sliceEnds) continue;
    fill("doing", `${value.doing}…`);
    $("progress").value = value.done;
    await pause();
    sliceEnds = performance.now() + SLICE;
  }
}

// setTimeout would do, but a tab in the background holds it back for a second each time.
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resume) => (port1.onmessage = resume)).then(() => port1.close());
}

// A sentence above a control may gain a line. The control must not slip from under the finger.
function holdingStill(draw) {
  const control = document.activeElement.closest(".controls");
  const top = control?.getBoundingClientRect().top;
  draw();
  if (top > 0 && top < innerHeight) scrollBy(0, control.getBoundingClientRect().top - top);
}

function drawControls() {
  const { steps, settings } = state;
  const words = wordsOf(steps);
  for (const [name, most] of Object.entries(sizeFor(words).most)) $(name).max = most;
  for (const name of SETTINGS) {
    $(name).value = settings[name];
    $(name).nextElementSibling?.replaceChildren(number(settings[name]));
  }
  $(settings.tuned ? "tuned" : "paper").checked = true;
  $("other-kcs").hidden = settings.n <= CELLS_SHOWN;
  $("undo").disabled = !past.length;
  fill("threshold-says", thresholdSays(settings));
  drawSearchFields(state);
}

function drawWords() {
  drawScore("score-pair", view, before, "b", [make("small", "narrow-only", "similarity, 0 to 1"), make("small", "wide-only rank")]);
  drawScore("score-yardstick", view, before, "yardstick", make("small", "", "yardstick"));
  for (const draw of [drawOverview, drawPassages, drawCounts, drawRaces, drawPns, drawLife]) draw(view);
  const sentences = {
    "has-read": hasRead, "overview-says": overviewSays, "count-says": countSays,
    "flatten-says": flattenSays, "compete-says": competeSays, overlap: overlapSays,
    "grow-says": growSays, "life-says": lifeSays,
  };
  for (const [id, sentence] of Object.entries(sentences)) fill(id, sentence(view));
  fill("advice", advice(view, before));
  drawKc();
}

const kcInStep3 = () => state.kc ?? view.b.shared[0] ?? view.a.winners[0] ?? 0;

function drawKc() {
  for (const draw of [drawKcs, drawLabels, drawWiring]) draw(view, kcInStep3());
  fill("wire-says", wireSays(view, kcInStep3()));
  drawCellMap(view, state.kc);
}

function chooseKc(j) {
  state = { ...state, kc: Math.max(0, Math.min(j, view.settings.n - 1)) };
  drawKc();
  writeAddress(state);
}

// A click on a KC in another picture brings the reader to step 3.
function goToKc(j) {
  chooseKc(j);
  tell(kcNews(view, state.kc));
  $("network").closest("figure").scrollIntoView();
  const button = $("kcs").querySelector(`[data-kc="${state.kc}"]`);
  button.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest" }); // a phone cannot show the whole figure
}

function drawSurvey() {
  const { survey } = view;
  for (const draw of [drawNearest, drawRanking, drawShares]) draw(view, survey);
  fill("compare-says", compareSays(view, survey));
  fill("feedback-says", feedbackSays(view, survey));
  fill("advice", advice(view, before));
}

function markCurrentStep() {
  const links = [...document.querySelectorAll("nav a")];
  const reached = links.findLast((link) => $(link.hash.slice(1)).getBoundingClientRect().top < innerHeight / 2);
  for (const link of links) link.setAttribute("aria-current", link === reached);
}

// --- Listening ---

// The second click of a double click would take a second step before the first had been seen.
function onSingleClick(id, action) {
  $(id).addEventListener("click", (event) => {
    if (event.detail < 2) action(event);
  });
}

// While the fly is busy with a new text, a picture may still offer a word of the old one.
function onWordClick(id, action) {
  onSingleClick(id, (event) => {
    const word = event.target.closest("button")?.dataset.word;
    if (wordsOf(state.steps).includes(word)) action(word);
  });
}

onSingleClick("start", () => startWith(boxes().first));
onSingleClick("read", readMore);
onSingleClick("adapt", () => change({ steps: [...state.steps, FEEDBACK] }, feedbackNews));
onSingleClick("open", () => $("file").click());
onSingleClick("reset", reset);
$("undo").addEventListener("click", undo);
$("file").addEventListener("change", openFile);
for (const id of ["paper", "tuned"]) $(id).addEventListener("change", () => changeKind(id === "tuned"));
for (const name of SETTINGS) {
  $(name).addEventListener("input", () => changeSetting(name));
  $(name).addEventListener("change", () => (dragged = null));
}
for (const role of ["a", "b"]) onSearch($(`word-${role}`), (query) => searchFor(role, query));
onWordClick("nearest", (word) => changeWords(state.chosen.a, word));
onWordClick("ranking", (word) => changeWords(state.chosen.a, word));
onWordClick("pns", (word) => changeWords(word, null));
$("other-kcs").addEventListener("click", () => {
  const next = kcsShown(view.settings.n, kcInStep3()).at(-1) + 1;
  holdingStill(() => chooseKc(next % view.settings.n));
});
$("kcs").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) chooseKc(Number(button.dataset.kc));
});
$("kcs").addEventListener("keydown", (event) => {
  const across = getComputedStyle($("kcs")).gridTemplateColumns.split(" ").length;
  const moves = {
    ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across,
    PageUp: -CELLS_SHOWN, PageDown: CELLS_SHOWN, Home: -Infinity, End: Infinity,
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  chooseKc(Number(event.target.dataset.kc) + moves[event.key]);
});
$("races").addEventListener("keydown", (event) => {
  const sibling = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  if (sibling) event.target[sibling]?.focus();
});
addEventListener("click", (event) => {
  const [numbered, picture] = [".hash button", ".of-kcs"].map((selector) => event.target.closest(selector));
  if (numbered) goToKc(Number(numbered.dataset.kc));
  else if (picture) goToKc(kcUnder(picture, event, view));
});
addEventListener("scroll", markCurrentStep);
let drawnWidth = innerWidth; // a phone changes its height whenever it hides its address bar
addEventListener("resize", () => {
  if (innerWidth === drawnWidth) return;
  drawnWidth = innerWidth;
  if (view) drawWords();
  if (view?.survey) drawSurvey();
});

// --- Leaving and coming back ---

addEventListener("pagehide", () => keepInTab(past, state));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) keepInTab(past, state); // a phone may drop a hidden tab without warning
});
addEventListener("popstate", () => writeAddress(state)); // Back to an earlier step brings its address

// The page opens on the fly that the tab has kept, unless the address is a new link.
function arrive() {
  const link = linkInAddress();
  const { address, moments = [], lost } = keptInTab();
  const left = moments.pop();
  past.push(...moments);
  if (left?.boxes) fillBoxes(left.boxes);
  const hasKeptFly = left && linkParts(left.state).length > 0;
  if (link.size && address !== location.search) {
    if (hasKeptFly) past.push({ state: left.state }); // so that Undo returns to it
    // The pictures above the link's step grow as they are drawn, and push it down.
    return followLink(link).then(() => location.hash && $(location.hash.slice(1))?.scrollIntoView());
  }
  if (lost) return show(SAMPLE, () => lostNews(lost), "refusal");
  if (!hasKeptFly) return show(SAMPLE, () => "Each change shows its effect here.");
  return show(left.state, () => `This is the fly as you left it. ${wayBack()}`);
}

const wayBack = () => (past.length ? "Undo returns to the one before." : "Reset brings back the sample.");

function followLink(link) {
  if (link.has("text")) return show(SAMPLE, () => NO_TEXT_IN_LINK, "refusal");
  const linked = readLink(link);
  if (linked.ignored.length) return show(linked.state, () => ignoredNews(linked.ignored), "refusal");
  return show(linked.state, () => `This is the fly that the link describes. ${wayBack()}`);
}

markCurrentStep();
arrive();
