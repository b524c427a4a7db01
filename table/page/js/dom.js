// Building elements. Text only ever becomes a text node, so a name can never turn into markup.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "class") element.classList.add(...value.split(" ").filter(Boolean));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null);
}

/** `h("p.note", {id: "x"}, "text")`: a tag with classes, optional attributes, then children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(element, attributes, rest);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** Replace an element's children. Focus returns to the element with the same `data-key`, if any. */
export function show(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Wrap a handler so that it ignores calls made while an earlier one is still at work. */
export function oneAtATime(handler) {
  return async (event) => {
    const element = event.currentTarget;
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    try {
      await handler(event);
    } finally {
      element.removeAttribute("aria-busy");
    }
  };
}

export function button(selector, label, action, attributes = {}) {
  return h(`button${selector}`, { type: "button", onclick: oneAtATime(action), ...attributes }, label);
}
