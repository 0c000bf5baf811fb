// One entry of the page: its code and examples, their editors, and the reader's stored edits.

import { element } from "./dom.js";
import { Editor } from "./editor.js";

const NOT_A_STEP = "This is not one of the steps that a rule can replace. An edit of it runs here, but cannot be downloaded.";
const OUTDATED = "The module has changed here since you made this edit. Reset shows its new code.";
const NOT_KEPT = "This browser does not let the page store anything, so your edit will be gone after a reload.";

export class Card {
  constructor(article, { onRun, onStop, onChange }) {
    Object.assign(this, { article, onRun, onStop, onChange, name: article.id });
    this.work = article.querySelector(".work");
    this.key = `fruitfly edit of ${this.name} in ${new URL(".", location).pathname}`;
    this.originalExamples = [...this.work.querySelectorAll(".example")].map((pre) => pre.dataset.source);
    this.editors = [];
    this.opener = this.work.appendChild(element("button", "open", "Edit and run"));
    this.opener.addEventListener("click", () => {
      this.open();
      this.editors[0].box.focus();
    });
    this.work.addEventListener("input", () => this.changed());
    this.work.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey) && this.editors.length) onRun(this);
    });
    this.restore();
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

  part(name) {
    return this.panel.querySelector(`.${name}`);
  }

  open() {
    const code = this.work.querySelector("[data-editable]");
    this.code = code && new Editor(code, code.textContent.trimEnd(), `The code of ${this.name}`);
    if (!this.originalExamples.length) this.blank = this.work.appendChild(element("pre", "example"));
    const examples = [...this.work.querySelectorAll(".example")].map((pre) => {
      const editor = new Editor(pre, pre.dataset.source ?? "", `An example of ${this.name}`);
      editor.box.placeholder = "Write a call here, to try it.";
      return editor;
    });
    this.editors = [this.code, ...examples].filter(Boolean);
    this.opener.hidden = true;
    this.panel = element("div", "panel", document.getElementById("controls").content.cloneNode(true));
    this.work.append(this.panel);
    this.part("run").addEventListener("click", () => this.onRun(this));
    this.part("stop").addEventListener("click", this.onStop);
    this.part("reset").addEventListener("click", () => {
      this.reset();
      this.opener.focus();
    });
    this.refresh();
  }

  // Go back to the module's own code and example.
  reset() {
    if (!this.editors.length) return;
    if (this.isRunning) this.onStop();
    for (const editor of this.editors) editor.close();
    this.editors = [];
    this.code = null;
    this.warning = "";
    this.blank?.remove();
    this.panel.remove();
    this.opener.hidden = false;
    this.changed();
  }

  changed() {
    this.store();
    this.refresh();
    this.onChange();
  }

  refresh() {
    const isNoRule = this.code && !("step" in this.article.dataset);
    this.part("remark").textContent = [isNoRule && NOT_A_STEP, this.warning].filter(Boolean).join(" ");
    this.part("reset").textContent = this.isEdited ? "Reset" : "Close";
  }

  say(text, isError = false) {
    this.part("message").textContent = text;
    this.part("message").classList.toggle("error", isError);
  }

  // Each entry is stored by itself, so that two tabs do not undo each other's edits.
  store() {
    const texts = this.editors.map((editor) => (editor.isEdited ? editor.text : null));
    const originals = this.editors.map((editor) => editor.original);
    try {
      if (this.isEdited) localStorage.setItem(this.key, JSON.stringify({ texts, originals }));
      else if (this.isStored) localStorage.removeItem(this.key);
      this.isStored = this.isEdited;
    } catch {
      this.warning = this.isEdited ? NOT_KEPT : "";
    }
  }

  restore() {
    let stored;
    try {
      stored = JSON.parse(localStorage.getItem(this.key));
    } catch {
      return; // store() says so, once there is something to lose
    }
    if (!stored) return;
    this.isStored = true;
    this.open();
    this.editors.forEach((editor, number) => {
      if (typeof stored.texts[number] !== "string") return;
      editor.text = stored.texts[number];
      if (stored.originals[number] !== editor.original) this.warning = OUTDATED;
    });
    this.refresh();
  }
}
