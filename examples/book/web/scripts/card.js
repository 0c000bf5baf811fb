// One entry of the page: its code and examples, their editors, and the reader's stored edits.

import { element } from "./dom.js";
import { Editor } from "./editor.js";

const NOT_A_STEP = "This is not one of the steps that a rule can replace. An edit of it runs here, but cannot be measured or downloaded.";
const OUTDATED = "The module has changed here since you made this edit. Reset shows its new code.";
const NOT_KEPT = "This browser does not let the page store anything, so your edit will be gone after a reload.";

export class Card {
  constructor(article, { onRun, onStop, onChange }) {
    Object.assign(this, { article, onRun, onStop, onChange, name: article.id, isStep: "step" in article.dataset });
    this.work = article.querySelector(".work");
    this.key = `fruitfly edit of ${this.name} in ${new URL(".", location).pathname}`;
    this.originalExamples = [...this.work.querySelectorAll(".example")].map((pre) => pre.dataset.source);
    this.editors = [];
    this.dropped = []; // earlier edits, which can be brought back
    this.stored = null; // what this tab last saw in the browser's storage
    this.work.append(copyOf("openers"));
    this.part("open").addEventListener("click", () => {
      this.open();
      this.editors[0].box.focus();
    });
    this.part("undo").addEventListener("click", () => this.bringBack());
    this.work.addEventListener("input", () => this.changed());
    this.work.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey) && this.editors.length) onRun(this);
    });
  }

  get isEdited() {
    return this.editors.some((editor) => editor.isEdited);
  }

  // The reader's code, or undefined if it is the module's.
  get edit() {
    return this.code?.isEdited ? this.code.text : undefined;
  }

  get examples() {
    const editors = this.editors.filter((editor) => editor !== this.code);
    return editors.length ? editors.map((editor) => editor.text) : this.originalExamples;
  }

  // All that the reader has typed here, as it is stored. It is null if that is nothing.
  get typed() {
    const texts = this.editors.map((editor) => (editor.isEdited ? editor.text : null));
    const originals = this.editors.map((editor) => editor.original);
    return this.isEdited ? JSON.stringify({ texts, originals }) : null;
  }

  set typed(json) {
    const { texts = [], originals = [] } = JSON.parse(json) ?? {};
    this.open();
    this.warning = "";
    this.editors.forEach((editor, number) => {
      editor.text = texts[number] ?? editor.original;
      if (editor.isEdited && originals[number] !== editor.original) this.warning = OUTDATED;
    });
  }

  // A run may still write to a panel that has just been closed.
  part(name) {
    return this.work.querySelector(`.${name}`) ?? this.panel.querySelector(`.${name}`);
  }

  open() {
    if (this.editors.length) return;
    const code = this.work.querySelector("[data-editable]");
    this.code = code && new Editor(code, code.textContent.trimEnd(), `The code of ${this.name}`);
    if (!this.originalExamples.length) this.part("openers").before((this.blank = element("pre", "example")));
    const examples = [...this.work.querySelectorAll(".example")].map((pre) => {
      const editor = new Editor(pre, pre.dataset.source ?? "", `An example of ${this.name}`);
      editor.box.placeholder = "Write a call here, to try it.";
      return editor;
    });
    this.editors = [this.code, ...examples].filter(Boolean);
    this.part("openers").before(copyOf("controls"));
    this.panel = this.part("panel");
    this.part("run").addEventListener("click", () => this.onRun(this));
    this.part("stop").addEventListener("click", this.onStop);
    this.part("reset").addEventListener("click", () => {
      this.reset();
      this.part("open").focus();
    });
    this.refresh();
  }

  // Go back to the module's own code and example.
  reset() {
    if (!this.editors.length) return;
    if (this.isRunning) this.onStop();
    this.setAside();
    for (const editor of this.editors) editor.close();
    this.editors = [];
    this.code = null;
    this.warning = "";
    this.blank?.remove();
    this.panel.remove();
    this.changed();
  }

  // Put other code in place of the reader's.
  startFrom(code) {
    this.open();
    if (this.edit !== code) this.setAside();
    this.code.text = code;
    this.changed();
  }

  setAside() {
    if (this.isEdited) this.dropped.push(this.typed);
  }

  // The edit that gives way joins the back of the queue, so that each can be reached in turn.
  bringBack() {
    if (this.isEdited) this.dropped.unshift(this.typed);
    this.typed = this.dropped.pop();
    this.changed();
    this.editors[0].box.focus();
  }

  changed() {
    this.store();
    this.refresh();
    this.onChange();
  }

  refresh() {
    const isOpen = this.editors.length > 0;
    this.part("open").hidden = isOpen;
    this.part("undo").hidden = !this.dropped.length;
    if (!isOpen) return;
    this.part("remark").textContent = [this.code && !this.isStep && NOT_A_STEP, this.warning].filter(Boolean).join(" ");
    this.part("reset").textContent = this.isEdited ? "Reset" : "Close";
  }

  store() {
    if (this.typed === this.stored) return;
    try {
      if (this.isEdited) localStorage.setItem(this.key, this.typed);
      else localStorage.removeItem(this.key);
      this.stored = this.typed;
    } catch {
      this.warning = this.isEdited ? NOT_KEPT : "";
    }
  }

  // Show what an earlier visit or another tab has stored. So no tab types over a newer edit.
  catchUp() {
    let newest;
    try {
      newest = localStorage.getItem(this.key);
    } catch {
      return; // store() says so, once there is something to lose
    }
    if (newest === this.stored) return;
    if (newest === null || this.warning === NOT_KEPT) this.setAside();
    this.typed = this.stored = newest;
    this.refresh();
    this.onChange();
  }
}

function copyOf(template) {
  return document.getElementById(template).content.cloneNode(true);
}
