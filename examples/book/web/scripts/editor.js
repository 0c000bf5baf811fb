// A box of code that can be edited in place. Lines as in the module keep their colours, and
// changed ones are marked. The browser's own text box does the typing, selecting and undoing.

import { element } from "./dom.js";

export class Editor {
  // `shown` is the <pre> that it stands in for, and `original` the text to start from.
  constructor(shown, original, label) {
    this.shown = shown;
    this.original = original;
    this.coloured = new Map([...shown.children].map(colouredLine));
    this.copy = element("pre", "");
    this.copy.ariaHidden = "true";
    this.box = element("textarea", "");
    Object.assign(this.box, { ariaLabel: label, spellcheck: false, autocapitalize: "off", rows: 1 });
    this.box.setAttribute("autocorrect", "off");
    this.box.addEventListener("input", () => this.paint());
    this.box.addEventListener("keydown", (event) => this.onKey(event));
    this.element = element("div", "editor", this.copy, this.box);
    this.text = original;
    shown.replaceWith(this.element);
  }

  get text() {
    return this.box.value;
  }

  set text(text) {
    this.box.value = text;
    this.paint();
  }

  get isEdited() {
    return this.text.trimEnd() !== this.original;
  }

  close() {
    this.element.replaceWith(this.shown);
  }

  paint() {
    const lines = this.text.split("\n").map((line) => {
      const known = this.coloured.get(line)?.cloneNode(true);
      return known ?? element("span", line.trim() ? "edited" : "", line, "\n");
    });
    this.copy.replaceChildren(...lines);
  }

  onKey(event) {
    const mayLeave = this.lastKey === "Escape";
    if (event.key !== "Shift") this.lastKey = event.key;
    if (event.ctrlKey || event.metaKey || event.isComposing) return;
    if (event.key === "Enter") this.newLine();
    else if (event.key === "Tab" && !mayLeave) this.indent(event.shiftKey);
    else return;
    event.preventDefault();
  }

  newLine() {
    const line = this.text.slice(0, this.box.selectionStart).split("\n").at(-1);
    type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? "    " : ""}`);
  }

  // Move each line that the selection touches by four spaces.
  indent(outwards) {
    const { selectionStart: start, selectionEnd: end } = this.box;
    const first = this.text.slice(0, start).lastIndexOf("\n") + 1;
    const last = `${this.text}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = this.text.slice(first, last);
    const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, "    ");
    if (moved === lines) return;
    this.box.setSelectionRange(first, last);
    type(moved);
    const newEnd = Math.max(first, end + moved.length - lines.length);
    this.box.setSelectionRange(start === end ? newEnd : first, newEnd);
  }
}

// Only this command changes a text box in a way that Ctrl+Z can take back.
function type(text) {
  document.execCommand("insertText", false, text);
}

// A line of the page by its text, without its prompt and its links.
function colouredLine(line) {
  const copy = element("span", "", ...line.cloneNode(true).childNodes);
  copy.querySelector(".p")?.remove();
  for (const link of copy.querySelectorAll("a")) link.replaceWith(link.textContent);
  return [copy.textContent.slice(0, -1), copy];
}
