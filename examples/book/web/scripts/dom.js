// Making elements. Strings become text and never markup, whatever a reader has typed.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A link to an entry of the page.
export function linkTo(name) {
  const link = element("a", "", element("code", "", name));
  link.href = `#${name}`;
  return link;
}
