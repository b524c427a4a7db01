// The numbers of cards and moves, as docs/brain-format.md gives them, and how people write them.

import { InputError, quoted } from "./errors.js";

export const NONE = -1;
export const [SEATS, TEAMS, SUITS, RANKS, CARDS, TRICKS] = [4, 2, 4, 8, 32, 8];
export const [NO_TRUMP, ALL_TRUMP, DENOMINATIONS] = [4, 5, 6];
export const [PASS, COINCHE, SURCOINCHE, TAKE, BID] = [32, 33, 34, 35, 39];
export const [LOWEST_BID, HIGHEST_BID, BID_STEP] = [80, 650, 10];
export const CAPOT_LEVEL = (HIGHEST_BID - LOWEST_BID) / BID_STEP + 1;

export const RANK_NAMES = [..."789TJQKA"];
export const SUIT_NAMES = [..."SHDC"];
export const SUIT_SYMBOLS = [..."♠♥♦♣"];
export const DENOMINATION_NAMES = [...SUIT_NAMES, "NT", "AT"];

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);
/** @param {number} card */
export const suitOf = (card) => Math.floor(card / RANKS);
/** @param {number} card */
export const rankOf = (card) => card % RANKS;
/** @param {Iterable<number>} cards */
export const namesOf = (cards) =>
  sorted(cards)
    .map((card) => MOVES[card])
    .join(" ");
/** @param {Iterable<number>} cards */
export const sorted = (cards) => [...cards].sort((one, other) => one - other);

export const PACK = range(CARDS);
export const LEVEL_NAMES = [
  ...range(CAPOT_LEVEL).map((level) => `${LOWEST_BID + BID_STEP * level}`),
  "capot",
];

/** Every move's name, indexed by its number. */
export const MOVES = Object.freeze([
  ...SUIT_NAMES.flatMap((suit) => RANK_NAMES.map((rank) => rank + suit)),
  "pass",
  "coinche",
  "surcoinche",
  ...SUIT_NAMES.map((suit) => `take${suit}`),
  ...LEVEL_NAMES.flatMap((level) => DENOMINATION_NAMES.map((denomination) => level + denomination)),
]);

const NUMBERS = new Map(MOVES.map((name, number) => [name.toUpperCase(), number]));
/** @type {[RegExp, string][]} */
const RESPELLINGS = [
  [/^10(?=\D)/, "T"],
  [/^V(?=.$)/, "J"],
  [/^D(?=.$)/, "Q"],
  [/^R(?=.$)/, "K"],
  [/♠$/, "S"],
  [/♥$/, "H"],
  [/♦$/, "D"],
  [/♣$/, "C"],
  [/(?<=0|CAPOT)SA$/, "NT"],
  [/(?<=0|CAPOT)TA$/, "AT"],
  [/^PASSE$/, "PASS"],
  [/^(SUR)?CONTRE$/, "$1COINCHE"],
];

/**
 * Upper case, without spaces, accents or the marks that make a symbol an emoji.
 * @param {unknown} text
 */
export function folded(text) {
  return typeof text === "string"
    ? text
        .normalize("NFKD")
        .replace(/[\s\p{Mn}]/gu, "")
        .toUpperCase()
    : "";
}

/** @param {string} text */
const respelled = (text) => RESPELLINGS.reduce((name, [from, to]) => name.replace(from, to), text);

/**
 * The number of a card or call: `TH`, `10♥`, `V♥`, `pass`, `passe`, `90NT`, `90 SA`.
 * @param {unknown} text
 */
export function parseMove(text) {
  const name = folded(text);
  if (/^[VDR]C$/.test(name)) {
    // After a French rank, C may as well stand for cœur.
    const [rank] = respelled(name);
    throw new InputError(`${quoted(text)} could be ${rank}C or ${rank}H: write one of those`);
  }
  const number = NUMBERS.get(respelled(name));
  if (number !== undefined) return number;
  throw new InputError(
    `${quoted(text)} is not a card or a call: write a card like TH, or a call like pass, takeH, 90H or coinche`,
  );
}

/** @param {unknown} text */
export function parseCard(text) {
  const number = parseMove(text);
  if (number >= CARDS) throw new InputError(`${quoted(text)} is a call, not a card`);
  return number;
}

/** @param {unknown} text */
export function parseSuit(text) {
  const suit = SUIT_NAMES.indexOf(respelled(folded(text)));
  if (suit === NONE) throw new InputError(`${quoted(text)} is not a suit: write S, H, D or C`);
  return suit;
}

/** @param {unknown} text */
export function parseRank(text) {
  const card = NUMBERS.get(respelled(`${folded(String(text))}S`));
  if (card === undefined || card >= CARDS)
    throw new InputError(`${quoted(text)} is not a rank such as 9 or K`);
  return rankOf(card);
}

/**
 * Legal moves, short enough for a message: a long run of bids is cut.
 * @param {number[]} moves
 */
export function summary(moves) {
  const bids = moves.filter((move) => move >= BID && move < BID + CAPOT_LEVEL * DENOMINATIONS);
  if (bids.length <= DENOMINATIONS) return namesOf(moves);
  const others = moves.filter((move) => !bids.includes(move));
  return `${namesOf(others)} and the bids from ${MOVES[bids[0]]} to ${MOVES[bids[bids.length - 1]]}`;
}
