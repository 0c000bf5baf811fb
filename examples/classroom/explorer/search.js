// The two search fields for the words. The browser itself suggests words from their <datalist>.
"use strict";

let wordsListed = null; // the id of the last text whose words are in the list
const beingEdited = new Set();

// A new text has no chosen words until it has been read.
function drawSearchFields({ steps, chosen }) {
  const { id } = steps.findLast(isText);
  if (wordsListed !== id) fill("words", wordsOf(steps).sort().map((word) => new Option(word)));
  wordsListed = id;
  for (const role of ["a", "b"]) {
    const field = $(`word-${role}`);
    field.dataset.chosen = chosen[role] ?? "…";
    field.disabled = !chosen.a;
    if (!beingEdited.has(field)) field.value = field.dataset.chosen;
  }
}

// Calls search(text) for what the reader enters or picks. Afterwards the field shows the chosen
// word again, so that a failed search leaves no word there that the pictures do not follow.
function onSearch(field, search) {
  const finish = () => {
    beingEdited.delete(field);
    field.value = field.dataset.chosen;
  };
  const submit = () => {
    const query = field.value.trim();
    if (query && query !== field.dataset.chosen) search(query);
    finish();
    if (field === document.activeElement) field.select();
  };
  // The browser suggests only words that match the field, so a click empties it to offer them all.
  field.addEventListener("pointerdown", () => {
    if (field.disabled || beingEdited.has(field)) return;
    beingEdited.add(field);
    field.value = "";
  });
  field.addEventListener("input", (event) => {
    beingEdited.add(field);
    const wasPicked = (event.inputType ?? "insertReplacementText") === "insertReplacementText";
    if (wasPicked) submit();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") finish();
  });
  field.addEventListener("blur", submit);
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
