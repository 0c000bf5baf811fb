// Making elements. Strings become text and never markup, whatever a reader has typed.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A function that writes in this element's line for messages.
export function speaker(part) {
  const line = part.querySelector(".message");
  return (text, isError = false) => {
    line.textContent = text;
    line.classList.toggle("error", isError);
  };
}

// A link to an entry of the page.
export function linkTo(name) {
  const link = element("a", "", element("code", "", name));
  link.href = `#${name}`;
  return link;
}
