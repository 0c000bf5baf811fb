// Asking Python. It runs in a worker, so the page stays alive, and ending the worker stops any
// loop, even one inside a built-in function. Nothing is loaded until the first question.

const FOLDER = document.querySelector("main").dataset.python;
const GRACE = 1500; // how many milliseconds an earlier task gets to finish its last question

export class Stopped extends Error {}

let worker = null;
let question = null; // the one that is being answered
let task = null;

function send(message) {
  const asked = {};
  asked.answer = new Promise((resolve, reject) => Object.assign(asked, { resolve, reject }));
  question = asked;
  worker.postMessage(message);
  return asked.answer;
}

function receive({ value, error, broken }) {
  if (broken) return end(new Error(`Python stopped working (${broken}). Your edits are kept.`));
  const { resolve, reject } = question;
  question = null;
  if (error) reject(new Error(error));
  else resolve(value);
}

function end(reason) {
  worker?.terminate();
  question?.reject(reason);
  worker = question = null;
}

export function stop() {
  task = null;
  if (question) end(new Stopped());
}

// Begin a task, which ends the one before. Returns the function by which the task asks Python.
export async function begin(say) {
  const mine = (task = {});
  const goOn = () => {
    if (task !== mine) throw new Stopped();
  };
  if (question) {
    const patience = new Promise((resume) => setTimeout(resume, GRACE));
    await Promise.race([question.answer.catch(() => {}), patience]);
    goOn();
    if (question) end(new Stopped());
  }
  if (!worker) {
    say("Starting Python in your browser. The first time, that loads about 13 MB…");
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = () => receive({ broken: "it could not be loaded" });
    await send(["start", FOLDER]);
  }
  return async (...message) => {
    goOn();
    const answer = await send(message);
    goOn();
    return answer;
  };
}
