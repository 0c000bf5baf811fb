// "Measure my edit": the form, and the table that grows as each seed's results arrive.

import { element, speaker } from "./dom.js";
import { begin, report, stop } from "./python.js";

const form = document.getElementById("measure");
const say = speaker(form);
const result = form.querySelector(".result");

// `edits` gives the reader's edits as they are now.
export function offerMeasuring(cards, edits) {
  form.hidden = false;
  form.stop.addEventListener("click", stop);
  form.addEventListener("input", () => form.classList.add("stale"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    measure(edits());
  });
  form.rule.addEventListener("change", () => {
    const { entry, code } = form.rule.selectedOptions[0].dataset;
    cards.find((card) => card.name === entry).startFrom(code);
    const [, about = ""] = code.replaceAll("\n", " ").split('"""');
    say(`${form.rule.value} is now your edit of ${entry}, and the bar below leads to it.\n${about}`);
    form.rule.value = "";
  });
}

async function measure(edits) {
  form.scrollIntoView();
  if (form.start.disabled) return; // it is under way
  const settings = { flatten: form.flatten.value };
  for (const box of form.querySelectorAll("[type=number]")) settings[box.name] = box.valueAsNumber;
  const word = form.word.value;
  [form.start.disabled, form.stop.disabled] = [true, false];
  form.classList.remove("stale");
  result.replaceChildren();
  try {
    const ask = await begin(say);
    await ask("unpack", "trial.zip");
    for (let seeds = 1, answer; !answer?.isDone; seeds += 1) {
      say(`Growing the flies of seed ${seeds - 1}…`);
      answer = await ask("measure", edits, settings, word, seeds);
      result.replaceChildren(shownTable(answer.table), element("p", "remark", answer.notes.join("\n")));
    }
    say("Done.");
  } catch (error) {
    report(error, say);
  }
  [form.start.disabled, form.stop.disabled] = [false, true];
}

function shownTable(rows) {
  const shownRow = (row, down) => row.map((text, across) => element(down && across ? "td" : "th", "", text));
  return element("table", "", ...rows.map((row, down) => element("tr", "", ...shownRow(row, down))));
}
