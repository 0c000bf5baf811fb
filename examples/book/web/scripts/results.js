// What Python answered, as it would look at its prompt.

import { element, linkTo } from "./dom.js";

export const differs = (call) => call.before !== call.after;

function answer(kind, text, failed) {
  const output = element("pre", failed ? "failed" : "", text || "(nothing)");
  return element("div", `answer ${kind}`, element("span", "", kind), output);
}

function shownCall(call, hasEdits) {
  const lines = call.source.split("\n").flatMap((line, number) => {
    return [element("span", "p", number ? "... " : ">>> "), `${line}\n`];
  });
  const source = element("pre", "", ...lines);
  if (differs(call)) {
    return [source, answer("before", call.before), answer("after", call.after, call.failed)];
  }
  return call.after ? [source, answer(hasEdits ? "same" : "gives", call.after, call.failed)] : [source];
}

export function shownCalls(calls, hasEdits) {
  return element("div", "calls", ...calls.flatMap((call) => shownCall(call, hasEdits)));
}

// Another entry's example, folded away under its name.
export function shownElsewhere(name, calls) {
  const title = name === "fruitfly" ? "The opening example" : `The example of ${name}`;
  const summary = element("summary", "", `${title} changes too`);
  return element("details", "", summary, shownCalls(calls, true), element("p", "", "Go to ", linkTo(name)));
}
