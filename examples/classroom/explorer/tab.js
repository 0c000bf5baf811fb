// The state and all that Undo can return to, in the tab's session storage. That outlasts Back, a
// reload and a link, but not the tab. A moment is { state, boxes }, and the last one is the present.
"use strict";

const STORAGE_KEY = "fruitfly-explorer-moments";

// Keeps as much as the browser has room for, and says whether that includes the present fly.
function keepInTab(past, state) {
  const moments = [...past, { state, boxes: boxes() }];
  for (let howMany = moments.length; howMany > 0; howMany = Math.floor(howMany / 2))
    if (store({ moments: moments.slice(-howMany) })) return true;
  if (store({ moments: [{ state }] })) return true;
  store({ lost: state.steps.filter(isOwnText).map(({ name }) => name) });
  return false;
}

// Many moments share a text, so each is stored once, and they hold its number.
// `address` tells a reload, which comes back to it, from a link that was opened in this tab.
function store(record) {
  const texts = [];
  const shorten = (key, value) => {
    if (key === "steps") return value.map(({ id, name, text }) => ({ id, name, text }));
    if (key !== "text" || value === undefined) return value;
    if (!texts.includes(value)) texts.push(value);
    return texts.indexOf(value);
  };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...record, address: location.search, texts }, shorten));
    return true;
  } catch {
    return false; // it is too large, or the browser forbids storage
  }
}

// { address, moments }, or { address, lost } with the texts' names, or {}.
function keptInTab() {
  let record;
  try {
    record = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
  const stepWithId = new Map([[FEEDBACK.id, FEEDBACK]]); // so that a text is tokenised only once
  for (const { state, boxes } of record.moments ?? []) {
    if (boxes) boxes.first.text = record.texts[boxes.first.text];
    for (const [k, { id, name, text }] of state.steps.entries()) {
      const source = { name, text: record.texts[text] };
      if (!stepWithId.has(id)) stepWithId.set(id, k ? moreStep(state.steps.slice(0, k), source.text) : firstStep(source));
      state.steps[k] = stepWithId.get(id);
    }
  }
  return record;
}
