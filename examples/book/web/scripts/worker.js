// Python, in a thread of its own. It answers one question at a time, in JSON.

const ANSWER = `
import json
from examples.book.editing import EditError, compare
from examples.book.rule_file import checked_rule_file

def answer(question):
    name, *arguments = json.loads(question)
    function = {"compare": compare, "download": checked_rule_file}[name]
    try:
        return json.dumps({"value": function(*arguments)})
    except EditError as error:
        return json.dumps({"error": str(error)})

answer
`;

async function start(folder) {
  const { loadPyodide } = await import(`../${folder}/pyodide.mjs`);
  const [pyodide, ours] = await Promise.all([loadPyodide(), fetch("code.zip")]);
  pyodide.unpackArchive(await ours.arrayBuffer(), "zip");
  return pyodide.runPython(ANSWER);
}

let answer;
onmessage = async ({ data: [name, ...values] }) => {
  try {
    if (name === "start") answer = await start(...values);
    postMessage(name === "start" ? {} : JSON.parse(answer(JSON.stringify([name, ...values]))));
  } catch (error) {
    postMessage({ broken: String(error).trim().split("\n").at(-1) });
  }
};
