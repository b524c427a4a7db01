// The jack, queen and king: one half-figure each, on a card of 100 by 140, to be mirrored about its centre.

import { svg } from "./dom.js";
import { pip } from "./suits.js";

const INK = "#2a2530";
const GOLD = "#e2b13c";
const SKIN = "#f8dcbd";
const WHITE = "#fffdf6";
const ROBES = { S: "#27477d", H: "#c22b35", D: "#d9622b", C: "#24694f" };

const shape = (d, fill) => svg("path", { d, fill });
const dot = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });

const face = () => [
  shape("M42 34h16v8a8 9 0 0 1-16 0Z", SKIN),
  svg("g", { stroke: "none" }, dot(46.6, 39.6, 0.95, INK), dot(53.4, 39.6, 0.95, INK)),
  shape("M50 40.5l-.9 3h1.5", "none"),
];
const shoulders = (robe) => shape("M26 70c0-12 7-16 17-19h14c10 3 17 7 17 19Z", robe);

const FIGURES = {
  K: (robe) => [
    shoulders(robe),
    shape("M43 51l-9 3.5L42 70h16l8-15.5-9-3.5Z", WHITE),
    shape("M42 33c-5 5-2 11-5 15 3 3 7 1 8-1h10c1 2 5 4 8 1-3-4 0-10-5-15Z", "#d9d5cf"),
    face(),
    shape("M42 43c2 3 5 1 8 1.6 3-.6 6 1.4 8-1.6 1 8-4 12-8 15-4-3-9-7-8-15Z", "#d9d5cf"),
    shape("M47.8 47.6h4.4", "none"),
    shape("M40.5 35L38 21l6.5 6L50 18.5l5.5 8.5L62 21l-2.5 14Z", GOLD),
    dot(50, 30.5, 1.8, robe),
  ],
  Q: (robe) => [
    shape("M50 28c-11 0-12 10-12 16s-3 8-2 12h28c1-4-2-6-2-12s-1-16-12-16Z", "#b9772f"),
    shoulders(robe),
    shape("M43 51l-4 1.3C41 60 46 63 50 63s9-3 11-10.7L57 51Z", GOLD),
    shape("M47 48v3h-4c1 5 4 7.5 7 7.5s6-2.5 7-7.5h-4v-3Z", SKIN),
    face(),
    svg("path", { d: "M47.6 46.3q2.4 2.2 4.8 0Z", fill: "#c22b35", stroke: "none" }),
    shape("M41.5 39c0-5 3-7 8.5-7s8.5 2 8.5 7c-3-1-6.5-2.5-8.5-5-2 2.5-5.5 4-8.5 5Z", "#b9772f"),
    shape("M42.5 32l-2-8 5.5 3.5 4-6.5 4 6.5 5.5-3.5-2 8q-7.5-2.5-15 0Z", GOLD),
    [dot(40.5, 23, 1.4, WHITE), dot(50, 20, 1.6, WHITE), dot(59.5, 23, 1.4, WHITE)],
  ],
  J: (robe) => [
    shoulders(robe),
    shape("M34 54.5L55 70h10L41 51.5Z", GOLD),
    shape("M41 33c-3 5-3 10-2 14h22c1-4 1-9-2-14Z", "#5d3a22"),
    shape("M42 49.5l1 7 7-3 7 3 1-7Z", WHITE),
    face(),
    shape("M47.6 46.4q2.4 1.5 4.8 0", "none"),
    shape("M55 28c1-7 7-10 14-9-2 6-6 10-12 11Z", WHITE),
    shape("M40.5 34c-6-4-1-9.5 8-9.5s16 4.5 11 9.5Z", robe),
    shape("M40.5 32.5h19v3h-19Z", GOLD),
  ],
};

export function court(rank, suit) {
  const outline = { stroke: INK, "stroke-width": 0.7, "stroke-linejoin": "round", "stroke-linecap": "round" };
  const half = (transform) => svg("g", { transform, ...outline }, FIGURES[rank](ROBES[suit]));
  return [
    svg("rect", { x: 25, y: 14, width: 50, height: 112, rx: 4, fill: "#f5ecd3", stroke: GOLD }),
    half(),
    half("rotate(180 50 70)"),
    svg("circle", { cx: 50, cy: 70, r: 7.5, fill: WHITE, stroke: GOLD, "stroke-width": 1.4 }),
    pip(suit, 50, 70, 0.48),
  ];
}
