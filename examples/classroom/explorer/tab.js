// The state in the tab's session storage, which outlasts Back and a reload but not the tab.
"use strict";

const STORAGE_KEY = "fruitfly-explorer";

// Keeps as much as the browser has room for, and says whether that includes the fly.
// `address` tells a reload, which comes back to it, from a link that was opened in this tab.
function keepInTab({ steps, settings, chosen, kc }) {
  const address = location.search;
  const sources = steps.map((step) => (isText(step) ? { name: step.name, text: step.text } : step));
  const fly = { address, steps: sources, settings, chosen, kc };
  if (store({ ...fly, boxes: boxes() }) || store(fly)) return true;
  store({ address, lost: steps.filter(isOwnText).map(({ name }) => name) });
  return false;
}

function store(record) {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(record));
    return true;
  } catch {
    return false; // it is too large, or the browser forbids storage
  }
}

// { address, state, boxes }, or { address, lost } with the texts' names, or null.
function keptInTab() {
  let record;
  try {
    record = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
  if (!record?.steps) return record;
  const steps = [];
  for (const step of record.steps) {
    if (!isText(step)) steps.push(FEEDBACK);
    else steps.push(steps.length ? moreStep(steps, step.text) : firstStep(step));
  }
  const { address, settings, chosen, kc, boxes = { ...SAMPLE_BOXES, first: steps[0] } } = record;
  return { address, state: { steps, settings, chosen, kc }, boxes };
}
