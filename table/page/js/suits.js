// The four suit shapes, each in a box from -10 to 10. Drawn rather than typed, so no font is needed.

import { svg } from "./dom.js";

const SHAPES = {
  S: "M0-10C3-5.5 9-2.5 9 2.5 9 7 3.5 8 1 4.5 1.2 7.5 2.3 9 4 10H-4C-2.3 9-1.2 7.5-1 4.5-3.5 8-9 7-9 2.5-9-2.5-3-5.5 0-10Z",
  H: "M0 10C-2.5 5.5-9.5 1.5-9.5-4-9.5-10.3-1.6-11 0-4.8 1.6-11 9.5-10.3 9.5-4 9.5 1.5 2.5 5.5 0 10Z",
  D: "M0-10.5Q3.5-4.6 8.2 0 3.5 4.6 0 10.5-3.5 4.6-8.2 0-3.5-4.6 0-10.5Z",
  C: "M-2.3-1.5A4.6 4.6 0 1 1 2.3-1.5 4.6 4.6 0 1 1 .9 4.2C1.1 7.5 2.3 9 4 10H-4C-2.3 9-1.1 7.5-.9 4.2A4.6 4.6 0 1 1-2.3-1.5Z",
};

export const colourOf = (suit) => ("HD".includes(suit) ? "red" : "black");

/** A suit inside a drawing, centred on (x, y). */
export function pip(suit, x, y, scale, upsideDown = false) {
  const transform = `translate(${x} ${y}) scale(${upsideDown ? -scale : scale})`;
  return svg("path", { d: SHAPES[suit], transform, fill: "currentColor" });
}

/** A suit the size of a letter. */
export function suitIcon(suit, name) {
  const meaning = name ? { role: "img", "aria-label": name } : { "aria-hidden": "true" };
  return svg(
    "svg",
    { class: `suit ${colourOf(suit)}`, viewBox: "-11 -11 22 22", ...meaning },
    pip(suit, 0, 0, 1),
  );
}
