// Running the reader's edits, and the bar that lists them and downloads them.

import { Card } from "./card.js";
import { element, linkTo, speaker } from "./dom.js";
import { offerMeasuring } from "./measuring.js";
import { begin, report, stop } from "./python.js";
import { differs, shownCalls, shownElsewhere } from "./results.js";

const bar = document.getElementById("your-edits");
const inBar = (name) => bar.querySelector(`.${name}`);
const form = document.getElementById("measure");
const sayInBar = speaker(bar);
const cards = [...document.querySelectorAll(".card:has([data-editable], .example)")].map(
  (article) => new Card(article, { onRun: run, onStop: stop, onChange: changed }),
);

function edits() {
  const edited = cards.filter((card) => card.edit !== undefined);
  return Object.fromEntries(edited.map((card) => [card.name, card.edit]));
}

function catchUp() {
  for (const card of cards) card.catchUp();
}

// Running

async function run(card) {
  if (card.isRunning && !card.isLookingElsewhere) return;
  const thisRun = (card.latestRun = {});
  const current = edits();
  const examples = card.examples;
  const hasEdits = Object.keys(current).length > 0;
  const say = (text, isError) => card.latestRun === thisRun && speaker(card.panel)(text, isError);
  showProgress(card, "running");
  card.article.classList.remove("stale");
  card.part("result").replaceChildren();
  card.part("elsewhere").replaceChildren();
  try {
    const ask = await begin(say);
    say("Running…");
    const calls = await ask("compare", current, examples);
    if (calls.length) card.part("result").append(shownCalls(calls, hasEdits));
    if (hasEdits) {
      showProgress(card, "elsewhere");
      say(await lookElsewhere(card, current, ask, say));
    } else {
      say(calls.length ? "That is the module as it is. Change its code, and run it again." : "There is no call to run.");
    }
  } catch (error) {
    report(error, say);
  }
  if (card.latestRun === thisRun) showProgress(card, "done");
}

// An edit may change what other steps give, so try every other example too.
async function lookElsewhere(card, current, ask, say) {
  const others = cards.filter((other) => other !== card && other.originalExamples.length);
  let changes = 0;
  for (const other of others) {
    say(`Trying the other examples with your edits: ${other.name}…`);
    const calls = await ask("compare", current, other.originalExamples);
    if (calls.some(differs)) {
      card.part("elsewhere").append(shownElsewhere(other.name, calls));
      changes += 1;
    }
  }
  return `Your edits change ${changes || "none"} of the module’s ${others.length} other examples.`;
}

function showProgress(card, stage) {
  const hadFocus = card.panel.contains(document.activeElement);
  card.isRunning = stage !== "done";
  card.isLookingElsewhere = stage === "elsewhere";
  card.part("run").disabled = stage === "running";
  card.part("stop").disabled = !card.isRunning; // were it hidden, Reset would slide into its place
  card.article.ariaBusy = card.isRunning ? "true" : null;
  if (hadFocus) card.part(stage === "running" ? "stop" : "run").focus({ preventScroll: true });
}

// The bar

function changed() {
  for (const card of cards) card.article.classList.add("stale");
  form.classList.add("stale");
  sayInBar("");
  drawBar();
}

function drawBar() {
  const edited = cards.filter((card) => card.isEdited);
  const links = edited.flatMap((card, number) => {
    return [number ? ", " : "", linkTo(card.name), card.edit === undefined ? " (its example)" : ""];
  });
  inBar("list").replaceChildren(element("b", "", "Your edits, kept in this browser: "), ...links);
  inBar("download").hidden = inBar("measure").hidden = !edited.some((card) => card.isStep && card.edit !== undefined);
  bar.hidden = !edited.length;
}

async function download() {
  const { name } = inBar("download").dataset;
  inBar("download").disabled = true;
  try {
    const ask = await begin(sayInBar);
    const [text, warnings] = await ask("download", edits());
    const link = element("a", "");
    link.href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
    link.download = name;
    link.click();
    const use = `Try it on a text: fruitfly novel.txt --adapt 2 --rules ${name} --similar whale`;
    sayInBar([...warnings, use].join("\n"), warnings.length > 0);
  } catch (error) {
    report(error, sayInBar);
  }
  inBar("download").disabled = false;
}

inBar("download").addEventListener("click", download);
inBar("measure").addEventListener("click", () => form.requestSubmit());
inBar("reset").addEventListener("click", () => {
  if (confirm("Throw away all your edits?")) cards.forEach((card) => card.reset());
});
addEventListener("storage", catchUp);
addEventListener("pageshow", catchUp); // a page that Back returns to has missed those events
catchUp();
offerMeasuring(cards, edits);
document.getElementById("can-run").hidden = false;
document.getElementById("cannot-run").hidden = true;
