// Comforts for reading. Without them, every link still leads to its place on the page.
// This is no module, so that it also works in a page that is opened from the disk.

const targetOf = (link) => document.getElementById(link.getAttribute("href").slice(1));

// A symbol or a reading shows its meaning on the spot, so that the reader keeps their place.

const EXPLAINED = '[href^="#s-"], a.reading';
const tip = document.body.appendChild(document.createElement("div"));
Object.assign(tip, { className: "tip", role: "status", hidden: true });
let pending;

function explain(link) {
  tip.replaceChildren(...targetOf(link).cloneNode(true).children);
  tip.style.left = 0;
  tip.hidden = false;
  const { left, top, bottom } = link.getBoundingClientRect();
  const fitsBelow = bottom + tip.offsetHeight + 70 < innerHeight || top < tip.offsetHeight;
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${Math.max(8, Math.min(left - 12, furthest))}px`;
  tip.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6)}px`;
}

function showTip(link, delay) {
  clearTimeout(pending);
  pending = setTimeout(() => (link ? explain(link) : (tip.hidden = true)), delay);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(EXPLAINED);
  if (link) event.preventDefault();
  showTip(link, 0);
});
document.addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType !== "mouse") return;
  if (tip.contains(target)) clearTimeout(pending);
  else showTip(target.closest(EXPLAINED), 250);
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") showTip(null, 0);
  if (key === "Enter" && target.matches("math [href]")) showTip(target, 0);
});
for (const symbol of document.querySelectorAll("math [href]")) symbol.setAttribute("tabindex", 0);

// The contents show where the reader is.

const contents = [...document.querySelectorAll(".contents a")];

function markPlace() {
  const passed = (link) => targetOf(link).getBoundingClientRect().top < 100;
  const current = contents.findLast(passed);
  for (const link of contents) {
    link.ariaCurrent = link === current ? "location" : null;
    link.parentElement.classList.toggle("here", link.parentElement.contains(current ?? null));
  }
}
addEventListener("scroll", markPlace, { passive: true });
markPlace();
