// What the labs add to JupyterLite: no work is lost, and the student is told what went wrong.
// A message has at most 140 characters, since Jupyter hides the rest.

const SAVE_AFTER = 2000; // milliseconds
const PATIENCE = 30; // seconds for Python to start
const NO_WORKER = "The labs cannot run without a service worker. Reload the page, at an https address and in a window that is not private.";
const NO_PYTHON = "Python has not started yet. If this lasts, its download has failed: check your connection, and reload. Your work is saved.";
const NO_INTERRUPT = "In a browser, Interrupt cannot stop the cell that is running. Choose Kernel → Restart Kernel, and run your cells again.";

let app;
const opened = new WeakSet(); // Jupyter's contexts: one for each open file, however many views it has

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const onCommand = (name, action) => app.commands.commandExecuted.connect((_, { id, result }) => id === name && action(result));
const tell = (message) => app.commands.execute("apputils:notify", { message, type: "warning", options: { autoClose: false } });

// Jupyter's own autosave starts a save while a slow one is running, and takes that for someone else's.
async function keepSaving(context) {
  const save = context.save.bind(context);
  let lastSave = Promise.resolve();
  context.save = () => (lastSave = lastSave.then(save, save));
  while (!context.isDisposed) {
    if (context.model.dirty) await context.save().catch(console.warn); // Jupyter shows the error
    await sleep(SAVE_AFTER);
  }
}

// Says whether this tab is the only one with the file. It holds the lock until the file is closed or renamed.
async function claim(context) {
  if (!navigator.locks) return true;
  const ended = new Promise((release) => {
    context.disposed.connect(release);
    context.pathChanged.connect(release);
  });
  return new Promise((answer) => navigator.locks.request(new URL(context.path, location), { ifAvailable: true }, (lock) => {
    answer(lock !== null);
    return ended;
  }));
}

// When its download fails, Pyodide may never answer.
async function watchPython(session) {
  const isStarting = () => !session.isDisposed && !session.hasNoKernel && !["idle", "busy"].includes(session.kernelDisplayStatus);
  for (let waited = 0; !session.isDisposed; waited = isStarting() ? waited + 1 : 0) {
    await sleep(1000);
    if (waited < PATIENCE) continue;
    const id = await tell(NO_PYTHON);
    while (isStarting()) await sleep(1000);
    app.commands.execute("apputils:dismiss-notification", { id });
  }
}

// Two tabs would each save their own version of a file, so only the first may have it open.
async function lookAfter(view, context) {
  if (opened.has(context)) return;
  opened.add(context);
  const [isOurs] = await Promise.all([claim(context), view.revealed, app.restored]);
  if (!isOurs) {
    view.dispose();
    return tell(`${context.path} is already open. Go on in the browser tab that has it, or close it there first.`);
  }
  context.pathChanged.connect(() => claim(context));
  keepSaving(context);
  watchPython(context.sessionContext);
}

async function extend(jupyter) {
  app = jupyter;
  const createNew = (view, context) => void lookAfter(view, context);
  for (const kind of ["Notebook", "Editor"]) app.docRegistry.addWidgetExtension(kind, { createNew });
  onCommand("notebook:interrupt-kernel", () => tell(NO_INTERRUPT));
  const listOfFiles = new Promise((shown) => onCommand("docmanager:show-in-file-browser", shown));
  if (innerWidth < 1000) listOfFiles.then(() => app.shell.collapseLeft()); // it leaves the tasks no room
  await app.restored;
  await sleep(5000); // on a first visit, the worker is still being installed
  if (!navigator.serviceWorker?.controller) tell(NO_WORKER);
}

Object.defineProperty(window, "jupyterapp", { set: extend, get: () => app }); // set before Jupyter starts
