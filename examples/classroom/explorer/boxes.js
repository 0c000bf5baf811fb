// The two boxes of text, and the sample that they hold at first.
"use strict";

const SAMPLE_TEXT = { name: "a short sample", text: $("text").defaultValue };
const SAMPLE_BOXES = { first: SAMPLE_TEXT, more: $("more").defaultValue };

// The sample is about pets and instruments, so each kind is the other's yardstick.
const [PETS, INSTRUMENTS] = [["cat", "dog"], ["piano", "violin"]];
const sampleStep = {
  ...textStep(SAMPLE_TEXT),
  unrelated: new Map([["cat", INSTRUMENTS], ["dog", INSTRUMENTS], ["piano", PETS], ["violin", PETS]]),
};

const SAMPLE = {
  steps: [sampleStep],
  settings: settingsFor(sampleStep.newWords, false),
  chosen: { a: "cat", b: "dog" },
  kc: null, // the KC that the reader chose for step 3; null lets the page pick one
};

// The first step of a life. The sample is known as the sample, however it came.
function firstStep(source) {
  const step = textStep(source);
  return step.tokens.join(" ") === sampleStep.tokens.join(" ") ? sampleStep : step;
}

const moreStep = (steps, text) => textStep({ name: "more text", text }, wordsOf(steps));

// A browser takes seconds to lay out a book. So the box stands for such a text without showing it.
const LONGEST_SHOWN = 50_000; // characters
let inBox = { source: SAMPLE_TEXT, shown: SAMPLE_TEXT.text };

function putInBox({ name, text }) {
  const fits = text.length <= LONGEST_SHOWN;
  $("text").value = fits ? text : "";
  $("text").placeholder = fits ? "" : tooLongToShow(name, text);
  inBox = { source: { name, text }, shown: $("text").value };
}

// What the boxes hold: step 8's as { name, text }, and step 7's as a string.
function boxes() {
  const typed = $("text").value;
  const first = typed === inBox.shown ? inBox.source : { name: "your text", text: typed };
  return { first, more: $("more").value };
}

function fillBoxes({ first, more }) {
  putInBox(first);
  $("more").value = more;
}
