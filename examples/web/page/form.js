// The form, read as a position and filled from one.

import { InputError, PRESETS } from "../src/belote.js";
import { byId } from "./dom.js";

/** @typedef {import("../src/belote.js").Position} Position */

const fields = {
  rules: byId("rules", HTMLSelectElement),
  dealer: byId("dealer", HTMLSelectElement),
  turned: byId("turned", HTMLInputElement),
  hand: byId("hand", HTMLInputElement),
  moves: byId("moves", HTMLTextAreaElement),
  extra: byId("extra", HTMLTextAreaElement),
};
fields.rules.append(...Object.keys(PRESETS).map((name) => new Option(name)));

/**
 * Split at spaces and commas, but keep `90 SA`, `10 ♥` and `take H` whole.
 * @param {string} text
 */
function movesIn(text) {
  return text.replace(/\s+(?=(?:[SHDC♠♥♦♣]|NT|AT|SA|TA)(?!\w))/gi, "").match(/[^\s,;|]+/g) ?? [];
}

/** @returns {Partial<Position>} */
function furtherKeys() {
  try {
    const keys = JSON.parse(fields.extra.value.trim() || "{}");
    if (keys?.constructor === Object) return keys;
  } catch (error) {
    throw new InputError(`the further keys are not valid JSON: ${/** @type {Error} */ (error).message}`);
  }
  throw new InputError('the further keys are a JSON object, such as {"pot": 81}');
}

/**
 * The position that the form holds. The further keys prevail, so a whole position can be pasted there.
 * @returns {Position}
 */
export function readForm() {
  const turnsCard = PRESETS[fields.rules.value].trump_choice === "turned-card";
  byId("turned-field", HTMLElement).hidden = !turnsCard;
  const further = furtherKeys();
  if (further.rules && further.hand) return /** @type {Position} */ (further);
  return {
    rules: fields.rules.value,
    dealer: Number(fields.dealer.value),
    hand: movesIn(fields.hand.value),
    moves: movesIn(fields.moves.value),
    turned: (turnsCard && fields.turned.value.trim()) || undefined,
    ...further,
  };
}

/** @param {Position} example one whose rules are a preset */
export function fillForm({ rules, dealer, hand, moves = [], turned = "", ...further }) {
  fields.rules.value = String(rules);
  fields.dealer.value = String(dealer);
  fields.turned.value = turned;
  fields.hand.value = hand.join(" ");
  fields.moves.value = moves.join(" ");
  fields.extra.value = Object.keys(further).length ? JSON.stringify(further) : "";
  byId("more", HTMLDetailsElement).open = fields.extra.value !== "";
}
