// Rule sets: the presets, their options, and the row that stands for them in a brain's input.

import { InputError, quoted } from "./errors.js";
import { BID_STEP, HIGHEST_BID, LOWEST_BID } from "./notation.js";

/**
 * @typedef {object} Rules
 * @property {string} trump_choice
 * @property {boolean} round2_allows_turned_suit
 * @property {number | null} max_bid
 * @property {boolean} sa_ta
 * @property {string} obligations
 * @property {boolean} belote
 * @property {boolean} declarations
 * @property {boolean} roem
 * @property {string} scoring
 * @property {boolean} litige
 * @property {boolean} rounding
 * @property {boolean} belote_cannot_finish
 * @property {string} match "1000 points" or "16 deals"
 */

/** @type {Record<string, string[] | undefined>} A choice's place in its list is its code. */
const CHOICES = {
  trump_choice: ["turned-card", "auction", "forced", "proposed"],
  obligations: ["undertrump", "discard", "amsterdam", "rotterdam"],
  scoring: ["classique", "coinche", "coinche-ffb", "contree-ffb", "contree-colver", "klaverjas"],
};

/** @type {Rules} Its keys are in the order of the columns of the `rules` input. */
const CLASSIQUE = {
  trump_choice: "turned-card",
  round2_allows_turned_suit: true,
  max_bid: null,
  sa_ta: false,
  obligations: "undertrump",
  belote: true,
  declarations: false,
  roem: false,
  scoring: "classique",
  litige: true,
  rounding: false,
  belote_cannot_finish: false,
  match: "1000 points",
};
const ANNONCES = { ...CLASSIQUE, round2_allows_turned_suit: false, declarations: true, litige: false };
const COINCHE = {
  ...ANNONCES,
  trump_choice: "auction",
  max_bid: HIGHEST_BID,
  obligations: "discard",
  scoring: "coinche",
  rounding: true,
  belote_cannot_finish: true,
  match: "2000 points",
};
const CONTREE = {
  ...COINCHE,
  max_bid: 160,
  declarations: false,
  scoring: "contree-ffb",
  belote_cannot_finish: false,
};
const KLAVERJAS = {
  ...ANNONCES,
  trump_choice: "forced",
  obligations: "amsterdam",
  belote: false,
  declarations: false,
  roem: true,
  scoring: "klaverjas",
  match: "16 deals",
};

/** @type {Readonly<Record<string, Rules>>} */
export const PRESETS = Object.freeze({
  classique: CLASSIQUE,
  "classique-annonces": ANNONCES,
  coinche: COINCHE,
  "coinche-sa-ta": { ...COINCHE, sa_ta: true },
  contree: CONTREE,
  "contree-colver": { ...CONTREE, scoring: "contree-colver", rounding: false },
  "klaverjas-amsterdam": KLAVERJAS,
  "klaverjas-rotterdam": { ...KLAVERJAS, obligations: "rotterdam" },
});

const OPTIONS = /** @type {(keyof Rules)[]} */ (Object.keys(CLASSIQUE));
/** The options that change how a deal is played. Rounding and the match options, which follow, do not. */
export const PLAY_OPTIONS = OPTIONS.slice(0, OPTIONS.indexOf("rounding"));

/**
 * @param {string} what
 * @param {unknown} value
 * @param {string[]} known
 */
function oneOf(what, value, known) {
  const text = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (known.includes(text)) return text;
  throw new InputError(`unknown ${what} ${quoted(value)}: choose from ${known.join(", ")}`);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function checked(name, value) {
  const choices = CHOICES[oneOf("rule option", name, OPTIONS)];
  if (choices) return oneOf(name, value, choices);
  if (name === "max_bid") {
    const inRange = typeof value === "number" && value >= LOWEST_BID && value <= HIGHEST_BID;
    if (value === null || (inRange && value % BID_STEP === 0)) return value;
    throw new InputError(
      `max_bid is a multiple of 10 from ${LOWEST_BID} to ${HIGHEST_BID}, not ${quoted(value)}`,
    );
  }
  if (name === "match") {
    const found = /^([1-9][0-9]{0,5}) *(point|deal|)s?$/.exec(String(value).trim().toLowerCase());
    if (found) return `${found[1]} ${found[2] || "point"}s`;
    throw new InputError(`match is such as "1000 points" or "16 deals", not ${quoted(value)}`);
  }
  if (typeof value === "boolean") return value;
  throw new InputError(`${name} is true or false, not ${quoted(value)}`);
}

/**
 * Refuse contradictions. An inherited option that no longer applies is switched off.
 * @param {Rules} rules
 * @param {Record<string, unknown>} given
 * @returns {Rules}
 */
function settled(rules, given) {
  const { trump_choice: choice, scoring } = rules;
  const [auction, klaverjas] = [choice === "auction", scoring === "klaverjas"];
  if (auction === (klaverjas || scoring === "classique")) {
    throw new InputError(`scoring = ${scoring} contradicts trump_choice = ${choice}`);
  }
  /** @type {(keyof Rules)[]} */
  const uncounted = klaverjas ? ["belote", "declarations"] : ["roem"];
  for (const name of uncounted) {
    if (rules[name]) throw new InputError(`${name} = true contradicts scoring = ${scoring}`);
  }
  const applies = {
    round2_allows_turned_suit: choice === "turned-card",
    max_bid: auction,
    sa_ta: auction,
    litige: scoring === "classique",
    belote_cannot_finish: rules.belote && rules.match.endsWith("points"),
  };
  const idle = Object.entries(applies).flatMap(([name, fits]) => (fits ? [] : [name]));
  const contradiction = idle.find((name) => given[name]);
  if (contradiction) throw new InputError(`${contradiction} contradicts the other options`);
  const max_bid = auction ? (rules.max_bid ?? HIGHEST_BID) : null;
  return { ...rules, ...Object.fromEntries(idle.map((name) => [name, false])), max_bid };
}

/**
 * Read a preset's name, or an object with `preset` and overrides.
 * @param {unknown} rules
 */
export function parseRules(rules) {
  /** @type {Record<string, unknown>} */
  const { preset, ...overrides } = typeof rules === "object" ? { ...rules } : { preset: rules };
  const defaults = PRESETS[oneOf("preset", preset, Object.keys(PRESETS))];
  const given = Object.entries(overrides).map(([key, value]) => {
    const name = key.trim().toLowerCase();
    return [name, checked(name, value)];
  });
  return settled({ ...defaults, ...Object.fromEntries(given) }, Object.fromEntries(given));
}

/**
 * The match's length in `unit`, or 0 if it is not measured so.
 * @param {Rules} rules
 * @param {"points" | "deals"} unit
 */
export const matchLength = (rules, unit) => (rules.match.endsWith(unit) ? parseInt(rules.match) : 0);

/**
 * One row of a brain's `rules` input.
 * @param {Rules} rules
 */
export function ruleRow(rules) {
  return Object.entries(rules).map(([name, value]) =>
    name === "match" ? matchLength(rules, "deals") : (CHOICES[name]?.indexOf(String(value)) ?? Number(value)),
  );
}
