// Python, in a thread of its own. It answers one question at a time, in JSON.

const ANSWER = `
import json, sys
sys.dont_write_bytecode = False  # each run loads fruitfly.py afresh
from examples.book.editing import EditError, compare, download
from examples.book.measuring import measure

def answer(question):
    name, *arguments = json.loads(question)
    try:
        return json.dumps({"value": globals()[name](*arguments)})
    except EditError as error:
        return json.dumps({"error": str(error)})

answer
`;

// Pyodide waits for ever if a download fails. So its files come through here, and the page is told.
const plainFetch = fetch;
let bytes = 0;
self.fetch = async (url) => {
  const name = String(url).split("/").at(-1);
  try {
    const response = await plainFetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      transform(piece, onward) {
        postMessage({ bytes: (bytes += piece.length) });
        onward.enqueue(piece);
      },
    });
    const whole = await new Response(response.body.pipeThrough(counter)).blob();
    return new Response(whole, { headers: name.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {} });
  } catch (error) {
    postMessage({ missing: `${name}: ${error.message}` });
    throw error;
  }
};

let pyodide, answer;
const unpacked = new Set();

async function unpack(zip) {
  if (!unpacked.has(zip)) pyodide.unpackArchive(await (await fetch(zip)).arrayBuffer(), "zip");
  unpacked.add(zip);
}

async function start(folder) {
  const { loadPyodide } = await import(`../${folder}/pyodide.mjs`);
  pyodide = await loadPyodide({ stdout() {} });
  await unpack("code.zip");
  answer = pyodide.runPython(ANSWER);
}

onmessage = async ({ data: [name, ...values] }) => {
  try {
    const own = { start, unpack }[name];
    postMessage(own ? { value: await own(...values) } : JSON.parse(answer(JSON.stringify([name, ...values]))));
  } catch (error) {
    const cause = String(error).trim().split("\n").at(-1);
    postMessage(answer ? { broken: cause } : { missing: cause });
  }
};
