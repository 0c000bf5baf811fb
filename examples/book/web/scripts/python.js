// Asking Python. It runs in a worker, so the page stays alive, and ending the worker stops any
// loop, even one inside a built-in function. Nothing is loaded until the first question.

const FOLDER = document.querySelector("main").dataset.python;
const GRACE = 1500; // how many milliseconds an earlier task gets to finish its last question
const PATIENCE = 60_000; // and how many a download may stand still

class Stopped extends Error {}

let worker = null;
let question = null; // the one that is being answered
let task = null;
let deadline; // for the next sign of life from a download

function send(message, say) {
  const asked = { say };
  asked.answer = new Promise((resolve, reject) => Object.assign(asked, { resolve, reject }));
  question = asked;
  worker.postMessage(message);
  return asked.answer;
}

function receive({ value, error, broken, missing, bytes }) {
  clearTimeout(deadline);
  if (broken) return end(new Error(`Python stopped working (${broken}). Your edits are kept.`));
  if (missing) return end(new Error(`The download failed (${missing}). Check your connection, and try again. Your edits are kept.`));
  if (bytes !== undefined) return showDownload(bytes);
  const { resolve, reject } = question;
  question = null;
  if (error) reject(new Error(error));
  else resolve(value);
}

function showDownload(bytes) {
  question.say(`Loading Python and its files into your browser: ${(bytes / 1e6).toFixed(0)} MB of about 15…`);
  deadline = setTimeout(receive, PATIENCE, { missing: "nothing has arrived for a minute" });
}

function end(reason) {
  clearTimeout(deadline);
  worker?.terminate();
  question?.reject(reason);
  worker = question = null;
}

export function stop() {
  task = null;
  if (question) end(new Stopped());
}

export function report(error, say) {
  if (error instanceof Stopped) say("Stopped. Your edits are still here.");
  else say(error.message, true);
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
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = () => receive({ missing: "worker.js" });
    const started = send(["start", FOLDER], say);
    showDownload(0);
    await started;
  }
  return async (...message) => {
    goOn();
    const answer = await send(message, say);
    goOn();
    return answer;
  };
}
