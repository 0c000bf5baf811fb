// The state in the page's address, as in ?a=piano&b=violin&n=340&life=feedback.
// A web server sees the address, so no word of the reader's own text is ever put there.
"use strict";

const SETTINGS = ["window", "f", "n", "c", "h", "t"];
const LINK_PARTS = ["text", "fly", "a", "b", ...SETTINGS, "life", "kc"];
const LONGEST_LINKED_LIFE = 100; // steps

const isOwnText = (step) => isText(step) && step !== sampleStep && step.text !== SAMPLE_BOXES.more;
const fitsInLink = (steps) => steps[0] === sampleStep && !steps.some(isOwnText);

// What differs from the page as it opens, as a list of [name, value].
function linkParts({ steps, settings, chosen, kc }) {
  if (!fitsInLink(steps)) return [["text", "own"]];
  const usual = { ...SAMPLE.chosen, ...settingsFor(wordsOf(steps), settings.tuned), fly: "paper", life: "", kc: null };
  const life = steps.slice(1).map((step) => (isText(step) ? "more" : "feedback")).join("-");
  const now = { ...chosen, ...settings, fly: settings.tuned ? "tuned" : "paper", life, kc };
  return LINK_PARTS.filter((name) => now[name] !== usual[name]).map((name) => [name, now[name]]);
}

let addressTimer = null;

// Browsers limit how often a page may change its address, so this waits for a quiet moment.
function writeAddress(state) {
  clearTimeout(addressTimer);
  if (location.protocol === "blob:") return; // as in Jupyter's viewer, where it cannot change
  addressTimer = setTimeout(() => {
    const address = new URL(location);
    for (const name of LINK_PARTS) address.searchParams.delete(name);
    for (const [name, value] of linkParts(state)) address.searchParams.set(name, value);
    history.replaceState(null, "", address);
  }, 200);
}

// The parts of the address that are ours. A mail program may have added others.
const linkInAddress = () => new Map([...new URLSearchParams(location.search)].filter(([name]) => LINK_PARTS.includes(name)));

// Every value that a setting's control offers.
function valuesOf(name, words) {
  if (name === "f") return [...$("f").options].map((option) => option.value);
  const [min, max, step] = [$(name).min, sizeFor(words).most[name] ?? $(name).max, $(name).step || 1].map(Number);
  return upTo((max - min) / step + 1).map((k) => min + k * step);
}

// A link can ask for whatever the controls can set. `ignored` lists the parts that ask for more.
function readLink(link) {
  const ignored = [];
  const ignore = (name) => ignored.push(`${name}=${link.get(name)}`);
  const oneOf = (name, values, usual) => {
    const value = values.find((value) => String(value) === link.get(name));
    if (link.has(name) && value === undefined) ignore(name);
    return value ?? usual;
  };

  const steps = [sampleStep];
  const life = link.get("life")?.split("-") ?? [];
  if (life.length > LONGEST_LINKED_LIFE || life.some((step) => step !== "more" && step !== "feedback")) ignore("life");
  else for (const step of life) steps.push(step === "more" ? moreStep(steps, SAMPLE_BOXES.more) : FEEDBACK);

  const words = wordsOf(steps);
  const settings = settingsFor(words, oneOf("fly", ["paper", "tuned"], "paper") === "tuned");
  for (const name of SETTINGS) settings[name] = oneOf(name, valuesOf(name, words), settings[name]);
  const chosen = { a: oneOf("a", words, SAMPLE.chosen.a), b: oneOf("b", words, SAMPLE.chosen.b) };
  const kc = oneOf("kc", upTo(settings.n), null);
  return { state: { steps, settings, chosen, kc }, ignored };
}
