// Drawing the table and the advice.

import {
  DENOMINATION_NAMES,
  LEVEL_NAMES,
  MOVES,
  NONE,
  SEATS,
  SUIT_NAMES,
  SUIT_SYMBOLS,
  suitOf,
} from "../src/notation.js";
import { openTrick, strength } from "../src/tricks.js";
import { byId, element } from "./dom.js";

/** @typedef {import("../src/belote.js").View} View */

const LISTED_MOVES = 8; // a whole hand; an auction can have hundreds of legal calls
const NEGLIGIBLE = 0.0005; // shows as 0.0%
const PLACES = ["mover", "after", "partner", "before"]; // by seats after the mover
const DOUBLINGS = ["", ", coinched", ", surcoinched"];

/**
 * `TH` as `10♥`, `takeS` as `take ♠`.
 * @param {string} move
 */
function spelled(move) {
  return move
    .replace(/^T/, "10")
    .replace(/^(take|capot)/, "$1 ")
    .replace(/[SHDC]$/, (suit) => SUIT_SYMBOLS[SUIT_NAMES.indexOf(suit)]);
}

/** @param {string} move */
const colour = (move) => (/[HD]$/.test(move) ? "red" : "");

/**
 * @param {number} card
 * @param {string} [state]
 */
function cardFace(card, state = "") {
  const [name, text] = [MOVES[card], spelled(MOVES[card])];
  const [rank, suit] = [element("span", "", text.slice(0, -1)), element("span", "", text.slice(-1))];
  return element("span", `card ${colour(name)} ${state}`, rank, suit);
}

/** @param {View} view */
function situation({ auction, plays, proposed }) {
  const stage = auction.state === "open" ? "Bidding" : `Trick ${Math.floor(plays.length / SEATS) + 1}`;
  if (auction.taker === NONE)
    return proposed === NONE ? stage : `${stage} · ${SUIT_SYMBOLS[proposed]} proposed`;
  const contract = spelled((LEVEL_NAMES[auction.level] ?? "trumps ") + DENOMINATION_NAMES[auction.trump]);
  return `${stage} · ${contract} by seat ${auction.taker}${DOUBLINGS[auction.doubled]}`;
}

/**
 * A seat's name, and its latest call or its card in the open trick.
 * @param {View} view
 * @param {number} step how many seats after the mover
 */
function seatPlace(view, step) {
  const seat = (view.seat + step) % SEATS;
  const notes = [{ mover: "you", partner: "partner" }[PLACES[step]], seat === view.dealer && "dealer"];
  const place = element("div", `seat ${PLACES[step]}`);
  place.append(element("small", "", [`Seat ${seat}`, ...notes].filter(Boolean).join(", ")));
  const said = view.auction.calls.filter((call) => call.seat === seat).at(-1);
  if (said && view.auction.state === "open") place.append(element("span", "call", spelled(MOVES[said.call])));
  const played = openTrick(view.plays).find((play) => play.seat === seat);
  if (played) place.append(cardFace(played.card));
  return place;
}

/**
 * @param {View} view
 * @param {string} [best] the move to raise from the hand
 */
export function drawTable(view, best) {
  const { trump, state } = view.auction;
  const places = PLACES.map((_, step) => seatPlace(view, step));
  if (state === "open" && view.turned !== NONE)
    places.push(element("div", "seat centre", cardFace(view.turned)));
  const hand = [...view.hand].sort(
    (a, b) => suitOf(a) - suitOf(b) || strength(b, trump) - strength(a, trump),
  );
  const faces = hand.map((card) => {
    const barred = state !== "open" && !view.legal.includes(card);
    return cardFace(card, barred ? "barred" : MOVES[card] === best ? "best" : "");
  });
  byId("felt", HTMLElement).classList.remove("stale");
  byId("situation", HTMLElement).textContent = situation(view);
  byId("seats", HTMLElement).replaceChildren(...places);
  byId("cards", HTMLElement).replaceChildren(...faces);
}

/** Dim the table while the form holds no possible position. */
export function dimTable() {
  byId("felt", HTMLElement).classList.add("stale");
}

/** @param {{move: string, probability: number}} ranked */
function rankingRow({ move, probability }) {
  const share = `${(100 * probability).toFixed(1)}%`;
  const bar = element("span", "bar");
  bar.style.setProperty("--share", share);
  const row = element(
    "li",
    "",
    element("span", colour(move), spelled(move)),
    bar,
    element("span", "chance", share),
  );
  row.dataset.move = move;
  return row;
}

/** @param {import("../src/belote.js").Advice | Error} result */
export function drawAdvice(result) {
  const advice = result instanceof Error ? undefined : result;
  const moves = advice?.moves ?? [];
  const listed = moves.filter(({ probability }) => moves.length <= LISTED_MOVES || probability >= NEGLIGIBLE);
  byId("ranking", HTMLElement).replaceChildren(...listed.slice(0, LISTED_MOVES).map(rankingRow));
  byId("estimate", HTMLElement).textContent = advice
    ? `Expected marks: us ${Math.round(advice.estimate.us)}, them ${Math.round(advice.estimate.them)}`
    : "";
  const error = byId("error", HTMLElement);
  error.textContent = result instanceof Error ? result.message : "";
  error.hidden = advice !== undefined;
}
